package wire

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"hash"
	"io"
	"strings"
)

// ChunkBytes is the most that one message of a file transfer carries.
const ChunkBytes = 1 << 20

// SendChunks sends all of r, a chunk at a time. gRPC encodes a message before Send returns, so one
// buffer serves throughout.
func SendChunks(r io.Reader, send func(chunk []byte) error) error {
	buffer := make([]byte, 16<<10) // most files are specs or weights, and small
	for {
		n, err := r.Read(buffer)
		if n > 0 {
			if err := send(buffer[:n]); err != nil {
				return err
			}
		}
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case n == len(buffer) && n < ChunkBytes/2:
			buffer = make([]byte, ChunkBytes-64) // with its framing, it fits gRPC's pooled buffers
		}
	}
}

// ReceiveChunks writes the chunks of a stream to w until the stream ends. It decodes the stream's errors.
func ReceiveChunks[M interface{ GetChunk() []byte }](w io.Writer, receive func() (M, error)) error {
	for {
		m, err := receive()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return DecodeError(err)
		}
		if _, err := w.Write(m.GetChunk()); err != nil {
			return err
		}
	}
}

const digestPrefix = "sha256:"

// A Digester names the bytes that are written to it.
type Digester struct{ hash.Hash }

// NewDigester returns a Digester of no bytes.
func NewDigester() Digester { return Digester{sha256.New()} }

// Digest returns the name, "sha256:HEX".
func (d Digester) Digest() string { return digestPrefix + hex.EncodeToString(d.Sum(nil)) }

// Digest names data.
func Digest(data []byte) string {
	d := NewDigester()
	d.Write(data)
	return d.Digest()
}

// IsDigest tells a digest from a name, which has no colon.
func IsDigest(reference string) bool { return strings.HasPrefix(reference, digestPrefix) }

// DigestFileName returns the digest in a form that every file system accepts.
func DigestFileName(digest string) string { return strings.TrimPrefix(digest, digestPrefix) }
