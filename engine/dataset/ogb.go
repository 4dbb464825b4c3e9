package dataset

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/engine/table"
)

// readOGB reads the raw folder of a node task of the Open Graph Benchmark, and the split beside it.
// No file there has a header or ids.
func readOGB(raw folder, opts Options) (*draft, error) {
	nodes, err := readOGBCount(raw.find("num-node-list.csv")[0])
	if err != nil {
		return nil, err
	}
	edges := raw.find("edge.csv")[0]
	d, err := readHeadless(edges, func(t *table.Table) (*draft, error) {
		d := &draft{name: edges, undirected: true} // OGB's loaders add the reverse edges
		if len(t.Columns) != 2 {
			return nil, fmt.Errorf("the rows have %d cells; an edge has 2", len(t.Columns))
		}
		return d, d.readEdges(t, []int{0, 1}, nil)
	})
	if err != nil {
		return nil, err
	}
	if err := d.checkOGBCounts(raw, nodes); err != nil {
		return nil, err
	}
	if err := d.adoptNodes(nodes, nil, fmt.Sprintf("but num-node-list counts %d nodes, from 0", nodes)); err != nil {
		return nil, inFile(edges, err)
	}
	for _, path := range raw.find("node-*.csv", "node_*.csv") {
		if err := d.addOGBColumns(path, opts); err != nil {
			return nil, err
		}
	}
	return d, d.addOGBSplit(filepath.Join(raw.path, "..", "split"), opts)
}

func readHeadless[T any](path string, read func(*table.Table) (T, error)) (T, error) {
	return readFile(path, func(in *input) (value T, err error) {
		t, err := openTable(in, table.Hints{Header: spec.Off})
		if err == nil && len(t.Remarks) > 0 {
			err = errors.New("the first row is unlike the others")
		}
		if err != nil {
			return value, err
		}
		return read(t)
	})
}

// readWholeNumbers reads a file with one whole number below limit in each row.
func readWholeNumbers(path string, limit int) ([]int32, error) {
	return readHeadless(path, func(t *table.Table) ([]int32, error) {
		if len(t.Columns) != 1 {
			return nil, fmt.Errorf("the rows have %d cells; they must have one number", len(t.Columns))
		}
		data, err := t.Read(table.Request{Keys: [][]int{{0}}})
		if err != nil {
			return nil, err
		}
		k, find := newKeyColumn(data, 0, ""), finder(limit, nil)
		err = k.refuse(func(cell string) bool { _, found := find(cell); return !found }, "%.40q is not a whole number below %d", limit)
		for row := range k.Codes {
			k.Codes[row], _ = find(k.Text(row))
		}
		return k.Codes, err
	})
}

func readOGBCount(path string) (int, error) {
	counts, err := readWholeNumbers(path, spec.MaxNodes)
	if err != nil {
		return 0, err
	}
	if len(counts) != 1 {
		return 0, inFile(path, fmt.Errorf("this is a collection of %d graphs; a node task has one", len(counts)))
	}
	return int(counts[0]), nil
}

func (d *draft) checkOGBCounts(raw folder, nodes int) error {
	rows := d.listed.data.Rows
	for _, path := range raw.find("num-edge-list.csv") {
		edges, err := readOGBCount(path)
		if err != nil {
			return err
		}
		if edges != rows {
			return inFile(d.name, fmt.Errorf("the file has %d edges, but num-edge-list counts %d", rows, edges))
		}
	}
	return inFile(raw.path, checkClaimedNodes(int64(nodes), int64(rows)))
}

// addOGBColumns reads node-feat, node-label, or an attribute such as node_year.
func (d *draft) addOGBColumns(path string, opts Options) error {
	name, _, _ := strings.Cut(strings.ToLower(filepath.Base(path))[len("node-"):], ".")
	nodes, err := readHeadless(path, func(t *table.Table) (*draft, error) {
		want := NodeColumns{ID: none, Label: none}
		switch {
		case opts.ID != "":
			return nil, errors.New("--id-column does not apply: the ids are the row numbers")
		case name == "feat":
			want = opts.NodeColumns
			want.ID, want.Label = none, none
		case name == "label" && len(t.Columns) > 1 && opts.Label == "":
			return nil, fmt.Errorf("the file has labels for %d tasks; choose one with --label-column, from 1", len(t.Columns))
		case name == "label":
			want.Label = cmp.Or(opts.Label, "1")
		default:
			t.Columns[0].Name, want.Attributes = name, []string{name}
		}
		nodes, err := readNodes(t, Options{NodeColumns: want, Classes: opts.Classes}, tableStyle{featuresElsewhere: name != "feat", quiet: true})
		if err == nil && nodes.Nodes != d.Nodes {
			err = fmt.Errorf("the file has %d rows, but num-node-list counts %d nodes", nodes.Nodes, d.Nodes)
		}
		return nodes, err
	})
	if err != nil {
		return err
	}
	if name == "label" {
		nodes.Attributes = nil // the other tasks
	}
	d.takeColumns(nodes)
	d.tookNodeColumns = true
	return nil
}

var ogbSplitFiles = [...]string{graph.Train: "train.csv", graph.Validation: "valid.csv", graph.Test: "test.csv"}

func (d *draft) addOGBSplit(path string, opts Options) error {
	splits, _ := openFolder(path) // a data set need not have one
	chosen, err := d.chooseSplit(splits.folders(), opts)
	if chosen == "" {
		return inFile(path, err)
	}
	f, err := openFolder(chosen)
	if err != nil {
		return err
	}
	d.Split = make(graph.Split, d.Nodes)
	for role := graph.Train; role <= graph.Test; role++ {
		files := f.find(ogbSplitFiles[role])
		if len(files) == 0 {
			return inFile(chosen, fmt.Errorf("%s.gz is missing", ogbSplitFiles[role]))
		}
		nodes, err := readWholeNumbers(files[0], d.Nodes)
		if err != nil {
			return err
		}
		for _, v := range nodes {
			if d.Split[v] != graph.Unused {
				return inFile(files[0], fmt.Errorf("node %d is listed twice, the first time in %s", v, ogbSplitFiles[d.Split[v]]))
			}
			d.Split[v] = role
		}
	}
	return nil
}
