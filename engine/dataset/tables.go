package dataset

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/graphsiege/graphsiege/engine/table"
)

// openTable opens a table in Parquet or in text. The file must stay open until that is read.
func openTable(in *input, hints table.Hints) (*table.Table, error) {
	switch opening := head(in.text(), 256); {
	case in.begins("PAR1") && bytes.ContainsFunc(opening, func(c rune) bool { return c < '\t' || c == 0x15 }): // not a gene called PAR1
		data, err := in.bytes()
		if err != nil {
			return nil, err
		}
		return table.OpenParquet(data)
	case in.begins(npyMagic), jsonOpening.Match(opening):
		return nil, errors.New("this is not a table or a graph; an array or JSON goes with --features, --labels or --split")
	default:
		t, err := table.OpenText(in.text(), hints)
		if errors.Is(err, table.ErrNotText) {
			err = fmt.Errorf("this is in no known format, and not UTF-8 text: it begins with %.16q", opening)
		}
		return t, err
	}
}
