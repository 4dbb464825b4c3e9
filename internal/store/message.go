package store

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"

	"google.golang.org/protobuf/proto"
)

// ErrDamaged marks a stored message that does not match its checksum.
var ErrDamaged = errors.New("is damaged")

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// Put stores a message, followed by its CRC-32C. A cut message would otherwise decode as a
// shorter one, and missing results would make a model look robust.
func (s *Store) Put(ctx context.Context, key string, m proto.Message) error {
	data, err := proto.MarshalOptions{}.MarshalAppend(make([]byte, 0, proto.Size(m)+crc32.Size), m)
	if err != nil {
		return err
	}
	data = binary.LittleEndian.AppendUint32(data, crc32.Checksum(data, castagnoli))
	return s.Write(ctx, key, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// Get reads into m what [Store.Put] stored.
func (s *Store) Get(ctx context.Context, key string, m proto.Message) error {
	r, err := s.bucket.NewReader(ctx, layout+key, nil)
	if err != nil {
		return explain(key, err)
	}
	defer r.Close()
	data := make([]byte, r.Size())
	if _, err := io.ReadFull(r, data); err != nil {
		return explain(key, err)
	}
	end := len(data) - crc32.Size
	if end <= 0 || binary.LittleEndian.Uint32(data[end:]) != crc32.Checksum(data[:end], castagnoli) {
		return fmt.Errorf("%s in the store %w", key, ErrDamaged)
	}
	return proto.Unmarshal(data[:end], m)
}
