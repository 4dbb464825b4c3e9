// Package tensor reads the named tensors of PyTorch's files and of safetensors, whatever they mean,
// and writes safetensors.
//
// It executes nothing. A tensor's entries are read only when they are asked for, and count against
// a limit that grows with the size of the file.
package tensor

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/graphsiege/graphsiege/engine/internal/unpack"
)

// Limits on a file, far above those of any model that can be read.
const (
	maxTensors    = 4096
	maxKeyBytes   = 1024
	maxDimensions = 8
	// unpackRatio is the memory that each byte of a file may come to. One column of float16 takes
	// half of it, once it is widened and padded.
	unpackRatio = 32
)

var (
	errTruncated = errors.New("the file is truncated")
	errTooMany   = fmt.Errorf("the file has more than %d tensors, which is the limit", maxTensors)
)

// A File is a state_dict. It shares the memory of the data that it was decoded from.
type File struct {
	Tensors []Tensor
	// Ordered says that the tensors are in the order in which the model defined them.
	Ordered bool
	// Modules names the model's modules, with or without weights, if PyTorch recorded them.
	Modules []string
	// Metadata is that of safetensors.
	Metadata map[string]string
}

// Decode reads a file of any of the formats, which it tells by their first bytes.
func Decode(data []byte) (*File, error) {
	budget := unpack.NewBudget(int64(len(data)), unpackRatio)
	switch {
	case len(data) <= lengthBytes:
		return nil, fmt.Errorf("%w: it has %d bytes", errTruncated, len(data))
	case data[lengthBytes-1] == 0 && data[lengthBytes] == '{':
		return decodeSafetensors(data, budget)
	case bytes.HasPrefix(data, []byte(zipMagic)):
		return decodeZip(data, budget)
	case bytes.Contains(data[:min(len(data), legacyMagicWithin)], []byte(legacyMagic)):
		return decodeLegacy(data, budget)
	default:
		return nil, fmt.Errorf("the file is neither from torch.save nor safetensors; it begins with %.24q", data)
	}
}

// reserve counts memory against the file's limit.
func reserve(budget *unpack.Budget, count, bytesEach int) error {
	if budget.Reserve(count, bytesEach) != nil { // whose advice is only about compression
		return fmt.Errorf("the content unpacks to more than %d bytes, the limit for a file of this size; if it is sound, save it without compression or shared tensors", budget.Limit)
	}
	return nil
}
