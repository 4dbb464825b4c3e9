package tensor

import (
	"cmp"
	"errors"
	"slices"

	"github.com/graphsiege/graphsiege/engine/internal/pickle"
	"github.com/graphsiege/graphsiege/engine/internal/unpack"
)

const saveAdvice = "save model.state_dict() with torch.save"

var errBigEndian = errors.New("the file was written on a big-endian machine; save it as safetensors")

// storageClasses gives the bytes of an entry, which a legacy file needs for every storage, and the
// type of those that hold weights.
var storageClasses = map[string]struct {
	size    int
	element elementType
}{
	"DoubleStorage": {8, f64}, "FloatStorage": {4, f32}, "HalfStorage": {2, f16}, "BFloat16Storage": {2, bf16},
	"LongStorage": {size: 8}, "IntStorage": {size: 4}, "ShortStorage": {size: 2}, "CharStorage": {size: 1},
	"ByteStorage": {size: 1}, "BoolStorage": {size: 1}, "UntypedStorage": {size: 1},
	"ComplexFloatStorage": {size: 8}, "ComplexDoubleStorage": {size: 16},
}

// A loader knows how both of PyTorch's formats pickle a tensor.
type loader struct {
	budget  *unpack.Budget
	storage func(key string) ([]byte, error)
	classes map[string]string // of the storages met so far, by key
}

func newLoader(budget *unpack.Budget, storage func(key string) ([]byte, error)) *loader {
	return &loader{budget: budget, storage: storage, classes: map[string]string{}}
}

// rules allow any class, since a checkpoint holds whatever its author had at hand.
func (l *loader) rules() pickle.Rules {
	return pickle.Rules{AnyGlobal: true, Persistent: l.resolve, MaxSteps: int(l.budget.Limit / pickle.BytesPerStep)}
}

// resolve turns ("storage", class, key, device, entries[, view]) into the key. A legacy file also
// has ("module", class, ...) for the class of a whole module.
func (l *loader) resolve(id pickle.Value) (pickle.Value, error) {
	fields, _ := id.(pickle.Tuple)
	class, named := at(fields, 1).(pickle.Global)
	_, whole := at(fields, 5).(pickle.None)
	switch kind := shortString(at(fields, 0)); {
	case named && kind == "module":
		return class, nil
	case named && kind == "storage" && whole:
		key := shortString(at(fields, 2))
		l.classes[key] = class.Name
		return pickle.Text(key), nil
	default:
		return nil, errors.New("a storage is damaged, or older than PyTorch 1.0")
	}
}

func (l *loader) tensor(key string, v pickle.Value) (Tensor, error) {
	t := Tensor{Key: key, budget: l.budget}
	if args := argsOf(v, "_rebuild_parameter", "_rebuild_parameter_with_state"); args != nil {
		v = at(args, 0)
	}
	// The arguments are storage, offset, shape, strides, requires_grad, hooks and flags, such as
	// that for a negated view.
	args := argsOf(v, "_rebuild_tensor", "_rebuild_tensor_v2")
	storage, stored := at(args, 0).(pickle.Text)
	offset, placed := at(args, 1).(pickle.Int)
	if _, plain := at(args, 6).(pickle.None); !stored || !placed || !plain {
		return t, t.Errorf("it is not a dense tensor of floats; sparse, quantised and uninitialised weights are not read")
	}
	class := l.classes[string(storage)]
	t.element = cmp.Or(storageClasses[class].element, elementType(class))
	t.offset, t.Shape, t.strides = int(offset), integers(at(args, 2)), integers(at(args, 3))
	t.storage = func() ([]byte, error) { return l.storage(string(storage)) }
	return t, t.checkLayout()
}

// argsOf returns the arguments if v is a call of one of the functions in torch._utils.
func argsOf(v pickle.Value, functions ...string) pickle.Tuple {
	if call, ok := v.(*pickle.Object); ok && call.Maker.Module == "torch._utils" && slices.Contains(functions, call.Maker.Name) {
		return call.Args
	}
	return nil
}

// at returns an item of a tuple, or None beyond its end.
func at(t pickle.Tuple, i int) pickle.Value {
	if i >= len(t) {
		return pickle.None{}
	}
	return t[i]
}

// integers returns a tuple's items, with -1 for what is not an integer.
func integers(v pickle.Value) []int {
	items, _ := v.(pickle.Tuple)
	numbers := make([]int, len(items))
	for i, item := range items {
		n, ok := item.(pickle.Int)
		if numbers[i] = int(n); !ok {
			numbers[i] = -1
		}
	}
	return numbers
}

// shortString returns the string in v, or "". A long one is left out, since a pickle can repeat it
// for two bytes.
func shortString(v pickle.Value) string {
	if b, ok := v.(pickle.Bytes); ok && len(b) > maxKeyBytes {
		return ""
	}
	if s, _ := pickle.AsString(v); len(s) <= maxKeyBytes {
		return s
	}
	return ""
}
