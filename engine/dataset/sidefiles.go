package dataset

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/graphsiege/graphsiege/engine/dataset/internal/numpy"
	"github.com/graphsiege/graphsiege/engine/graph"
)

// This file adds features and labels from files of their own.

var errUnclearRows = errors.New("it is unclear whether the array's rows follow the ids or the list of nodes, which has them in another order; sort that list by id")

func isArray(in *input) bool { return in.begins(npyMagic) || in.begins(numpy.ArchiveMagic) }

// fileIs reports whether the file at path passes a test.
func fileIs(path string, test func(*input) bool) (bool, error) {
	return readFile(path, func(in *input) (bool, error) { return test(in), nil })
}

func (d *draft) addFeatures(path string) error {
	switch isJSON, err := fileIs(path, opening(jsonOpening)); {
	case err != nil:
		return err
	case isJSON:
		return d.addFeatureLists(path)
	default:
		return d.addRows(path, (*draft).readFeatureArray)
	}
}

func (d *draft) addLabels(opts Options) error {
	d.tookLabels = true
	switch array, err := fileIs(opts.LabelsFile, isArray); {
	case err != nil:
		return err
	case array && opts.Label != "":
		return inFile(opts.LabelsFile, errors.New("--label-column does not apply to an array"))
	case array:
		return d.addRows(opts.LabelsFile, func(rows *draft, in *input) error { return rows.readLabelArray(in, opts) })
	default:
		_, err := readFile(opts.LabelsFile, func(in *input) (*draft, error) { return d, d.readLabelTable(in, opts) })
		return err
	}
}

// readLabelTable reads a table that need not list every node, unless it has no ids.
func (d *draft) readLabelTable(in *input, opts Options) error {
	t, err := readNodeTable(in, Options{NodeColumns: NodeColumns{Label: opts.Label}, Classes: opts.Classes}, d.nodesFor(tableStyle{featuresElsewhere: true, quiet: true}))
	switch {
	case err != nil:
		return err
	case t.Labels == nil:
		return errors.New("no column is named like a label; give --label-column")
	case t.IDs == nil && (t.Nodes != d.Nodes || d.reordered || d.listed != nil && !graph.AreIndices(d.IDs)):
		return fmt.Errorf("the table has no column of ids, and it is unclear how its %d rows match the %d nodes", t.Nodes, d.Nodes)
	case t.IDs == nil:
		d.Labels, d.takesRows = t.Labels, true
	default:
		find := finder(d.Nodes, d.IDs)
		d.Labels = unlabelled(d.Nodes)
		for row, id := range t.IDs {
			v, found := find(id)
			if !found {
				return fmt.Errorf("node %.40q is not in the graph", id)
			}
			d.Labels[v] = t.Labels[row]
		}
	}
	d.Classes, d.Remarks = t.Classes, append(d.Remarks, t.Remarks...)
	return nil
}

// addRows reads an array with a row for each node. If nothing has listed the nodes, its rows do.
func (d *draft) addRows(path string, read func(rows *draft, in *input) error) error {
	rows := new(draft)
	if d.listed == nil {
		rows.Nodes = d.Nodes
	}
	_, err := readFile(path, func(in *input) (*draft, error) {
		if !isArray(in) {
			return nil, errors.New("this is not a NumPy array, or JSON lists of features; a table goes with --nodes")
		}
		if d.reordered {
			return nil, errUnclearRows
		}
		return rows, read(rows, in)
	})
	if err == nil && d.listed != nil {
		lacks := fmt.Sprintf("but the rows of %s count from 0 to %d; list their ids with --nodes", filepath.Base(path), rows.Nodes-1)
		err = inFile(d.name, d.adoptNodes(rows.Nodes, nil, lacks))
	}
	d.takeColumns(rows)
	d.takesRows = true
	return err
}
