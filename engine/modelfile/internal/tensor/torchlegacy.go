package tensor

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/graphsiege/graphsiege/engine/internal/pickle"
	"github.com/graphsiege/graphsiege/engine/internal/unpack"
)

// A legacy file opens with a pickled number, whose place depends on the pickle's protocol.
const (
	legacyMagic       = "\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19"
	legacyMagicWithin = 24
)

// The pickles of a legacy file, in order. The storages follow them.
const (
	legacyNumber = iota
	legacyVersion
	legacyMachine
	legacyRoot
	legacyStorageKeys
	legacyPickles
)

// decodeLegacy reads what torch.save wrote before PyTorch 1.6, and still writes on request.
func decodeLegacy(data []byte, budget *unpack.Budget) (*File, error) {
	storages := map[string][]byte{}
	l := newLoader(budget, func(key string) ([]byte, error) { return storages[key], nil })
	var values [legacyPickles]pickle.Value
	for i := range values {
		value, rest, err := pickle.Cut(data, l.rules())
		if len(data) < 2 || errors.Is(err, pickle.ErrTruncated) {
			return nil, errTruncated
		}
		if err != nil {
			return nil, err
		}
		values[i], data = value, rest
	}
	if machine, ok := pickle.AsDict(values[legacyMachine]); ok && machine.Get("little_endian") == pickle.Bool(false) {
		return nil, errBigEndian
	}
	keys, ok := values[legacyStorageKeys].(*pickle.List)
	if !ok {
		return nil, errors.New("the list of storages is damaged")
	}
	for _, item := range keys.Items {
		key := shortString(item)
		size := storageClasses[l.classes[key]].size
		if size == 0 {
			return nil, fmt.Errorf("the storage %.40q has the unknown type %.40q", key, l.classes[key])
		}
		var err error
		if storages[key], data, err = cutStorage(data, size); err != nil {
			return nil, err
		}
	}
	return l.stateDict(values[legacyRoot])
}

// cutStorage takes a count, and so many entries of the given size.
func cutStorage(data []byte, size int) (storage, rest []byte, err error) {
	var count uint64
	n, err := binary.Decode(data, binary.LittleEndian, &count)
	if data = data[n:]; err != nil || count > uint64(len(data)/size) {
		return nil, nil, errTruncated
	}
	return data[:int(count)*size], data[int(count)*size:], nil
}
