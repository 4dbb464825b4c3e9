package table

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
)

const (
	// chunkBytes is enough to repay handing a chunk over, and little enough to stay in cache.
	chunkBytes = 256 << 10
	// maxRowBytes also stops a quote that is never closed from swallowing a large file.
	maxRowBytes = 32 << 20
)

// A chunker cuts a stream into chunks of whole rows.
type chunker struct {
	r       io.Reader
	pending []byte // read, and not yet handed out
	line    int    // of the first pending byte
	atEnd   bool
	buffers sync.Pool // of *[]byte
}

// fill reads until that many bytes are pending, or the stream ends.
func (c *chunker) fill(size int) error {
	have := len(c.pending)
	if have >= size || c.atEnd {
		return nil
	}
	c.pending = slices.Grow(c.pending, size-have)
	n, err := io.ReadFull(c.r, c.pending[have:size])
	c.pending = c.pending[:have+n]
	if c.atEnd = errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF); c.atEnd {
		return nil
	}
	return err
}

// next returns some rows, which the caller releases, and the line of the first. At the end there
// are none.
func (c *chunker) next(delimiter byte) (rows []byte, line int, err error) {
	for size := chunkBytes; ; size = 2 * len(c.pending) {
		if err := c.fill(size); err != nil {
			return nil, 0, err
		}
		end := len(c.pending)
		if !c.atEnd {
			end = wholeRows(c.pending, delimiter)
		}
		if end > 0 || c.atEnd {
			rows, line = c.pending[:end], c.line
			c.line += countLines(rows)
			c.pending = append(c.buffer(), c.pending[end:]...)
			return rows, line, nil
		}
		if len(c.pending) >= maxRowBytes {
			return nil, 0, fmt.Errorf("line %d: the row is longer than %d MiB, which is the limit, or a quote is never closed", c.line, maxRowBytes>>20)
		}
	}
}

func (c *chunker) buffer() []byte {
	if spare, ok := c.buffers.Get().(*[]byte); ok {
		return (*spare)[:0]
	}
	return nil
}

func (c *chunker) release(rows []byte) { c.buffers.Put(&rows) }

// wholeLines returns the length of the lines in data that no further bytes could change.
func wholeLines(data []byte) int {
	return bytes.LastIndexAny(bytes.TrimSuffix(data, []byte{'\r'}), "\r\n") + 1
}

// wholeRows is wholeLines for rows, whose quoted cells may span lines.
func wholeRows(data []byte, delimiter byte) int {
	data = data[:wholeLines(data)]
	if bytes.IndexByte(data, '"') < 0 {
		return len(data)
	}
	for s := newScanner(delimiter, data, 0); s.more(); {
		if start := s.at; errors.Is(s.next(), errOpenQuote) {
			return start
		}
	}
	return len(data)
}
