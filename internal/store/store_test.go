package store

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/internal/clustertest"
	pb "github.com/graphsiege/graphsiege/proto/graphsiege/v1"
)

func TestDirectory(t *testing.T) { checkStore(t, t.TempDir()) }

func TestS3(t *testing.T) {
	s3 := clustertest.StartS3(t)
	for _, variable := range s3.Env {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	checkStore(t, s3.URL)
	if _, err := Open(t.Context(), strings.Replace(s3.URL, "s3://", "s3://no-", 1)); err == nil {
		t.Error("a bucket that does not exist was opened")
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, s *Store, key string, data []byte) {
	t.Helper()
	check(t, s.Write(t.Context(), key, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}))
}

func read(t *testing.T, s *Store, key string, offset int64) []byte {
	t.Helper()
	r, err := s.Read(t.Context(), key, offset)
	check(t, err)
	defer r.Close()
	data, err := io.ReadAll(r)
	check(t, err)
	return data
}

func keys(t *testing.T, s *Store, folder string) (found []string) {
	t.Helper()
	for key, err := range s.Keys(t.Context(), folder) {
		check(t, err)
		found = append(found, key)
	}
	return found
}

func checkStore(t *testing.T, location string) {
	t.Helper()
	ctx := t.Context()
	s, err := Open(ctx, location)
	check(t, err)
	defer s.Close()
	large := bytes.Repeat([]byte("0123456789"), 2_000_000) // S3 takes it in parts

	t.Run("an object is read from any offset", func(t *testing.T) {
		write(t, s, "large/a", large)
		if !bytes.Equal(read(t, s, "large/a", 7), large[7:]) {
			t.Error("the bytes differ")
		}
	})

	t.Run("a failed write leaves nothing", func(t *testing.T) {
		cut := errors.New("cut off")
		err := s.Write(ctx, "failed/a", func(w io.Writer) error {
			_, err := w.Write(large)
			return errors.Join(err, cut)
		})
		if left := keys(t, s, "failed"); !errors.Is(err, cut) || len(left) > 0 {
			t.Errorf("got %v, and the keys %v", err, left)
		}
	})

	t.Run("a missing object is not found", func(t *testing.T) {
		_, readErr := s.Read(ctx, "missing", 0)
		getErr := s.Get(ctx, "missing", new(pb.Segment))
		exists, err := s.Has(ctx, "missing")
		check(t, errors.Join(err, s.Delete(ctx, "missing")))
		if exists || !errors.Is(readErr, spec.ErrNotFound) || !errors.Is(getErr, spec.ErrNotFound) {
			t.Errorf("Has: %t, Read: %v, Get: %v", exists, readErr, getErr)
		}
	})

	t.Run("a folder goes without its neighbour", func(t *testing.T) {
		for _, key := range []string{"jobs/a/1", "jobs/a/2", "jobs/ab/1"} {
			write(t, s, key, []byte(key))
		}
		check(t, s.DeleteFolder(ctx, "jobs/a"))
		if left := keys(t, s, "jobs"); !slices.Equal(left, []string{"jobs/ab/1"}) {
			t.Errorf("left with %v", left)
		}
	})

	t.Run("any cut or changed byte of a message shows", func(t *testing.T) {
		want, got := &pb.Segment{Results: [][]byte{{1}, {2}}}, new(pb.Segment)
		check(t, errors.Join(s.Put(ctx, "message", want), s.Get(ctx, "message", got)))
		if !proto.Equal(got, want) {
			t.Errorf("got %v", got)
		}
		whole := read(t, s, "message", 0)
		for i := range whole {
			changed := slices.Clone(whole)
			changed[i] ^= 1
			for _, damaged := range [][]byte{whole[:i], changed} {
				write(t, s, "message", damaged)
				if err := s.Get(ctx, "message", got); !errors.Is(err, ErrDamaged) {
					t.Errorf("%x in place of %x: %v", damaged, whole, err)
				}
			}
		}
	})
}
