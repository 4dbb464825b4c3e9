package dataset

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/edsrzf/mmap-go"
	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/graphsiege/graphsiege/engine/spec"
)

// An input is the content of one file, which can be read any number of times. Its methods see
// through gzip.
type input struct {
	name    string // the path, or nothing for a file in memory
	raw     *io.SectionReader
	mapped  func() ([]byte, error)
	gzipped bool
}

func newInput(name string, raw *io.SectionReader, mapped func() ([]byte, error)) *input {
	in := &input{name: name, raw: raw, mapped: mapped}
	in.gzipped = in.begins("\x1f\x8b")
	return in
}

func memoryInput(data []byte) *input {
	return newInput("", io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))), func() ([]byte, error) { return data, nil })
}

// readFile decodes the file at path.
func readFile[T any](path string, decode func(*input) (T, error)) (value T, err error) {
	file, size, err := openRegular(path)
	if err == nil {
		defer file.Close()
		value, err = decode(newInput(path, io.NewSectionReader(file, 0, size), func() ([]byte, error) { return mmap.Map(file, mmap.RDONLY, 0) }))
	}
	return value, inFile(path, err)
}

// inFile gives an error, if there is one, its category and the file's name.
func inFile(name string, err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	switch {
	case err == nil:
		return nil
	case name == "":
		return spec.Invalidf("%w", err)
	default:
		return spec.Invalidf("%s: %w", name, err)
	}
}

// openRegular looks before it opens, because opening a pipe can block for ever.
func openRegular(path string) (file *os.File, size int64, err error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, 0, err
	case info.IsDir():
		return nil, 0, errors.New("this is a folder, not a file")
	case !info.Mode().IsRegular():
		return nil, 0, errors.New("this is a pipe or a device, not a regular file")
	case info.Size() == 0:
		return nil, 0, errors.New("the file is empty")
	}
	file, err = os.Open(path)
	return file, info.Size(), err
}

// stream reads the content from its start.
func (in *input) stream() io.Reader {
	raw := io.NewSectionReader(in.raw, 0, in.raw.Size())
	if in.gzipped {
		return &unzipper{packed: raw}
	}
	return raw
}

// text is stream without a byte-order mark, and in UTF-8 if the mark says UTF-16.
func (in *input) text() io.Reader {
	return transform.NewReader(bufio.NewReaderSize(in.stream(), 64<<10), unicode.BOMOverride(transform.Nop))
}

// bytes returns the whole content, aligned to 8 bytes. A mapped file stays mapped for good.
func (in *input) bytes() ([]byte, error) {
	if in.gzipped {
		return io.ReadAll(in.stream())
	}
	return in.mapped()
}

// random returns the content for a format that is not read in order.
func (in *input) random() (*io.SectionReader, error) {
	if !in.gzipped {
		return io.NewSectionReader(in.raw, 0, in.raw.Size()), nil
	}
	data, err := in.bytes()
	return memoryInput(data).raw, err
}

// head returns the first bytes of r. If they cannot be read, the reader proper will say why.
func head(r io.Reader, size int64) []byte {
	data, _ := io.ReadAll(io.LimitReader(r, size))
	return data
}

func (in *input) begins(magic string) bool {
	return string(head(in.stream(), int64(len(magic)))) == magic
}

// A gzipped file may unpack to unzipAllowance bytes, plus unzipRatio for each byte read so far.
// A table of mostly zeros comes near that ratio, and a bomb reaches four times as much.
const unzipAllowance, unzipRatio = 16 << 20, 256

// An unzipper reads gzip, and stops a compression bomb early.
type unzipper struct {
	packed   *io.SectionReader
	reader   *gzip.Reader
	unpacked int64
}

func (u *unzipper) Read(p []byte) (n int, err error) {
	if u.reader == nil {
		u.reader, err = gzip.NewReader(u.packed)
	}
	if err == nil {
		n, err = u.reader.Read(p)
	}
	u.unpacked += int64(n)
	if packed, _ := u.packed.Seek(0, io.SeekCurrent); u.unpacked > unzipAllowance+unzipRatio*packed {
		return 0, fmt.Errorf("the file unpacks to more than %d times its size, which is the limit; if it is sound, unpack it first", unzipRatio)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		// Without %w, so that no reader takes io.ErrUnexpectedEOF for the end of its data.
		err = errors.New("the gzip data is damaged or truncated: " + err.Error())
	}
	return n, err
}
