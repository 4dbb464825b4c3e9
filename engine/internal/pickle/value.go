// Package pickle reads Python's pickles, of protocols 2 to 5, as data.
//
// It imports and calls nothing. Where Python would make an object, it records the class, the
// arguments and the state, and the caller decides what they mean. Its time and memory are linear in
// the input, and it does not recurse. Values may share parts and hold cycles, so a caller that
// walks them must bound its own work.
package pickle

// A Value is a None, Bool, Int, BigInt, Float, Text, Bytes, Tuple, Global, *List, *Dict or *Object.
type Value interface{ isValue() }

type (
	// None is Python's None.
	None struct{}
	// A Bool is a bool.
	Bool bool
	// An Int is an int that fits 64 bits.
	Int int64
	// A BigInt is a larger int, in two's complement with the lowest byte first.
	BigInt string
	// A Float is a float.
	Float float64
	// A Text is Python 3's str, or Python 2's unicode.
	Text string
	// Bytes is bytes, a bytearray or Python 2's str. It shares the memory of the input.
	Bytes []byte
	// A Tuple is a tuple or a frozenset.
	Tuple []Value
	// A List is a list or, from protocol 4, a set.
	List struct{ Items []Value }
	// A Dict is a dict, with its entries as the pickle lists them.
	Dict struct{ Entries []Entry }
	// An Entry is a key and its value.
	Entry struct{ Key, Value Value }
	// A Global names a class or a function.
	Global struct{ Module, Name string }
)

// An Object stands for the result of calling a class or a function.
type Object struct {
	Maker Global
	Args  Tuple
	State Value // what __setstate__ would be given, or nil
	Dict        // the entries of a subclass of dict
	List        // the items of a deque or a subclass of list
}

func (None) isValue()    {}
func (Bool) isValue()    {}
func (Int) isValue()     {}
func (BigInt) isValue()  {}
func (Float) isValue()   {}
func (Text) isValue()    {}
func (Bytes) isValue()   {}
func (Tuple) isValue()   {}
func (*List) isValue()   {}
func (*Dict) isValue()   {}
func (Global) isValue()  {}
func (*Object) isValue() {}

func (g Global) String() string { return g.Module + "." + g.Name }

// AsString returns the string in v, which Python 3 pickles as Text and Python 2 as Bytes.
func AsString(v Value) (s string, ok bool) {
	switch v := v.(type) {
	case Text:
		return string(v), true
	case Bytes:
		return string(v), true
	default:
		return "", false
	}
}

// AsDict returns v if it is a dict, or the entries of an object such as a defaultdict.
func AsDict(v Value) (d *Dict, ok bool) {
	if object, isObject := v.(*Object); isObject {
		return &object.Dict, true
	}
	d, ok = v.(*Dict)
	return d, ok
}

// Get returns the value under a string key, or nil. As in Python, the last entry counts.
func (d *Dict) Get(key string) (value Value) {
	for _, entry := range d.Entries {
		switch k := entry.Key.(type) { // not AsString, whose copies a shared key would multiply
		case Text:
			if string(k) == key {
				value = entry.Value
			}
		case Bytes:
			if string(k) == key {
				value = entry.Value
			}
		}
	}
	return value
}
