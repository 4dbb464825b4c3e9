package pickle_test

import (
	"errors"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/graphsiege/graphsiege/engine/internal/pickle"
)

var (
	orderedDict = pickle.Global{Module: "collections", Name: "OrderedDict"}
	rules       = pickle.Rules{Allowed: []pickle.Global{orderedDict}, MaxSteps: 1 << 30}
)

var sound = map[string]pickle.Value{
	"\x80\x02(N\x88\x89K\xffM\x00\x01J\xfe\xff\xff\xfft.":                                pickle.Tuple{pickle.None{}, pickle.Bool(true), pickle.Bool(false), pickle.Int(255), pickle.Int(256), pickle.Int(-2)},
	"\x80\x02\x8a\x00\x8a\x06\x00\x00\x00\x00\x00\xffI5000000000\n\x87.":                 pickle.Tuple{pickle.Int(0), pickle.Int(-1 << 40), pickle.Int(5e9)},
	"\x80\x02G\xc0\x04\x00\x00\x00\x00\x00\x00.":                                         pickle.Float(-2.5),
	"\x80\x03U\x01aB\x01\x00\x00\x00bX\x02\x00\x00\x00é\x87.":                            pickle.Tuple{pickle.Bytes("a"), pickle.Bytes("b"), pickle.Text("é")},
	"\x80\x05\x95\x0b\x00\x00\x00\x00\x00\x00\x00\x96\x01\x00\x00\x00\x00\x00\x00\x00a.": pickle.Bytes("a"),
	"\x80\x02K\x01(NN1N0.":                  pickle.Int(1),
	"\x80\x02\x8a\x09123456789.":            pickle.BigInt("123456789"),
	"\x80\x04\x8f(K\x01\x90(K\x02\x91\x86.": pickle.Tuple{&pickle.List{Items: []pickle.Value{pickle.Int(1)}}, pickle.Tuple{pickle.Int(2)}},
	// The second list is the first, which gains an item after it was stored.
	"\x80\x02]r\xff\xff\xff\xffK\x01aj\xff\xff\xff\xff\x86.": pickle.Tuple{&pickle.List{Items: []pickle.Value{pickle.Int(1)}}, &pickle.List{Items: []pickle.Value{pickle.Int(1)}}},
	"\x80\x04\x8c\x0bcollections\x94\x8c\x0bOrderedDict\x93)R(h\x00K\x02uNb.": &pickle.Object{
		Maker: orderedDict, Args: pickle.Tuple{}, State: pickle.None{},
		Dict: pickle.Dict{Entries: []pickle.Entry{{Key: pickle.Text("collections"), Value: pickle.Int(2)}}},
	},
}

func TestDecode(t *testing.T) {
	for data, want := range sound {
		got, err := pickle.Decode([]byte(data), rules)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%q: error %v, difference:\n%s", data, err, diff)
		}
		for size := range len(data) {
			if _, err := pickle.Decode([]byte(data[:size]), rules); err == nil {
				t.Errorf("%q is truncated, but was read", data[:size])
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	for data, words := range map[string]string{
		"cos\nsystem\n.":                                "not a pickle of protocol 2 to 5",
		"\x80\x06N.":                                    "not a pickle of protocol 2 to 5",
		"\x80\x02cos\nsystem\nU\x02id\x85R.":            `asks for "os.system"`,
		"\x80\x04\x8c\x08builtins\x8c\x04eval\x93.":     `asks for "builtins.eval"`,
		"\x80\x02(ios\nsystem\n.":                       "byte 3: instruction 0x69",
		"\x80\x02\x82\x01.":                             "instruction 0x82",
		"\x80\x02NQ.":                                   "instruction 0x51",
		"\x80\x04\x8e\xff\xff\xff\xff\xff\xff\xff\x7f.": "ends too soon",
		"\x80\x02h\x07.":                                "nothing was stored under the number 7",
		"\x80\x02I99999999999999999999\n.":              "does not fit 64 bits",
		"\x80\x02.":                                     "on the stack",
		"\x80\x02N(\x85.":                               "on the stack",
		"\x80\x02N)R.":                                  "on the stack",
		"\x80\x02}(Nu.":                                 "on the stack",
		"\x80\x02NNa.":                                  "on the stack",
		"\x80\x02NNb.":                                  "on the stack",
		"\x80\x02t.":                                    "on the stack",
	} {
		if _, err := pickle.Decode([]byte(data), rules); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("%q: error = %v, want %q", data, err, words)
		}
	}
}

func TestStreamWithPersistentIDs(t *testing.T) {
	errUnknown := errors.New("unknown id")
	open := pickle.Rules{AnyGlobal: true, MaxSteps: 100, Persistent: func(id pickle.Value) (pickle.Value, error) {
		if id != pickle.Int(1) {
			return nil, errUnknown
		}
		return pickle.Text("one"), nil
	}}
	got, rest, err := pickle.Cut([]byte("\x80\x02ccollections\ndeque\n)RK\x01Qa.\x80\x02K\x02Q."), open)
	want := &pickle.Object{
		Maker: pickle.Global{Module: "collections", Name: "deque"}, Args: pickle.Tuple{},
		List: pickle.List{Items: []pickle.Value{pickle.Text("one")}},
	}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("the first pickle: error %v, difference:\n%s", err, diff)
	}
	if _, _, err := pickle.Cut(rest, open); !errors.Is(err, errUnknown) {
		t.Errorf("the second pickle: error = %v, want %v", err, errUnknown)
	}
}

func TestMaxSteps(t *testing.T) {
	if _, err := pickle.Decode([]byte("\x80\x02NNN."), pickle.Rules{MaxSteps: 3}); err == nil || !strings.Contains(err.Error(), "more than 3 instructions") {
		t.Errorf("error = %v, want the limit", err)
	}
}

func TestMemoryIsLinear(t *testing.T) {
	const steps = 300_000
	for name, body := range map[string]string{
		"nesting":        "N" + strings.Repeat("\x85", steps),
		"doubling":       "N" + strings.Repeat("q\x00h\x00\x86", steps/3),
		"memo":           "N" + strings.Repeat("\x94", steps),
		"lists":          strings.Repeat("]", steps),
		"list in itself": "]q\x00" + strings.Repeat("h\x00a", steps/2),
	} {
		var before, after runtime.MemStats
		data := []byte("\x80\x04" + body + ".")
		runtime.ReadMemStats(&before)
		_, err := pickle.Decode(data, rules)
		runtime.ReadMemStats(&after)
		if size := after.TotalAlloc - before.TotalAlloc; err != nil || size > steps*pickle.BytesPerStep {
			t.Errorf("%s: error %v, allocated %d bytes in %d steps", name, err, size, steps)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for data := range sound {
		f.Add([]byte(data))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		value, err := pickle.Decode(data, rules)
		if (value == nil) == (err == nil) || err != nil && strings.Contains(err.Error(), "\n") {
			t.Fatalf("got a %T and the error %q; want a value or one line", value, err)
		}
		if object, ok := value.(*pickle.Object); ok && object.Maker != orderedDict {
			t.Errorf("an object is made by %v, which is not allowed", object.Maker)
		}
	})
}
