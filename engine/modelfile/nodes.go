package modelfile

import (
	"encoding/binary"
	"fmt"

	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/model"
	"github.com/graphsiege/graphsiege/engine/modelfile/internal/tensor"
)

// What a model records of each node is too large for the header, so it goes in tensors of bytes.
const (
	splitKey = "graphsiege.split" // a role for each node
	idsKey   = "graphsiege.ids"   // each id after its length, as a uvarint
)

func writeNodes(w *tensor.Writer, o model.Origin) {
	if len(o.Split) > 0 {
		w.Bytes(splitKey, convert[byte](o.Split))
	}
	if len(o.IDs) > 0 {
		var packed []byte
		for _, id := range o.IDs {
			packed = append(binary.AppendUvarint(packed, uint64(len(id))), id...)
		}
		w.Bytes(idsKey, packed)
	}
}

// readNodes fills in the split and the ids, and returns the other tensors.
func readNodes(dst *model.Origin, tensors []tensor.Tensor) (rest []tensor.Tensor, err error) {
	var split, ids []byte
	for _, t := range tensors {
		switch t.Key {
		case splitKey:
			split, err = t.Bytes()
		case idsKey:
			ids, err = t.Bytes()
		default:
			rest = append(rest, t)
		}
		if err != nil {
			return nil, err
		}
	}
	if len(split) > 0 {
		dst.Split = convert[graph.Role](split)
	}
	if len(ids) > 0 {
		dst.IDs, err = unpackIDs(ids, len(split))
	}
	return rest, err
}

var errIDs = fmt.Errorf("%q: it is damaged, or lacks an id for each node of the split", idsKey)

func unpackIDs(packed []byte, count int) ([]string, error) {
	ids := make([]string, count)
	text, at := string(packed), 0 // one copy, which all the ids share
	for i := range ids {
		length, n := binary.Uvarint(packed[at:])
		if at += n; n <= 0 || length > uint64(len(packed)-at) {
			return nil, errIDs
		}
		ids[i] = text[at:][:length]
		at += int(length)
	}
	if at != len(packed) {
		return nil, errIDs
	}
	return ids, nil
}

func convert[To, From ~uint8](values []From) []To {
	converted := make([]To, len(values))
	for i, v := range values {
		converted[i] = To(v)
	}
	return converted
}
