package resultfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/graphsiege/graphsiege/engine/sheet"
	"github.com/graphsiege/graphsiege/engine/table"
)

// spreadsheetCell is the most characters that Excel keeps.
const spreadsheetCell = 32767

var csvColumns = []string{"target", "degree", "flips"}

func readCSV(text io.Reader, use func(record) error) error {
	t, err := table.OpenText(text, table.Hints{IsName: func(cell string) bool { return slices.Contains(csvColumns, strings.ToLower(cell)) }})
	if err != nil {
		return err
	}
	var request table.Request
	for _, name := range csvColumns {
		column := slices.IndexFunc(t.Columns, func(c table.Column) bool { return strings.EqualFold(c.Name, name) })
		if column < 0 {
			return errors.New("not results of an attack: it is not JSON Lines or Parquet, nor CSV with the columns target, degree and flips")
		}
		request.Keys = append(request.Keys, []int{column})
	}
	data, err := t.Read(request)
	if err != nil {
		return err
	}
	for row := range data.Rows {
		r, err := csvRecord(data.Keys[0].Text(row), data.Keys[1].Text(row), data.Keys[2].Text(row))
		if err == nil {
			err = use(r)
		}
		if err != nil {
			return data.Errorf(row, "%w", err)
		}
	}
	return nil
}

func csvRecord(target, degree, flips string) (record, error) {
	r := record{Target: scalar(sheet.Unescape(target)), Degree: scalar(degree)}
	if err := json.Unmarshal([]byte(flips), &r.Flips); err != nil {
		if len(flips) >= spreadsheetCell {
			err = fmt.Errorf("a spreadsheet cuts cells at %d characters", spreadsheetCell)
		}
		return r, fmt.Errorf("the flips %.30q are not a whole JSON list: %w", flips, explainJSON(err))
	}
	return r, nil
}
