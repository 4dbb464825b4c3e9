package dataset

import (
	"errors"
	"io"
	"io/fs"
	"os"

	"github.com/graphsiege/graphsiege/engine/spec"
)

// readFile decodes the file at path. It is here that an error gains its category and the path.
func readFile[T any](path string, decode func(*io.SectionReader) (T, error)) (value T, err error) {
	file, size, err := openRegular(path)
	if err == nil {
		defer file.Close()
		value, err = decode(io.NewSectionReader(file, 0, size))
	}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	if err != nil {
		return value, spec.Invalidf("%s: %w", path, err)
	}
	return value, nil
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
