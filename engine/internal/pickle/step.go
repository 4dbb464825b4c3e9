package pickle

import (
	"errors"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strconv"
)

// The instructions that plain data and objects need, under their names in Python's pickletools.
const (
	opProto, opFrame, opStop                       = 0x80, 0x95, '.'
	opMark, opPop, opPopMark                       = '(', '0', '1'
	opNone, opNewTrue, opNewFalse, opBinFloat      = 'N', 0x88, 0x89, 'G'
	opInt, opBinInt, opBinInt1, opBinInt2, opLong1 = 'I', 'J', 'K', 'M', 0x8a
	opShortBinString, opBinString                  = 'U', 'T'
	opShortBinBytes, opBinBytes, opBinBytes8       = 'C', 'B', 0x8e
	opByteArray8                                   = 0x96
	opShortBinUnicode, opBinUnicode, opBinUnicode8 = 0x8c, 'X', 0x8d
	opEmptyTuple, opTuple                          = ')', 't'
	opTuple1, opTuple2, opTuple3                   = 0x85, 0x86, 0x87
	opEmptyList, opAppend, opAppends               = ']', 'a', 'e'
	opEmptyDict, opSetItem, opSetItems             = '}', 's', 'u'
	opEmptySet, opAddItems, opFrozenSet            = 0x8f, 0x90, 0x91
	opBinPersID                                    = 'Q'
	opBinPut, opLongBinPut, opMemoize              = 'q', 'r', 0x94
	opBinGet, opLongBinGet                         = 'h', 'j'
	opGlobal, opStackGlobal                        = 'c', 0x93
	opReduce, opNewObj, opBuild                    = 'R', 0x81, 'b'
)

var errBigInt = errors.New("an integer does not fit 64 bits")

func (m *machine) step(op byte) {
	switch op {
	case opFrame:
		m.take(8) // only a hint for buffering
	case opMark:
		m.marks = append(m.marks, len(m.stack))
	case opPop:
		m.pop()
	case opPopMark:
		m.popMarked()
	case opAppend:
		m.extendList(m.popMany(1))
	case opAppends, opAddItems:
		m.extendList(m.popMarked())
	case opSetItem:
		m.extendDict(m.popMany(2))
	case opSetItems:
		m.extendDict(m.popMarked())
	case opBinPut:
		m.memo[m.uint(1)] = m.top()
	case opLongBinPut:
		m.memo[m.uint(4)] = m.top()
	case opMemoize:
		m.memo[uint64(len(m.memo))] = m.top()
	case opBuild:
		m.setState(m.pop())
	default:
		m.push(m.value(op))
	}
}

// value runs an instruction that makes a value.
func (m *machine) value(op byte) Value {
	switch op {
	case opNone:
		return None{}
	case opNewTrue, opNewFalse:
		return Bool(op == opNewTrue)
	case opBinInt1:
		return Int(m.uint(1))
	case opBinInt2:
		return Int(m.uint(2))
	case opBinInt:
		return signed(m.take(4))
	case opLong1:
		return signed(m.counted(1))
	case opInt: // Python 2, beyond 32 bits
		return m.decimal(m.line())
	case opBinFloat:
		return Float(math.Float64frombits(bits.ReverseBytes64(m.uint(8))))
	case opShortBinString, opShortBinBytes:
		return Bytes(m.counted(1))
	case opBinString, opBinBytes:
		return Bytes(m.counted(4))
	case opBinBytes8, opByteArray8:
		return Bytes(m.counted(8))
	case opShortBinUnicode:
		return Text(m.counted(1))
	case opBinUnicode:
		return Text(m.counted(4))
	case opBinUnicode8:
		return Text(m.counted(8))
	case opEmptyTuple:
		return Tuple{}
	case opTuple1, opTuple2, opTuple3:
		return Tuple(slices.Clone(m.popMany(int(op-opTuple1) + 1)))
	case opTuple, opFrozenSet:
		return Tuple(slices.Clone(m.popMarked()))
	case opEmptyList, opEmptySet:
		return new(List)
	case opEmptyDict:
		return new(Dict)
	case opBinGet:
		return m.recall(m.uint(1))
	case opLongBinGet:
		return m.recall(m.uint(4))
	case opGlobal:
		return m.allow(Global{Module: m.line(), Name: m.line()})
	case opStackGlobal:
		name, module := popAs[Text](m), popAs[Text](m)
		return m.allow(Global{Module: string(module), Name: string(name)})
	case opReduce, opNewObj:
		args, maker := popAs[Tuple](m), popAs[Global](m)
		return &Object{Maker: maker, Args: args}
	case opBinPersID:
		if m.rules.Persistent != nil {
			return m.resolve(m.pop())
		}
	}
	m.fail(fmt.Errorf("instruction %#02x is not one that plain data needs", op))
	return None{}
}

func (m *machine) resolve(id Value) Value {
	v, err := m.rules.Persistent(id)
	m.fail(err)
	return v
}

func popAs[V Value](m *machine) V {
	v, ok := m.pop().(V)
	if !ok {
		m.fail(errStack)
	}
	return v
}

func signed(twosComplement []byte) Value {
	if len(twosComplement) > 8 {
		return BigInt(twosComplement)
	}
	unused := 64 - 8*len(twosComplement)
	return Int(littleEndian(twosComplement)) << unused >> unused
}

func (m *machine) decimal(digits string) Int {
	n, err := strconv.ParseInt(digits, 10, 64)
	if err != nil {
		m.fail(errBigInt)
	}
	return Int(n)
}

func (m *machine) recall(index uint64) Value {
	v, found := m.memo[index]
	if !found {
		m.fail(fmt.Errorf("nothing was stored under the number %d", index))
	}
	return v
}

func (m *machine) allow(g Global) Global {
	if !m.rules.AnyGlobal && !slices.Contains(m.rules.Allowed, g) {
		m.fail(&RefusedError{Global: g})
	}
	return g
}

func (m *machine) extendList(items []Value) {
	switch list := m.top().(type) {
	case *List:
		list.Items = append(list.Items, items...)
	case *Object:
		list.Items = append(list.Items, items...)
	default:
		m.fail(errStack)
	}
}

func (m *machine) extendDict(keysAndValues []Value) {
	dict, ok := AsDict(m.top())
	if !ok || len(keysAndValues)%2 != 0 {
		m.fail(errStack)
		return
	}
	for pair := range slices.Chunk(keysAndValues, 2) {
		dict.Entries = append(dict.Entries, Entry{Key: pair[0], Value: pair[1]})
	}
}

func (m *machine) setState(state Value) {
	object, ok := m.top().(*Object)
	if !ok {
		m.fail(errStack)
		return
	}
	object.State = state
}
