package numpy

import (
	"bytes"

	"github.com/graphsiege/graphsiege/engine/internal/pickle"
	"github.com/graphsiege/graphsiege/engine/internal/unpack"
)

// A pickledArray is what a pickle says of an ndarray, unchecked.
type pickledArray struct {
	shape, dtype, data pickle.Value
	fortran            bool
}

// describeArray returns the zero pickledArray if v is not an ndarray.
func describeArray(v pickle.Value) pickledArray {
	if o, ok := madeBy(v, "_reconstruct"); ok {
		if state, _ := o.State.(pickle.Tuple); len(state) == 5 {
			fortran, _ := state[3].(pickle.Bool)
			return pickledArray{shape: state[1], dtype: state[2], fortran: bool(fortran), data: state[4]}
		}
	}
	if o, ok := madeBy(v, "_frombuffer"); ok && len(o.Args) >= 4 { // protocol 5
		if order, _ := pickle.AsString(o.Args[3]); order == "C" || order == "F" {
			return pickledArray{data: o.Args[0], dtype: o.Args[1], shape: o.Args[2], fortran: order == "F"}
		}
	}
	return pickledArray{}
}

// madeBy needs no module, since no two allowed globals of one name differ in meaning.
func madeBy(v pickle.Value, name string) (*pickle.Object, bool) {
	o, ok := v.(*pickle.Object)
	return o, ok && o.Maker.Name == name
}

func (p pickledArray) decode() (Header, []byte, error) {
	shape, isShape := asShape(p.shape)
	data, isBytes := asBytes(p.data)
	if !isShape || !isBytes {
		return Header{}, nil, errNotMatrix
	}
	t, err := asNumberType(p.dtype)
	return Header{Shape: shape, dtype: t, fortran: p.fortran}, data, err
}

func asNumberType(v pickle.Value) (dtype, error) {
	o, ok := madeBy(v, "dtype")
	if !ok || len(o.Args) == 0 {
		return dtype{}, errNotMatrix
	}
	code, _ := pickle.AsString(o.Args[0])
	state, _ := o.State.(pickle.Tuple)
	if wideners[code] == nil || len(state) < 2 {
		return dtype{}, errNotMatrix
	}
	order, _ := pickle.AsString(state[1])
	return parseDtype(order + code)
}

func asBytes(v pickle.Value) (data []byte, ok bool) {
	if _, empty := madeBy(v, "bytes"); empty {
		return nil, true
	}
	if o, encoded := madeBy(v, "encode"); encoded && len(o.Args) > 0 {
		latin1, ok := o.Args[0].(pickle.Text)
		data = make([]byte, 0, len(latin1))
		for _, char := range latin1 {
			data, ok = append(data, byte(char)), ok && char <= 0xff
		}
		return data, ok
	}
	data, ok = v.(pickle.Bytes)
	return data, ok
}

func asShape(v pickle.Value) (Shape, bool) {
	lengths, ok := v.(pickle.Tuple)
	if !ok || len(lengths) > 2 {
		return nil, false
	}
	shape := make(Shape, len(lengths))
	for i, length := range lengths {
		n, ok := asInt(length)
		if !ok || n < 0 {
			return nil, false
		}
		shape[i] = int(n)
	}
	return shape, true
}

// asInt also takes a NumPy scalar, which a shape holds if it came from an array.
func asInt(v pickle.Value) (pickle.Int, bool) {
	o, ok := madeBy(v, "scalar")
	if !ok || len(o.Args) != 2 {
		n, ok := v.(pickle.Int)
		return n, ok
	}
	h, data, err := pickledArray{shape: pickle.Tuple{}, dtype: o.Args[0], data: o.Args[1]}.decode()
	if err != nil || len(data) != h.dtype.size {
		return 0, false
	}
	scalar := Array{Header: h, Len: 1, data: bytes.NewReader(data), budget: unpack.NewBudget(0, unpackRatio)}
	n, err := Indices[int32](&scalar, maxSide)
	if err != nil {
		return 0, false
	}
	return pickle.Int(n[0]), true
}
