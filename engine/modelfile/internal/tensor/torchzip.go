package tensor

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
	"sync"

	"github.com/graphsiege/graphsiege/engine/internal/pickle"
	"github.com/graphsiege/graphsiege/engine/internal/unpack"
)

const zipMagic = "PK\x03\x04"

// An archive reads each member of a zip file at most once, under its name without the top folder.
type archive map[string]func() ([]byte, error)

// decodeZip reads what torch.save has written since PyTorch 1.6.
func decodeZip(data []byte, budget *unpack.Budget) (*File, error) {
	z, err := openArchive(data, budget)
	switch {
	case err != nil:
		return nil, err
	case z["constants.pkl"] != nil:
		return nil, fmt.Errorf("the file holds TorchScript, which is code; %s", saveAdvice)
	case z["data.pkl"] == nil:
		return nil, fmt.Errorf("the file is a zip archive, but not from torch.save; %s", saveAdvice)
	}
	if order, err := z.read("byteorder"); err == nil && string(order) != "little" {
		return nil, errBigEndian
	}
	pickled, err := z.read("data.pkl")
	if err != nil {
		return nil, err
	}
	l := newLoader(budget, func(key string) ([]byte, error) { return z.read("data/" + key) })
	root, err := pickle.Decode(pickled, l.rules())
	if err != nil {
		return nil, err
	}
	return l.stateDict(root)
}

func openArchive(data []byte, budget *unpack.Budget) (archive, error) {
	directory, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // no member's name is used as a path
		return nil, fmt.Errorf("%w or damaged: %w", errTruncated, err)
	}
	z := archive{}
	for _, f := range directory.File {
		_, name, _ := strings.Cut(f.Name, "/")
		z[name] = sync.OnceValues(func() ([]byte, error) { return unzip(f, budget) })
	}
	return z, nil
}

func (z archive) read(name string) ([]byte, error) {
	if z[name] == nil {
		return nil, fmt.Errorf("the archive lacks %.80q", name)
	}
	return z[name]()
}

func unzip(f *zip.File, budget *unpack.Budget) ([]byte, error) {
	size := int(min(f.UncompressedSize64, math.MaxInt))
	if err := reserve(budget, size, 1); err != nil {
		return nil, err
	}
	r, err := f.Open()
	if err != nil {
		return nil, damaged(f, err)
	}
	defer r.Close()
	content := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	_, err = io.Copy(content, r) // zip stops at the size that was claimed
	// PyTorch can be told to leave the checksums at zero.
	if unsummed := errors.Is(err, zip.ErrChecksum) && f.CRC32 == 0; err != nil && !unsummed {
		return nil, damaged(f, err)
	}
	return content.Bytes(), nil
}

func damaged(f *zip.File, cause error) error {
	return fmt.Errorf("%.80q in the archive is damaged: %w", f.Name, cause)
}
