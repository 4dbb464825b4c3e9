package dataset

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/graphsiege/graphsiege/engine/dataset/internal/numpy"
	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/spec"
)

// planetoidValidationNodes follow the training nodes in the standard split.
const planetoidValidationNodes = 500

// planetoidParts holds the files ind.NAME.*. The rows of allx and ally are the first nodes. Row i
// of tx and ty is node testNodes[i]. The rows of y repeat those of the training nodes.
type planetoidParts struct {
	allx, tx    numpy.Matrix
	ally, ty, y oneHotRows
	testNodes   []int32
	arcs        []int32
	listedNodes int // one more than the last node that graph names
}

// readPlanetoid reads the data sets of Yang, Cohen and Salakhutdinov, with their standard split.
func readPlanetoid(f folder, _ Options) (*draft, error) {
	var p planetoidParts
	err := inTurn(
		planetoidPart(f, "graph", p.readGraph),
		planetoidPart(f, "test.index", p.readTestNodes),
		planetoidPart(f, "allx", pickledMatrixInto(&p.allx)),
		planetoidPart(f, "tx", pickledMatrixInto(&p.tx)),
		planetoidPart(f, "ally", p.ally.read),
		planetoidPart(f, "ty", p.ty.read),
		planetoidPart(f, "y", p.y.read),
	)
	if err != nil {
		return nil, err
	}
	d, err := p.assemble()
	return d, inFile(f.path, err)
}

// planetoidPart returns a step that reads one of the files.
func planetoidPart(f folder, suffix string, read func(*input) error) func() error {
	return func() error {
		path, err := f.one("the "+suffix+" of a Planetoid data set", "ind.*."+suffix)
		if err != nil {
			return err
		}
		if path == "" {
			return inFile(f.path, fmt.Errorf("the Planetoid data set lacks its file ind.NAME.%s", suffix))
		}
		_, err = readFile(path, func(in *input) (struct{}, error) { return struct{}{}, read(in) })
		return err
	}
}

func (p *planetoidParts) readTestNodes(in *input) error {
	lines := bufio.NewScanner(in.text())
	for line := 1; lines.Scan(); line++ {
		text := strings.TrimSpace(lines.Text())
		if text == "" {
			continue
		}
		v, err := strconv.Atoi(graph.Respell(text))
		if err != nil || v < 0 || v >= spec.MaxNodes {
			return fmt.Errorf("line %d: %.40q is not the number of a node", line, text)
		}
		p.testNodes = append(p.testNodes, int32(v))
	}
	return lines.Err()
}

func openPickle(in *input) (*numpy.Archive, error) {
	data, err := io.ReadAll(in.stream())
	if err != nil {
		return nil, err
	}
	return numpy.OpenPickle(data, in.raw.Size())
}

func pickledMatrixInto(m *numpy.Matrix) func(*input) error {
	return func(in *input) error {
		z, err := openPickle(in)
		if err != nil {
			return err
		}
		stored, err := z.Matrix("")
		if err != nil {
			return err
		}
		if err := checkClaimedNodes(int64(stored.Rows), z.Elements()); err != nil {
			return err
		}
		*m, err = stored.ReadSparse()
		return err
	}
}

type oneHotRows struct {
	labels  []int32
	columns int
}

func (o *oneHotRows) read(in *input) error {
	z, err := openPickle(in)
	if err != nil {
		return err
	}
	if !z.Has("") {
		return errors.New("the labels are a sparse matrix; they must be an array")
	}
	return z.Read("", func(a *numpy.Array) error {
		if len(a.Shape) != 2 || a.Shape[1] == 0 {
			return a.BadShape("a one-hot row for each node")
		}
		if err := z.Reserve(a.Shape[0], 4); err != nil {
			return err
		}
		o.labels, o.columns = unlabelled(a.Shape[0]), a.Shape[1]
		return scanOneHot(a, o.labels)
	})
}

func (p *planetoidParts) checkSizes() error {
	same := func(unit, first string, a int, second string, b int) error {
		if a == b {
			return nil
		}
		return fmt.Errorf("%s has %s, but %s has %d", first, plural(a, unit), second, b)
	}
	if len(p.y.labels) > len(p.ally.labels) {
		return fmt.Errorf("y has %d rows, more than the %d of ally, which includes it", len(p.y.labels), len(p.ally.labels))
	}
	return cmp.Or(
		same("row", "allx", p.allx.Rows, "ally", len(p.ally.labels)),
		same("row", "tx", p.tx.Rows, "ty", len(p.ty.labels)),
		same("row", "tx", p.tx.Rows, "test.index", len(p.testNodes)),
		same("column", "allx", p.allx.Columns, "tx", p.tx.Columns),
		same("column", "ally", p.ally.columns, "ty", p.ty.columns),
	)
}

// noRow marks a node that neither allx nor tx describes, as 15 of Citeseer's are.
const noRow = -1

// rowOfEachNode counts the rows of allx and then those of tx.
func (p *planetoidParts) rowOfEachNode() ([]int32, error) {
	nodes := max(p.listedNodes, p.allx.Rows)
	for _, v := range p.testNodes {
		nodes = max(nodes, int(v)+1)
	}
	if err := checkClaimedNodes(int64(nodes), int64(len(p.arcs)/2+p.allx.Rows+p.tx.Rows)); err != nil {
		return nil, err
	}
	rows := slices.Repeat([]int32{noRow}, nodes)
	for v := range int32(p.allx.Rows) {
		rows[v] = v
	}
	for i, v := range p.testNodes {
		if rows[v] != noRow {
			return nil, fmt.Errorf("test.index lists node %d twice, or it is among the %d rows of allx", v, p.allx.Rows)
		}
		rows[v] = int32(p.allx.Rows + i)
	}
	return rows, nil
}

func (p *planetoidParts) assemble() (*draft, error) {
	if err := p.checkSizes(); err != nil {
		return nil, err
	}
	rows, err := p.rowOfEachNode()
	if err != nil {
		return nil, err
	}
	d := &draft{Parts: graph.Parts{Nodes: len(rows), Arcs: p.arcs, Labels: unlabelled(len(rows)), Split: make(graph.Split, len(rows))}}
	features := numpy.Matrix{Rows: d.Nodes, Columns: p.allx.Columns, Starts: make([]int64, 1, d.Nodes+1)}
	for v, row := range rows {
		switch testRow := int(row) - p.allx.Rows; {
		case row == noRow:
			features.Starts = append(features.Starts, int64(len(features.Indices)))
		case testRow >= 0:
			features.AppendRow(&p.tx, testRow)
			d.Labels[v], d.Split[v] = p.ty.labels[testRow], graph.Test
		default:
			features.AppendRow(&p.allx, v)
			d.Labels[v], d.Split[v] = p.ally.labels[v], p.roleInAllx(v)
		}
	}
	if bare := d.Nodes - p.allx.Rows - p.tx.Rows; bare > 0 {
		d.remark("Left %s without features or a label, as neither allx nor test.index lists them.", plural(bare, "node"))
	}
	d.Features = sparseFeatures(features)
	d.Classes, err = numberedClasses(p.ally.columns)
	return d, err
}

func (p *planetoidParts) roleInAllx(v int) graph.Role {
	switch training := len(p.y.labels); {
	case v < training:
		return graph.Train
	case v < training+planetoidValidationNodes:
		return graph.Validation
	default:
		return graph.Unused
	}
}
