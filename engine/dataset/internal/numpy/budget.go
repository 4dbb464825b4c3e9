package numpy

import (
	"fmt"
	"sync/atomic"
)

// What is read from a file may take unpackAllowance bytes, plus unpackRatio for each of its bytes.
const unpackAllowance, unpackRatio = 128 << 20, 64

// A budget stops a compression bomb before its memory is allocated. It is safe for concurrent use.
type budget struct {
	limit int64
	used  atomic.Int64
}

func newBudget(fileSize int64) *budget {
	return &budget{limit: unpackAllowance + unpackRatio*fileSize}
}

func (b *budget) reserve(count, bytesEach int) error {
	// What is too large by itself is left out of the sum, lest another array take the blame.
	if size := int64(count) * int64(bytesEach); size > b.limit || b.used.Add(size) > b.limit {
		return fmt.Errorf("the arrays unpack to more than %d bytes, the limit for a file of this size; if it is sound, save it without compression", b.limit)
	}
	return nil
}
