package dataset

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/spec"
)

var jsonOpening = regexp.MustCompile(`^\s*(\{\s*["}]|\[\s*[\[{])`)

// featureLists holds, for some nodes, the features that are 1.
type featureLists struct {
	ids   []string
	lists [][]int32
}

// addFeatureLists reads JSON such as {"alice": [0, 7]}.
func (d *draft) addFeatureLists(path string) error {
	f, err := readFile(path, func(in *input) (featureLists, error) { return decodeFeatureLists(in.text()) })
	if err != nil {
		return err
	}
	if d.listed != nil { // a node with features and no edge is a node too
		if err := d.checkAlone(); err != nil {
			return inFile(d.name, err)
		}
		ids, find := slices.Clone(d.IDs), finder(d.Nodes, d.IDs)
		for _, id := range f.ids {
			if _, found := find(id); !found {
				ids = append(ids, id)
			}
		}
		slices.SortFunc(ids, graph.CompareIDs)
		ids = slices.Compact(ids)
		if err := d.adoptNodes(len(ids), ids, "which no file lists"); err != nil {
			return inFile(d.name, err)
		}
	}

	rows, find := make([][]int32, d.Nodes), finder(d.Nodes, d.IDs)
	for i, id := range f.ids {
		switch v, found := find(id); {
		case !found:
			return inFile(path, fmt.Errorf("node %.40q is not in the graph", id))
		case rows[v] != nil:
			return inFile(path, fmt.Errorf("node %.40q is listed twice", id))
		default:
			rows[v] = f.lists[i]
		}
	}
	if unlisted := d.Nodes - len(f.ids); unlisted > 0 {
		d.remark("No features are listed for %s.", plural(unlisted, "node"))
	}
	d.Features = binaryRows(rows)
	return nil
}

func binaryRows(rows [][]int32) graph.Features {
	f := graph.Features{Starts: make([]int64, 1, len(rows)+1)}
	for _, row := range rows {
		slices.Sort(row)
		f.Indices = append(f.Indices, slices.Compact(row)...)
		f.Starts = append(f.Starts, int64(len(f.Indices)))
	}
	if len(f.Indices) == 0 {
		return graph.Features{}
	}
	f.Columns = int(slices.Max(f.Indices)) + 1
	return f
}

// decodeFeatureLists goes token by token, since a map would hide a node that is listed twice.
func decodeFeatureLists(r io.Reader) (f featureLists, err error) {
	const layout = `features in JSON are an object that lists the feature ids of each node, such as {"7": [0, 12]}`
	decoder := json.NewDecoder(r)
	fail := func(cause error) (featureLists, error) {
		return f, fmt.Errorf("near byte %d: %w; %s", decoder.InputOffset(), cause, layout)
	}
	if opening, _ := decoder.Token(); opening != json.Delim('{') {
		return f, errors.New(layout)
	}
	listed := map[string]bool{}
	for decoder.More() {
		key, err := decoder.Token()
		if err != nil {
			return fail(err)
		}
		id := fmt.Sprint(key)
		if listed[id] {
			return f, fmt.Errorf("node %.40q is listed twice", id)
		}
		listed[id] = true
		var list []featureID
		if err := decoder.Decode(&list); err != nil {
			return fail(fmt.Errorf("node %.40q: %w", id, err))
		}
		row := make([]int32, len(list))
		for i, feature := range list {
			row[i] = int32(feature)
		}
		f.ids, f.lists = append(f.ids, id), append(f.lists, row)
	}
	if _, err := decoder.Token(); err != nil {
		return fail(errors.New("the object is never closed"))
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return fail(errors.New("text follows the object"))
	}
	return f, nil
}

// A featureID is a whole number in any spelling, but not null, which would pass for 0.
type featureID int32

func (f *featureID) UnmarshalJSON(text []byte) error {
	id, err := parseFeatureID(strings.Trim(string(text), `"`))
	*f = featureID(id)
	return err
}

var findFeature = finder(spec.MaxFeatures, nil)

func parseFeatureID(text string) (int32, error) {
	id, found := findFeature(text)
	if !found {
		return 0, fmt.Errorf("%.40s is not a feature's id, a whole number from 0 to %d", text, spec.MaxFeatures-1)
	}
	return id, nil
}
