package worker

import (
	"container/list"
	"context"
	"fmt"
	"sync"

	"github.com/dustin/go-humanize"

	"github.com/graphsiege/graphsiege/engine/spec"
)

// memory keeps loaded values within a limit. A value is loaded once however many ask for it, is
// pinned while in use, and is dropped, least recently used first, when another needs the room.
type memory struct {
	ctx     context.Context // of the loads, which outlive the request that starts them
	limit   int64
	loading sync.WaitGroup

	mu      sync.Mutex
	used    int64
	entries map[string]*entry
	idle    list.List // of *entry, least recently used first
}

// An entry is one value, and all that it keeps alive.
type entry struct {
	memory *memory
	key    string
	ready  chan struct{}
	value  any // of the type that its key's loader returns
	err    error

	users    int
	place    *list.Element // in idle, while users is zero
	cleanups []func()
}

// acquire returns the value under key, and pins it until release is called.
func acquire[V any](ctx context.Context, m *memory, key string, load func(context.Context, *entry) (V, error)) (value V, release func(), err error) {
	m.mu.Lock()
	e := m.entries[key]
	if e == nil {
		e = &entry{memory: m, key: key, ready: make(chan struct{}), users: 1}
		m.entries[key] = e
		m.loading.Go(func() { e.load(func() (any, error) { return load(m.ctx, e) }) })
	}
	if e.users++; e.place != nil {
		m.idle.Remove(e.place)
		e.place = nil
	}
	m.mu.Unlock()

	select {
	case <-e.ready:
		err = e.err
	case <-ctx.Done():
		err = ctx.Err()
	}
	if err != nil {
		e.release()
		return value, nil, err
	}
	return e.value.(V), e.release, nil
}

func (e *entry) load(load func() (any, error)) {
	defer e.release()
	defer close(e.ready)
	defer func() {
		if cause := recover(); cause != nil {
			e.err = fmt.Errorf("internal error while loading %s: %v", e.key, cause)
		}
		if e.err != nil { // the next request tries afresh
			e.memory.mu.Lock()
			e.unlist()
			e.memory.mu.Unlock()
			e.cleanUp()
		}
	}()
	e.value, e.err = load()
}

// unlist must be called with the lock held.
func (e *entry) unlist() {
	if e.memory.entries[e.key] == e {
		delete(e.memory.entries, e.key)
	}
}

// forgetAll makes every key load afresh. The old values are dropped as room is needed.
func (m *memory) forgetAll() {
	m.mu.Lock()
	defer m.mu.Unlock()
	clear(m.entries)
}

// pin adds a user to an entry that has one already.
func (e *entry) pin() (release func()) {
	e.memory.mu.Lock()
	defer e.memory.mu.Unlock()
	e.users++
	return e.release
}

func (e *entry) release() {
	m := e.memory
	m.mu.Lock()
	defer m.mu.Unlock()
	if e.users--; e.users == 0 && e.err == nil {
		e.place = m.idle.PushBack(e)
	}
}

// keep calls cleanup when the entry is dropped.
func (e *entry) keep(cleanup func()) { e.cleanups = append(e.cleanups, cleanup) }

// charge reserves memory for as long as the entry lives.
func (e *entry) charge(what string, bytes int64) error {
	unreserve, err := e.memory.reserve(what, bytes)
	if err == nil {
		e.keep(unreserve)
	}
	return err
}

func (e *entry) cleanUp() {
	for _, cleanup := range e.cleanups {
		cleanup()
	}
}

// admit refuses what would not fit even if all else were dropped.
func (m *memory) admit(what string, bytes int64) error {
	if bytes > m.limit {
		return spec.Errorf(spec.ErrExhausted, "%s needs %s of memory, and the worker may use %s",
			what, humanize.Bytes(uint64(bytes)), humanize.Bytes(uint64(m.limit)))
	}
	return nil
}

// reserve makes room for that many bytes. It does not wait for values in use, since their users
// may be waiting for room too: the coordinator sends the task again.
func (m *memory) reserve(what string, bytes int64) (unreserve func(), err error) {
	if err := m.admit(what, bytes); err != nil {
		return nil, err
	}
	for !m.add(bytes) {
		if !m.dropOldest() {
			return nil, spec.Errorf(spec.ErrUnavailable, "%s must wait for memory that other jobs are using", what)
		}
	}
	return func() { m.add(-bytes) }, nil
}

func (m *memory) add(bytes int64) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.used+bytes > m.limit {
		return false
	}
	m.used += bytes
	return true
}

func (m *memory) usage() int64 {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.used
}

// dropOldest reports false if every value is in use.
func (m *memory) dropOldest() bool {
	m.mu.Lock()
	oldest := m.idle.Front()
	if oldest == nil {
		m.mu.Unlock()
		return false
	}
	e := m.idle.Remove(oldest).(*entry)
	e.unlist()
	m.mu.Unlock()
	e.cleanUp()
	return true
}
