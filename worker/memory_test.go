package worker

import (
	"context"
	"errors"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/graphsiege/graphsiege/engine/spec"
)

// A shelf is a memory of 10 bytes whose values take a second to load.
type shelf struct {
	memory
	loaded, dropped []string
}

func newShelf() *shelf {
	return &shelf{memory: memory{ctx: context.Background(), limit: 10, entries: map[string]*entry{}}}
}

func (s *shelf) take(ctx context.Context, key string, bytes int64) (release func(), err error) {
	_, release, err = acquire(ctx, &s.memory, key, func(_ context.Context, e *entry) (string, error) {
		time.Sleep(time.Second)
		s.loaded = append(s.loaded, key)
		e.keep(func() { s.dropped = append(s.dropped, key) })
		return key, e.charge(key, bytes)
	})
	return release, err
}

func (s *shelf) use(t *testing.T, key string, bytes int64) {
	t.Helper()
	if release, err := s.take(t.Context(), key, bytes); err != nil {
		t.Error(err)
	} else {
		release()
	}
}

func TestValueIsLoadedOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newShelf()
		impatient, cancel := context.WithTimeout(t.Context(), time.Millisecond)
		defer cancel()
		if _, err := s.take(impatient, "a", 4); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("the first request got %v", err)
		}
		var users sync.WaitGroup
		for range 3 {
			users.Go(func() { s.use(t, "a", 4) })
		}
		users.Wait()
		if len(s.loaded) != 1 || s.usage() != 4 {
			t.Errorf("loaded %v, and %d bytes are in use", s.loaded, s.usage())
		}
	})
}

func TestLeastRecentlyUsedIsDropped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newShelf()
		for _, key := range []string{"a", "b", "a", "c"} {
			s.use(t, key, 4)
			synctest.Wait() // the load pins its value too
		}
		if !slices.Equal(s.dropped, []string{"b"}) || s.usage() != 8 {
			t.Errorf("dropped %v, and %d bytes are in use", s.dropped, s.usage())
		}
	})
}

func TestShortageIsPassingOrFinal(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newShelf()
		release, err := s.take(t.Context(), "pinned", 6)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := s.take(t.Context(), "huge", 11); !errors.Is(err, spec.ErrExhausted) {
			t.Errorf("what can never fit got %v", err)
		}
		if _, err := s.take(t.Context(), "next", 6); !errors.Is(err, spec.ErrUnavailable) || slices.Contains(s.dropped, "pinned") {
			t.Errorf("what must wait got %v, and %v were dropped", err, s.dropped)
		}
		release()
		s.use(t, "next", 6)
	})
}
