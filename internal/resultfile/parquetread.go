package resultfile

import (
	"encoding/json"
	"fmt"
	"io"

	"github.com/parquet-go/parquet-go"

	"github.com/graphsiege/graphsiege/engine/table"
)

const parquetMagic = "PAR1"

// readParquet takes each row through JSON, so that a file which pandas has saved again, with other
// types and more nulls, gets the same leniency as text.
func readParquet(source io.Reader, use func(record) error) (err error) {
	defer func() {
		if cause := recover(); cause != nil { // the library trusts the file's schema
			err = fmt.Errorf("the Parquet file is damaged: %v", cause)
		}
	}()
	data, err := io.ReadAll(source)
	if err != nil {
		return err
	}
	file, err := table.OpenParquetFile(data)
	if err != nil {
		return err
	}
	rows := parquet.NewGenericReader[any](file)
	defer rows.Close()
	for number := range file.NumRows() {
		r, err := readParquetRow(rows)
		if err == nil {
			err = use(r)
		}
		if err != nil {
			return fmt.Errorf("row %d: %w", number+1, err)
		}
	}
	return nil
}

func readParquetRow(rows *parquet.GenericReader[any]) (r record, err error) {
	var batch [1]any
	if n, err := rows.Read(batch[:]); n == 0 {
		return r, fmt.Errorf("the Parquet file is damaged: %w", err)
	}
	row, _ := batch[0].(map[string]any)
	text, err := json.Marshal(map[string]any{"target": row["target"], "degree": row["degree"], "flips": row["flips"]})
	if err != nil {
		return r, err
	}
	err = json.Unmarshal(text, &r)
	return r, explainJSON(err)
}
