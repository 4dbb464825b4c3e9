package resultfile

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/graphsiege/graphsiege/engine/spec"
)

// Read tells the format by the content, and calls use for each result. Every error, also one from
// use, names its line or row and matches [spec.ErrInvalid].
func Read(source io.Reader, use func(Attack) error) error {
	empty := true
	err := read(source, func(r record) error {
		attack, err := r.attack()
		if err != nil {
			return err
		}
		empty = false
		return use(attack)
	})
	switch {
	case err != nil:
		return spec.Invalidf("%w", err)
	case empty:
		return spec.Invalidf("the file holds no results")
	default:
		return nil
	}
}

func read(source io.Reader, use func(record) error) error {
	raw := bufio.NewReader(source)
	if magic, _ := raw.Peek(len(parquetMagic)); string(magic) == parquetMagic {
		return readParquet(raw, use)
	}
	text := bufio.NewReaderSize(transform.NewReader(raw, unicode.BOMOverride(encoding.Nop.NewDecoder())), bufferBytes)
	start, err := text.Peek(text.Size())
	switch start = bytes.TrimSpace(start); {
	case err != nil && !errors.Is(err, io.EOF):
		return err
	case len(start) == 0:
		return nil
	case start[0] == '{' || start[0] == '[':
		return readJSON(text, start[0] == '[', use)
	default:
		return readCSV(text, use)
	}
}
