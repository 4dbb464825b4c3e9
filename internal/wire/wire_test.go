package wire

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/graphsiege/graphsiege/engine/spec"
	pb "github.com/graphsiege/graphsiege/proto/graphsiege/v1"
)

// filled returns a value with no zero field, so that a field which a conversion forgets shows.
// Fields of the same type get different values, so that a swap shows too.
func filled[T any]() (value T) {
	count := 1
	var fill func(reflect.Value)
	fill = func(v reflect.Value) {
		switch count++; v.Kind() {
		case reflect.Struct:
			for _, field := range v.Fields() {
				fill(field)
			}
		case reflect.Slice:
			v.Set(reflect.MakeSlice(v.Type(), 1, 1))
			fill(v.Index(0))
		case reflect.Array:
			for i := range v.Len() {
				fill(v.Index(i))
			}
		case reflect.Pointer:
			v.Set(reflect.New(v.Type().Elem()))
			fill(v.Elem())
		case reflect.Bool:
			v.SetBool(true)
		case reflect.String:
			v.SetString(fmt.Sprint("text ", count))
		case reflect.Uint8: // an enumeration
			v.SetUint(uint64(1 + count%2))
		default:
			v.Set(reflect.ValueOf(count).Convert(v.Type()))
		}
	}
	fill(reflect.ValueOf(&value).Elem())
	return value
}

func checkRoundTrip[T any, M proto.Message](t *testing.T, want T, encode func(T) M, decode func(M) T) {
	t.Helper()
	m := encode(want)
	data, err := proto.Marshal(m)
	if err := errors.Join(err, proto.Unmarshal(data, m)); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, decode(m)); diff != "" {
		t.Errorf("-sent +received:\n%s", diff)
	}
}

func TestRoundTrips(t *testing.T) {
	checkRoundTrip(t, filled[spec.Spec](), EncodeSpec, DecodeSpec)
	for _, s := range []spec.Spec{{}, {Binarize: true}, {Exhaustive: true}, {LargestComponent: true}, {Budget: spec.Budget{Flips: 3}}, {Budget: spec.Budget{PlusDegree: true}}} {
		checkRoundTrip(t, s, EncodeSpec, DecodeSpec)
	}
	checkRoundTrip(t, filled[spec.Overview](), EncodeOverview, DecodeOverview)
	checkRoundTrip(t, filled[spec.Verdict](), EncodeVerdict, DecodeVerdict)

	result := filled[spec.Result]()
	result.Flips[0].Kind = spec.AddFeature // an edge has no feature
	checkRoundTrip(t, result, EncodeResult, DecodeResult)
	checkRoundTrip(t, spec.Result{Attackers: []string{}, Flips: []spec.Flip{}}, EncodeResult, DecodeResult)
}

// checkNames guards the conversion by position.
func checkNames[P interface {
	~int32
	protoreflect.Enum
}, E interface {
	~uint8
	fmt.Stringer
}](t *testing.T) {
	t.Helper()
	values := P(0).Descriptor().Values()
	prefix := strings.TrimSuffix(string(values.Get(0).Name()), "UNSPECIFIED")
	count := E(values.Len() - 1)
	for e := range count {
		if got, want := fmt.Sprint(EncodeEnum[P](e)), prefix+strings.ToUpper(strings.ReplaceAll(e.String(), "-", "_")); got != want || DecodeEnum[E](EncodeEnum[P](e)) != e {
			t.Errorf("%v is sent as %s, want %s", e, got, want)
		}
	}
	if !strings.HasPrefix(count.String(), "unknown") {
		t.Errorf("%s has no value for %v", prefix, count)
	}
}

func TestEnumerationsHaveTheSameNames(t *testing.T) {
	checkNames[pb.ArtifactKind, spec.ArtifactKind](t)
	checkNames[pb.Direction, spec.Direction](t)
	checkNames[pb.JobState, spec.JobState](t)
	checkNames[pb.Kind, spec.Kind](t)
	checkNames[pb.Method, spec.Method](t)
	checkNames[pb.Perturb, spec.Perturb](t)
	checkNames[pb.Plan, spec.Plan](t)
	checkNames[pb.Status, spec.Status](t)
	checkNames[pb.Stop, spec.Stop](t)
	checkNames[pb.Switch, spec.Switch](t)
	checkNames[pb.TargetSet, spec.TargetSet](t)
}

func TestErrorsKeepTheirCategory(t *testing.T) {
	for _, category := range []error{
		spec.ErrInvalid, spec.ErrNotFound, spec.ErrConflict, spec.ErrExhausted, spec.ErrUnauthenticated, spec.ErrUnavailable, spec.ErrAborted, context.Canceled,
	} {
		got := DecodeError(EncodeError(spec.Errorf(category, "bad byte \xff")))
		if !errors.Is(got, category) || errors.Is(got, ErrConnectionLost) || got.Error() != "bad byte \uFFFD" {
			t.Errorf("%v arrives as %#v", category, got)
		}
	}
	if got := DecodeError(EncodeError(syscall.ENOSPC)); !errors.Is(got, spec.ErrExhausted) {
		t.Errorf("a full disk arrives as %#v", got)
	}
	if got := DecodeError(status.Error(codes.Unavailable, "reset")); !errors.Is(got, ErrConnectionLost) {
		t.Errorf("the transport's error arrives as %#v", got)
	}
}

// A client would otherwise ask for the results of a failed job for ever.
func TestFailedJobDoesNotLookLikeFailedConnection(t *testing.T) {
	job := &pb.Job{State: pb.JobState_JOB_STATE_FAILED, Failure: EncodeFailure(spec.Errorf(spec.ErrUnavailable, "the store is away"))}
	if err := JobError(job); errors.Is(err, spec.ErrUnavailable) || !errors.Is(err, spec.ErrAborted) {
		t.Errorf("got %#v", err)
	}
}
