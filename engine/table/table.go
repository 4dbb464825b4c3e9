// Package table reads rows and columns from text, from Parquet and from memory, on all cores.
//
// Opening a table finds its columns and samples them. The caller then says which to read as keys,
// whose text matters, and which as numbers. The package does not know what a column means.
package table

import (
	"cmp"
	"fmt"
	"iter"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
)

// MaxColumns bounds the width of a table.
const MaxColumns = 1 << 20

// A Table is a source of rows, which can be read once.
type Table struct {
	Columns []Column
	// Named says that the columns have names from the file. Otherwise they are called 1, 2 and so on.
	Named bool
	// Doubtful says that the first row may be a header, though it is read as data.
	Doubtful bool
	// Remarks are sentences about what was skipped.
	Remarks []string

	unit      string // "line" or "row"
	delimiter byte   // of a table in text
	batches   iter.Seq2[batch, error]
}

// A Column describes one column by its first cells.
type Column struct {
	Name   string
	Sample []string
	// Numeric says that most of the sample's values are numbers, or True and False.
	Numeric bool
}

// A batch puts some consecutive rows into a sink. Batches run side by side.
type batch func(*sink) error

// A Request says how to read columns, by their index. Those that it leaves out are skipped.
type Request struct {
	// Keys lists groups of columns that draw on the same values.
	Keys [][]int
	// Numbers must ascend.
	Numbers []int
}

// Data holds what a [Request] asked for.
type Data struct {
	Rows int
	Keys []Keys // for each group

	unit    string
	numbers int // in a row
	blocks  []*block
}

// A block is some consecutive rows.
type block struct {
	firstRow, rows int
	places         []place
	reader         *reader
	keys           [][]int32 // by group, in the codes of the reader
	numbers        packedNumbers
	marks          decimalMarks
}

// A job is a batch, and what became of it.
type job struct {
	batch  batch
	blocks []*block
	err    error
}

// A place says that a row of a block, and those after it, lie on consecutive lines from this one.
type place struct{ row, line int }

// Read reads every row. Of several errors, it returns the one that comes first in the file.
func (t *Table) Read(request Request) (*Data, error) {
	d := &Data{unit: t.unit, numbers: len(request.Numbers)}
	jobs, readers := t.run(request)
	var marks decimalMarks
	for _, j := range jobs {
		if j.err != nil {
			return nil, j.err
		}
		for _, b := range j.blocks {
			b.firstRow, d.Rows, d.blocks = d.Rows, d.Rows+b.rows, append(d.blocks, b)
			marks.merge(b.marks)
		}
	}
	if err := marks.check(t.delimiter); err != nil {
		return nil, err
	}
	for group, columns := range request.Keys {
		d.Keys = append(d.Keys, d.gatherKeys(group, len(columns), readers))
	}
	return d, nil
}

// run does the batches up to the first that fails, and perhaps a few more.
func (t *Table) run(request Request) (jobs []*job, readers []*reader) {
	const mostReaders = 16 // each has dictionaries of its own
	queue, slots := make(chan *job), newSlots(len(t.Columns), request)
	var failed atomic.Bool
	var running sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), mostReaders) {
		r := &reader{dictionaries: make([]dictionary, len(request.Keys))}
		readers = append(readers, r)
		running.Go(func() {
			s := newSink(t, request, slots, r)
			for j := range queue {
				if j.err = j.batch(s); j.err != nil {
					failed.Store(true)
				}
				s.endBlock()
				j.blocks, s.blocks = s.blocks, nil
			}
		})
	}
	for next, err := range t.batches {
		j := &job{batch: next, err: err}
		if jobs = append(jobs, j); err != nil {
			break
		}
		if queue <- j; failed.Load() {
			break
		}
	}
	close(queue)
	running.Wait()
	return jobs, readers
}

// Place names a row as an error should: "line 7".
func (d *Data) Place(row int) string {
	b := d.blocks[slices.IndexFunc(d.blocks, func(b *block) bool { return row < b.firstRow+b.rows })]
	row -= b.firstRow
	i, found := slices.BinarySearchFunc(b.places, row, func(p place, row int) int { return cmp.Compare(p.row, row) })
	if !found {
		i--
	}
	return fmt.Sprint(d.unit, " ", b.places[i].line+row-b.places[i].row)
}

// Errorf returns an error that begins with the place of a row.
func (d *Data) Errorf(row int, format string, args ...any) error {
	return fmt.Errorf("%s: %w", d.Place(row), fmt.Errorf(format, args...))
}

// Numbers yields each row with its numbers, in a slice that the next row reuses. NaN stands for a
// value that is missing.
func (d *Data) Numbers() iter.Seq2[int, []float32] {
	return func(yield func(int, []float32) bool) {
		numbers := make([]float32, d.numbers)
		for _, b := range d.blocks {
			cursor := numberCursor{packedNumbers: b.numbers}
			for row := range b.rows {
				if cursor.next(numbers); !yield(b.firstRow+row, numbers) {
					return
				}
			}
		}
	}
}

// NonZeros counts the numbers that are not zero.
func (d *Data) NonZeros() (count int) {
	for _, b := range d.blocks {
		count += len(b.numbers.values)
	}
	return count
}

// SampleRows is how many rows describe a table's columns.
const SampleRows = 200

// describe fills in the columns from their names, which may be nil, and from the first rows.
func (t *Table) describe(width int, names []string, rows [][]string) {
	t.Columns, t.Named = make([]Column, width), names != nil
	for i := range t.Columns {
		c := &t.Columns[i]
		if c.Name = fmt.Sprint(i + 1); t.Named {
			c.Name = names[i]
		}
		for _, row := range rows {
			c.Sample = append(c.Sample, row[i])
		}
		c.Numeric = mostlyNumbers(c.Sample)
	}
}
