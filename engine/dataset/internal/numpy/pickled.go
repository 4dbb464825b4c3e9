package numpy

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/graphsiege/graphsiege/engine/internal/pickle"
	"github.com/graphsiege/graphsiege/engine/internal/unpack"
)

// matrixRules admits what NumPy 1 and 2 and every SciPy pickle a matrix with. That takes a few
// hundred instructions at any size.
var matrixRules = pickle.Rules{MaxSteps: 10_000, Allowed: func() (allowed []pickle.Global) {
	allow := func(module string, names ...string) {
		for _, name := range names {
			allowed = append(allowed, pickle.Global{Module: module, Name: name})
		}
	}
	allow("_codecs", "encode") // protocol 2 spells bytes with these
	allow("__builtin__", "bytes")
	allow("numpy", "ndarray", "matrix", "dtype")
	allow("numpy.matrixlib.defmatrix", "matrix")
	for _, core := range []string{"numpy.core", "numpy._core"} {
		allow(core+".multiarray", "_reconstruct", "scalar")
		allow(core+".numeric", "_frombuffer")
	}
	for _, format := range sparseFormats {
		for _, module := range []string{"", "." + format, "._" + format, "._arrays"} {
			allow("scipy.sparse"+module, format+"_matrix", format+"_array")
		}
	}
	return allowed
}()}

var errNotMatrix = errors.New("the pickle holds neither an array of numbers nor a SciPy matrix in the format csr, csc or coo")

// OpenPickle reads a pickled array or sparse matrix, from a file that takes sizeOnDisk bytes, as an
// archive that has it under the name "".
func OpenPickle(data []byte, sizeOnDisk int64) (*Archive, error) {
	value, err := decodePickle(data)
	if err != nil {
		return nil, err
	}
	z := newArchive(unpack.NewBudget(sizeOnDisk, unpackRatio))
	return z, z.addPickled("", value)
}

func decodePickle(data []byte) (pickle.Value, error) {
	value, err := pickle.Decode(data, matrixRules)
	if refused, ok := errors.AsType[*pickle.RefusedError](err); ok && strings.HasPrefix(refused.Global.Module, "scipy.sparse") {
		return nil, fmt.Errorf("%w; save the matrix's tocsr()", err)
	}
	return value, err
}

// unpickle returns the one object in an array, which is how NumPy saves what is not an array.
func (a *Array) unpickle() (pickle.Value, error) {
	if len(a.Shape) != 0 {
		return nil, errPickled
	}
	if err := a.Reserve(3); err != nil { // protocol 2 has bytes as text, which is copied twice
		return nil, err
	}
	data := bytes.NewBuffer(make([]byte, 0, a.Len+bytes.MinRead))
	if _, err := io.Copy(data, a.data); err != nil {
		return nil, damaged(err)
	}
	value, err := decodePickle(data.Bytes())
	if err != nil {
		return nil, err
	}
	if objects, ok := describeArray(value).data.(*pickle.List); ok && len(objects.Items) == 1 {
		return objects.Items[0], nil
	}
	return nil, errNotMatrix
}

// Holds is [Archive.Has], except that a pickled None is nothing.
func (z *Archive) Holds(key string) bool {
	const longestNone = 512
	var value pickle.Value
	if h, length := z.Peek(key); h.IsPickled() && length <= longestNone {
		_ = z.members[key].open(func(a *Array) (err error) { // Read will say what is wrong
			value, err = a.unpickle()
			return err
		})
	}
	_, none := value.(pickle.None)
	return z.Has(key) && !none
}

// addPickled adds an array under the name, or the parts of a sparse matrix as NAME.data and so on.
func (z *Archive) addPickled(name string, value pickle.Value) error {
	object, ok := value.(*pickle.Object)
	if !ok {
		return errNotMatrix
	}
	state, ok := object.State.(*pickle.Dict)
	if !ok {
		z.addDescribed(name, describeArray(value))
		return nil
	}
	if name != "" {
		name += "."
	}
	format, _, _ := strings.Cut(object.Maker.Name, "_")
	z.addArray(name+"format", Header{dtype: dtype{code: "S", size: len("csr")}}, []byte(format))
	for _, key := range []string{"shape", "_shape"} {
		if shape, ok := asShape(state.Get(key)); ok {
			z.addArray(name+"shape", Header{Shape: Shape{len(shape)}, dtype: dtype{code: "i8", size: 8}}, encodeInts(shape))
		}
	}
	for _, part := range []string{"data", "indices", "indptr", "row", "col"} {
		if array := state.Get(part); array != nil {
			z.addDescribed(name+part, describeArray(array))
		}
	}
	if coords, ok := state.Get("coords").(pickle.Tuple); ok && len(coords) == 2 { // since SciPy 1.13
		z.addDescribed(name+"row", describeArray(coords[0]))
		z.addDescribed(name+"col", describeArray(coords[1]))
	}
	return nil
}

func encodeInts(ints []int) (data []byte) {
	for _, n := range ints {
		data = binary.LittleEndian.AppendUint64(data, uint64(n))
	}
	return data
}

func (z *Archive) addArray(key string, h Header, data []byte) {
	z.add(key, func(use func(*Array) error) error {
		a, err := newArray(h, bytes.NewReader(data), int64(len(data)), z.budget)
		if err != nil {
			return err
		}
		return use(a)
	})
}

func (z *Archive) addDescribed(key string, described pickledArray) {
	h, data, err := described.decode()
	if err != nil {
		z.add(key, func(func(*Array) error) error { return err })
		return
	}
	z.addArray(key, h, data)
}
