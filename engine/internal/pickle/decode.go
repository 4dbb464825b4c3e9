package pickle

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
)

// BytesPerStep bounds the memory that one instruction leaves in use, apart from copies of its text.
const BytesPerStep = 128

// Rules says which pickles to accept.
type Rules struct {
	// Allowed lists the globals that a pickle may name.
	Allowed []Global
	// AnyGlobal allows them all, for a caller that picks a few values from a pickle of anything.
	AnyGlobal bool
	// Persistent returns what a persistent id stands for. Without it, such ids are refused.
	Persistent func(id Value) (Value, error)
	// MaxSteps bounds the instructions, for input that was unpacked from something smaller.
	MaxSteps int
}

// A RefusedError says that a pickle names a global that is not allowed.
type RefusedError struct{ Global Global }

func (e *RefusedError) Error() string {
	return fmt.Sprintf("the pickle asks for %.80q, which is not among the types that are read as data", e.Global)
}

// ErrTruncated marks a pickle that ends before its last instruction.
var ErrTruncated = errors.New("it ends too soon")

var errStack = errors.New("an instruction does not find what it needs on the stack")

// Decode returns the value of the pickle that data begins with.
func Decode(data []byte, rules Rules) (Value, error) {
	value, _, err := Cut(data, rules)
	return value, err
}

// Cut is [Decode] for a stream of pickles. It also returns what follows the first.
func Cut(data []byte, rules Rules) (value Value, rest []byte, err error) {
	if len(data) < 2 || data[0] != opProto || data[1] < 2 || data[1] > 5 {
		return nil, nil, errors.New("not a pickle of protocol 2 to 5")
	}
	m := machine{rest: data[2:], rules: rules, memo: map[uint64]Value{}}
	for range rules.MaxSteps {
		at, op := len(data)-len(m.rest), byte(m.uint(1))
		var result Value
		if op == opStop {
			result = m.pop()
		} else if m.err == nil {
			m.step(op)
		}
		if _, refused := errors.AsType[*RefusedError](m.err); refused {
			return nil, nil, m.err
		}
		if m.err != nil {
			return nil, nil, fmt.Errorf("the pickle cannot be read at byte %d: %w", at, m.err)
		}
		if result != nil {
			return result, m.rest, nil
		}
	}
	return nil, nil, fmt.Errorf("the pickle has more than %d instructions, the limit for this file", rules.MaxSteps)
}

// A machine runs a pickle's instructions. It keeps its first error, and its methods return
// harmless values after that, so that an instruction need not check each of them.
type machine struct {
	rest  []byte
	rules Rules
	stack []Value
	marks []int // heights of the stack
	memo  map[uint64]Value
	err   error
}

func (m *machine) fail(err error) {
	if m.err == nil {
		m.err = err
	}
}

// take returns the next bytes without copying, so that a false length allocates nothing.
func (m *machine) take(size uint64) []byte {
	if size > uint64(len(m.rest)) {
		m.fail(ErrTruncated)
		return nil
	}
	taken := m.rest[:size:size]
	m.rest = m.rest[size:]
	return taken
}

func (m *machine) uint(size uint64) uint64 { return littleEndian(m.take(size)) }

func littleEndian(data []byte) (n uint64) {
	for _, b := range slices.Backward(data) {
		n = n<<8 | uint64(b)
	}
	return n
}

// counted returns bytes that follow their length, which takes lengthSize bytes itself.
func (m *machine) counted(lengthSize uint64) []byte { return m.take(m.uint(lengthSize)) }

func (m *machine) line() string {
	line, rest, found := bytes.Cut(m.rest, []byte("\n"))
	if m.rest = rest; !found {
		m.fail(ErrTruncated)
	}
	return string(line)
}

func (m *machine) push(v Value) { m.stack = append(m.stack, v) }

// floor returns the height of the last mark, below which an instruction may not reach.
func (m *machine) floor() int {
	if len(m.marks) == 0 {
		return 0
	}
	return m.marks[len(m.marks)-1]
}

func (m *machine) top() Value {
	if len(m.stack) == m.floor() {
		m.fail(errStack)
		return None{}
	}
	return m.stack[len(m.stack)-1]
}

func (m *machine) pop() Value {
	v := m.top()
	m.popMany(1)
	return v
}

// popMany returns values that are valid until the next push.
func (m *machine) popMany(count int) []Value {
	height := len(m.stack) - count
	if height < m.floor() {
		m.fail(errStack)
		return nil
	}
	values := m.stack[height:]
	m.stack = m.stack[:height]
	return values
}

// popMarked is popMany for the last mark and all above it.
func (m *machine) popMarked() []Value {
	if len(m.marks) == 0 {
		m.fail(errStack)
		return nil
	}
	values := m.popMany(len(m.stack) - m.floor())
	m.marks = m.marks[:len(m.marks)-1]
	return values
}
