package numpy

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/klauspost/compress/flate"

	"github.com/graphsiege/graphsiege/engine/internal/unpack"
)

// ArchiveMagic opens a .npz file.
const ArchiveMagic = "PK\x03\x04"

// unpackRatio is the memory that each byte of a file may come to.
const unpackRatio = 64

// maxDeflateRatio is the most that DEFLATE can achieve: 258 bytes from 2 bits.
const maxDeflateRatio = 1032

// An Archive holds arrays, each under a key. It is safe for concurrent use.
type Archive struct {
	keys    []string
	members map[string]*member
	budget  *unpack.Budget
}

type member struct {
	// open calls use on the array, from its start.
	open func(use func(*Array) error) error
	read atomic.Bool
}

func newArchive(b *unpack.Budget) *Archive { return &Archive{members: map[string]*member{}, budget: b} }

func (z *Archive) add(key string, open func(use func(*Array) error) error) {
	if !z.Has(key) {
		z.keys = append(z.keys, key)
	}
	z.members[key] = &member{open: open}
}

// Open reads the directory of a .npz file. A .npy file is an archive of one array, whose key is "".
// The memory that may be taken grows with sizeOnDisk, which is less than the size of a gzipped file.
func Open(file *io.SectionReader, sizeOnDisk int64) (*Archive, error) {
	z := newArchive(unpack.NewBudget(sizeOnDisk, unpackRatio))
	var opening [len(ArchiveMagic)]byte
	if n, _ := file.ReadAt(opening[:], 0); string(opening[:n]) != ArchiveMagic { // Read will say what is wrong
		z.add("", func(use func(*Array) error) error {
			return z.useArray(io.NewSectionReader(file, 0, file.Size()), file.Size(), use)
		})
		return z, nil
	}
	directory, err := zip.NewReader(file, file.Size())
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // no member's name is used as a path
		return nil, fmt.Errorf("the archive is damaged or truncated: %w", err)
	}
	directory.RegisterDecompressor(zip.Deflate, flate.NewReader)
	for _, f := range directory.File {
		z.add(strings.TrimSuffix(f.Name, ".npy"), func(use func(*Array) error) error { return z.unzip(f, file.Size(), use) })
	}
	return z, nil
}

func (z *Archive) unzip(f *zip.File, fileSize int64, use func(*Array) error) error {
	capacity := min(f.CompressedSize64, uint64(fileSize))
	if f.Method != zip.Store {
		capacity *= maxDeflateRatio
	}
	if f.UncompressedSize64 > capacity {
		return fmt.Errorf("the archive claims %d bytes for it, but can hold only %d", f.UncompressedSize64, capacity)
	}
	r, err := f.Open()
	if err != nil {
		return damaged(err)
	}
	defer r.Close()
	return z.useArray(r, int64(f.UncompressedSize64), use)
}

func (z *Archive) useArray(r io.Reader, size int64, use func(*Array) error) error {
	a, err := openArray(r, size, z.budget)
	if err != nil {
		return err
	}
	return use(a)
}

// Keys lists the keys in the order of the file.
func (z *Archive) Keys() []string { return z.keys }

// Has reports whether there is an array under the key.
func (z *Archive) Has(key string) bool { return z.members[key] != nil }

// WasRead reports whether [Archive.Read] was called for a key that the archive has.
func (z *Archive) WasRead(key string) bool { return z.members[key].read.Load() }

// Read calls use on the array under a key. An error gains the key. A pickle is an error, since its
// length has nothing to do with its shape.
func (z *Archive) Read(key string, use func(*Array) error) error {
	return z.readAny(key, func(a *Array) error {
		if a.IsPickled() {
			return errPickled
		}
		return use(a)
	})
}

func (z *Archive) readAny(key string, use func(*Array) error) error {
	m := z.members[key]
	if m == nil {
		return z.Lacks("no key " + key)
	}
	m.read.Store(true)
	return UnderKey(key, m.open(use))
}

// UnderKey gives an error, if there is one, the key that it is about.
func UnderKey(key string, err error) error {
	if err == nil || key == "" {
		return err
	}
	return fmt.Errorf("%s: %w", printable(key), err)
}

// printable keeps a key from a file to one short line.
func printable(key string) string { return strings.Trim(fmt.Sprintf("%.80q", key), `"`) }

// Lacks returns an error that says what is missing, and lists what is there.
func (z *Archive) Lacks(complaint string) error {
	const listed = 20
	found, more := slices.Sorted(slices.Values(z.keys)), ""
	if len(found) > listed {
		found, more = found[:listed], fmt.Sprintf(" and %d more", len(found)-listed)
	}
	return fmt.Errorf("%s; the file has %.40q%s", complaint, found, more)
}

// Peek returns an array's header and length. They are zero if it is missing or cannot be read.
func (z *Archive) Peek(key string) (h Header, length int) {
	if m := z.members[key]; m != nil {
		_ = m.open(func(a *Array) error { // Read will say what is wrong, if the array is wanted
			h, length = a.Header, a.Len
			return nil
		})
	}
	return h, length
}

// Elements counts the elements of all the arrays.
func (z *Archive) Elements() (total int64) {
	for _, key := range z.keys {
		_, length := z.Peek(key)
		total += int64(length)
	}
	return total
}

// Reserve counts memory that the caller will take against the file's limit.
func (z *Archive) Reserve(count, bytesEach int) error { return z.budget.Reserve(count, bytesEach) }
