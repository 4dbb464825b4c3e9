package table

// IsMissing reports whether a cell is one of the usual ways to say that there is no value.
func IsMissing(cell string) bool {
	switch cell {
	case "", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", "None", "?", `\N`:
		return true
	default:
		return false
	}
}
