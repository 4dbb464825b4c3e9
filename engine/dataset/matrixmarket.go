package dataset

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/engine/table"
)

// Some collections write the banner with one percent sign.
var matrixMarketOpening = regexp.MustCompile(`(?i)^\s*%%?MatrixMarket`)

// A matrixMarketHead is what a Matrix Market file says before its entries.
type matrixMarketHead struct {
	lines          int
	nodes, entries int
	symmetric      bool
}

// readMatrixMarket reads a square matrix in coordinate form. Ids count from 1, as in the file.
func readMatrixMarket(in *input, _ Options) (*draft, error) {
	r := bufio.NewReaderSize(in.text(), 1<<16)
	h, err := readMatrixMarketHead(r)
	if err != nil {
		return nil, err
	}
	d, rows := &draft{undirected: h.symmetric, matrix: true}, 0
	if t, err := table.OpenText(r, table.Hints{Header: spec.Off, LinesBefore: h.lines}); err == nil {
		if len(t.Columns) < 2 || len(t.Remarks) > 0 {
			return nil, fmt.Errorf("after line %d: an entry is a row, a column and perhaps a value", h.lines)
		}
		if err := d.readEdges(t, []int{0, 1}, []int{2}[:min(len(t.Columns)-2, 1)]); err != nil {
			return nil, err
		}
		rows = d.listed.data.Rows
	} else if !errors.Is(err, table.ErrNoRows) {
		return nil, err
	}
	if rows != h.entries {
		return nil, fmt.Errorf("line %d promises %d entries, but the file has %d", h.lines, h.entries, rows)
	}
	if err := checkClaimedNodes(int64(h.nodes), int64(rows)); err != nil {
		return nil, err
	}
	ids := make([]string, h.nodes)
	for v := range ids {
		ids[v] = strconv.Itoa(v + 1)
	}
	return d, d.adoptNodes(h.nodes, ids, fmt.Sprintf("but the matrix counts from 1 to %d", h.nodes))
}

func readMatrixMarketHead(r *bufio.Reader) (h matrixMarketHead, err error) {
	for {
		line, err := readLine(r)
		h.lines++
		fields := strings.Fields(strings.ToLower(string(line)))
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
			return h, fmt.Errorf("line %d is too long for the head of a matrix", h.lines)
		case matrixMarketOpening.Match(line):
			if !slices.Contains(fields, "coordinate") || slices.Contains(fields, "complex") {
				return h, fmt.Errorf("line %d: only sparse matrices of real numbers are read, and this is %.60q", h.lines, strings.Join(fields[1:], " "))
			}
			h.symmetric = slices.Contains(fields, "symmetric") || slices.Contains(fields, "skew-symmetric")
		case len(fields) > 0 && fields[0][0] != '%':
			return h, h.readSize(fields)
		}
		if errors.Is(err, io.EOF) {
			return h, errors.New("the file ends before the size of the matrix")
		} else if err != nil {
			return h, err
		}
	}
}

// readLine reads up to LF, CRLF or CR.
func readLine(r *bufio.Reader) (line []byte, err error) {
	for len(line) < r.Size() {
		c, err := r.ReadByte()
		if next, _ := r.Peek(1); err != nil || c == '\n' || c == '\r' && string(next) != "\n" {
			return line, err
		}
		line = append(line, c)
	}
	return nil, bufio.ErrBufferFull
}

func (h *matrixMarketHead) readSize(fields []string) error {
	var columns int
	size := strings.Join(fields, " ")
	if _, err := fmt.Sscanf(size+"\n", "%d %d %d\n", &h.nodes, &columns, &h.entries); err != nil {
		return fmt.Errorf("line %d: %.60q is not the rows, columns and entries of a matrix", h.lines, size)
	}
	if h.nodes != columns || h.nodes < 1 {
		return fmt.Errorf("line %d: the matrix is %d by %d; it must be square and not empty", h.lines, h.nodes, columns)
	}
	return nil
}
