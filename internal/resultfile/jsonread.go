package resultfile

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

// readJSON reads objects that follow one another, or those of one array, however they are indented.
func readJSON(text io.Reader, inArray bool, use func(record) error) error {
	var fed lineCounter
	decoder := json.NewDecoder(io.TeeReader(text, &fed))
	err := decodeAll(decoder, inArray, use)
	if err == nil {
		return nil
	}
	var ahead lineCounter
	_, _ = io.Copy(&ahead, decoder.Buffered()) // from memory to a counter
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("the file is cut short")
	}
	return fmt.Errorf("line %d: %w", 1+fed-ahead, explainJSON(err))
}

func decodeAll(decoder *json.Decoder, inArray bool, use func(record) error) error {
	if inArray {
		if _, err := decoder.Token(); err != nil {
			return err
		}
	}
	for decoder.More() {
		var r record
		if err := decoder.Decode(&r); err != nil {
			return err
		}
		if err := use(r); err != nil {
			return err
		}
	}
	if inArray {
		if _, err := decoder.Token(); err != nil {
			return err
		}
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return cmp.Or(err, errors.New("more follows the array of results"))
	}
	return nil
}

type lineCounter int

func (c *lineCounter) Write(data []byte) (int, error) {
	*c += lineCounter(bytes.Count(data, []byte{'\n'}))
	return len(data), nil
}
