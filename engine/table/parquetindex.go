package table

import (
	"encoding/json"

	"github.com/parquet-go/parquet-go"
)

// A rangeIndex is an index of evenly spaced numbers. pandas keeps it out of the columns, and
// describes it in the file's metadata.
type rangeIndex struct {
	Kind        string
	Name        string
	Start, Step int64
}

func (x *rangeIndex) at(row int) int64 { return x.Start + int64(row)*x.Step }

// findRangeIndex returns nil if there is none, or if it only counts the rows.
func findRangeIndex(file *parquet.File) *rangeIndex {
	var metadata struct {
		Indexes []rangeIndex `json:"index_columns"`
	}
	text, _ := file.Lookup("pandas")
	_ = json.Unmarshal([]byte(text), &metadata) // any other kind of index is a column, listed by its name
	if len(metadata.Indexes) != 1 || metadata.Indexes[0].Kind != "range" || metadata.Indexes[0] == (rangeIndex{Kind: "range", Step: 1}) {
		return nil
	}
	return &metadata.Indexes[0]
}
