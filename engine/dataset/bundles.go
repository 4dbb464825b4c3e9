package dataset

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
)

// A bundle is a folder's edge list and the files that go with it. The user's options win.
type bundle struct {
	edges, nodes, features, labels string
	all                            []string // that could hold data
	splits                         []string
	style                          tableStyle
}

func (b bundle) read(opts Options) (*draft, error) {
	opts.NodesFile = cmp.Or(opts.NodesFile, b.nodes)
	opts.FeaturesFile = cmp.Or(opts.FeaturesFile, b.features)
	if opts.Label == "" || filepath.Ext(b.labels) != ".npy" {
		opts.LabelsFile = cmp.Or(opts.LabelsFile, b.labels)
	}
	d, err := readGraphFile(b.edges, opts)
	if err != nil {
		return nil, err
	}
	read := []string{b.edges, opts.NodesFile, opts.FeaturesFile, opts.LabelsFile}
	d.Remarks = slices.Insert(d.Remarks, 0, fmt.Sprintf("Read %s.", baseNames(read)))
	if unread := slices.DeleteFunc(b.all, func(path string) bool { return slices.Contains(read, path) || slices.Contains(b.splits, path) }); len(unread) > 0 {
		d.remark("Did not read %s.", baseNames(unread))
	}
	if err := d.addNodeFiles(opts, b.style); err != nil {
		return nil, err
	}
	ofFiles := opts
	if len(b.splits) == 1 { // the index chooses within the file
		ofFiles.SplitIndex = 0
	} else {
		opts.SplitIndex = 0
	}
	split, err := d.chooseSplit(b.splits, ofFiles)
	if split == "" {
		return d, inFile(filepath.Dir(b.edges), err)
	}
	d.Split, err = readSplitFile(split, d.Nodes, opts, &d.Report)
	return d, err
}

func baseNames(paths []string) string {
	var names []string
	for _, path := range paths {
		if path != "" {
			names = append(names, filepath.Base(path))
		}
	}
	return abridge(names)
}

// chooseSplit returns the path of the split to take, or "".
func (d *draft) chooseSplit(paths []string, opts Options) (string, error) {
	if len(paths) == 0 || opts.SplitFile != "" {
		return "", nil
	}
	if err := checkSplitIndex(opts.SplitIndex, len(paths)); err != nil {
		return "", err
	}
	d.splitChosen = true
	if chosen := filepath.Base(paths[opts.SplitIndex]); len(paths) > 1 {
		d.remark("Took the split %q, one of %d; --split-index chooses another.", chosen, len(paths))
	} else {
		d.remark("Took the split %q.", chosen)
	}
	return paths[opts.SplitIndex], nil
}

// readLINQS reads NAME.cites and NAME.content, whose rows are an id, the features and a label.
func readLINQS(f folder, opts Options) (*draft, error) {
	edges, edgesErr := f.one("the edges", "*.cites")
	nodes, nodesErr := f.one("the nodes", "*.content")
	if err := cmp.Or(edgesErr, nodesErr); err != nil {
		return nil, err
	}
	if opts.NodesFile == "" {
		opts.ID, opts.Label = cmp.Or(opts.ID, "1"), cmp.Or(opts.Label, "last")
	}
	return bundle{edges: edges, nodes: nodes}.read(opts)
}

var (
	tableExtensions = []string{"*.csv", "*.tsv", "*.txt", "*.parquet", "*.edges", "*.edgelist"}
	graphExtensions = []string{"*.npz", "*.mtx", "*.gml", "*.graphml", "*.xml"}
)

// readLooseFiles goes by the files' names. That covers Geom-GCN, MUSAE and most people's own folders.
func readLooseFiles(f folder, opts Options) (*draft, error) {
	f = f.without("readme*", "licen[cs]e*")
	b := bundle{splits: f.find("*split*.npz", "*split*.json"), style: tableStyle{labelNames: words("pagetype mltarget")}}
	b.all = f.find(slices.Concat(tableExtensions, graphExtensions, []string{"*.npy", "*.json"})...)
	f = f.without("*split*")
	var errs [4]error
	b.features, errs[0] = f.one("the features", "*.json", "*feat*.np[yz]", "x.npy")
	b.labels, errs[1] = f.one("the labels", "*label*.npy", "*target*.npy", "y.npy")
	f = f.without("*feat*.npz").only(slices.Concat(tableExtensions, graphExtensions)...)

	labelTables := []string{"*target*", "*label*"}
	nodeNames := append([]string{"*node*", "*feat*"}, labelTables...)
	if b.edges, errs[2] = f.one("the edges", "*edge*"); b.edges == "" && errs[2] == nil {
		b.edges, errs[2] = f.without(nodeNames...).one("the edges", "*")
	}
	if b.edges == "" {
		return nil, cmp.Or(errs[2], inFile(f.path, errors.New("the folder holds no edge list, and no data set in a known layout")))
	}
	f = f.only(tableExtensions...).except(b.edges)
	if labels := f.find(labelTables...); b.labels == "" && len(labels) == 1 && len(f.find(nodeNames...)) == 2 {
		b.labels, f = labels[0], f.except(labels[0])
	}
	if opts.NodesFile == "" {
		if b.nodes, errs[3] = f.one("the node table", nodeNames...); b.nodes == "" && errs[3] == nil {
			b.nodes, errs[3] = f.one("the node table", "*")
		}
	}
	if err := cmp.Or(errs[:]...); err != nil {
		return nil, err
	}
	return b.read(opts)
}
