package dataset

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync/atomic"
)

const (
	// The arrays read from an archive may unpack to unpackAllowance bytes, plus unpackRatio for
	// each byte of the file. Sparse features saved densely need the allowance.
	unpackAllowance = 1 << 30
	unpackRatio     = 64
	// maxDeflateRatio is the most that DEFLATE can achieve: 258 bytes from 2 bits.
	maxDeflateRatio = 1032
)

// An archive is a .npz file: a zip of arrays, each under a key. It is safe for concurrent use.
type archive struct {
	members  map[string]*zip.File
	size     int64
	unpacked atomic.Int64
}

func openArchive(file *io.SectionReader) (*archive, error) {
	directory, err := zip.NewReader(file, file.Size())
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // no member's name is used as a path
		return nil, fmt.Errorf("the archive is damaged or truncated: %w", err)
	}
	z := &archive{members: make(map[string]*zip.File), size: file.Size()}
	for _, member := range directory.File {
		z.members[strings.TrimSuffix(member.Name, ".npy")] = member
	}
	return z, nil
}

func (z *archive) has(key string) bool { return z.members[key] != nil }

// require returns an error unless the archive has all the keys, which make up what.
func (z *archive) require(what string, keys ...string) error {
	missing := slices.IndexFunc(keys, func(key string) bool { return !z.has(key) })
	if missing < 0 {
		return nil
	}
	const listed = 20
	found, more := slices.Sorted(maps.Keys(z.members)), ""
	if len(found) > listed {
		found, more = found[:listed], fmt.Sprintf(" and %d more", len(found)-listed)
	}
	return fmt.Errorf("no key %s: %s needs the keys %s, and the file has %.40q%s", keys[missing], what, strings.Join(keys, ", "), found, more)
}

// read calls use on the array under a key that the archive has. An error gains the key.
func (z *archive) read(key string, use func(*array) error) error {
	if err := z.readMember(z.members[key], use); err != nil {
		return fmt.Errorf("%s: %w", key, err)
	}
	return nil
}

func (z *archive) readMember(member *zip.File, use func(*array) error) error {
	capacity := min(member.CompressedSize64, uint64(z.size))
	if member.Method != zip.Store {
		capacity *= maxDeflateRatio
	}
	if member.UncompressedSize64 > capacity {
		return fmt.Errorf("the archive claims %d bytes for it, but can hold only %d", member.UncompressedSize64, capacity)
	}
	r, err := member.Open()
	if err != nil {
		return damaged(err)
	}
	defer r.Close()
	a, err := openArray(r, int64(member.UncompressedSize64))
	if err != nil {
		return err
	}
	const leastInMemory = 4 // bytes that an element takes once converted
	size, limit := int64(a.len)*int64(max(a.dtype.size, leastInMemory)), unpackAllowance+unpackRatio*z.size
	// An array that is too large by itself is left out of the sum, lest another take the blame.
	if size > limit || z.unpacked.Add(size) > limit {
		return fmt.Errorf("the arrays unpack to more than %d bytes, the limit for a file of this size; save it without compression", limit)
	}
	return use(a)
}
