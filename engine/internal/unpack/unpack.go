// Package unpack stops a compression bomb before its memory is allocated.
package unpack

import (
	"fmt"
	"sync/atomic"
)

// allowance is what a file of any size may unpack to.
const allowance = 128 << 20

// A Budget is the memory that the content of one file may take. It is safe for concurrent use.
type Budget struct {
	Limit int64
	used  atomic.Int64
}

// NewBudget allows a fixed amount, and ratio bytes more for each byte of the file.
func NewBudget(fileSize, ratio int64) *Budget { return &Budget{Limit: allowance + ratio*fileSize} }

// Reserve counts so many values against the limit.
func (b *Budget) Reserve(count, bytesEach int) error {
	// What is too large by itself is left out of the sum, lest another part take the blame.
	if size := int64(count) * int64(bytesEach); size > b.Limit || b.used.Add(size) > b.Limit {
		return fmt.Errorf("the content unpacks to more than %d bytes, the limit for a file of this size; if it is sound, save it without compression", b.Limit)
	}
	return nil
}
