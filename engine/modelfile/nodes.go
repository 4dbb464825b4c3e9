package modelfile

import (
	"encoding/binary"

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
	for _, t := range tensors {
		if t.Key != splitKey && t.Key != idsKey {
			rest = append(rest, t)
			continue
		}
		data, err := t.Bytes()
		if err != nil {
			return nil, err
		}
		var ok bool
		if t.Key == splitKey {
			dst.Split = convert[graph.Role](data)
		} else if dst.IDs, ok = unpackIDs(data); !ok {
			return nil, t.Errorf("it is damaged")
		}
	}
	return rest, nil
}

func unpackIDs(packed []byte) (ids []string, ok bool) {
	text := string(packed) // one copy, which all the ids share
	for at := 0; at < len(packed); {
		length, n := binary.Uvarint(packed[at:])
		if at += n; n <= 0 || length > uint64(len(packed)-at) {
			return nil, false
		}
		ids = append(ids, text[at:][:length])
		at += int(length)
	}
	return ids, true
}

func convert[To, From ~uint8](values []From) []To {
	converted := make([]To, len(values))
	for i, v := range values {
		converted[i] = To(v)
	}
	return converted
}
