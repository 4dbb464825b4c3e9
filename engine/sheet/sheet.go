// Package sheet writes users' text into CSV so that a spreadsheet does not run it as a formula.
package sheet

import "strings"

// AppendText appends text as a quoted cell. Text that could be taken for a formula gains an
// apostrophe in front.
func AppendText(dst []byte, text string) []byte {
	if text == "" {
		return dst
	}
	dst = append(dst, '"')
	if needsEscape(text) {
		dst = append(dst, '\'')
	}
	return append(append(dst, strings.ReplaceAll(text, `"`, `""`)...), '"')
}

// Unescape returns the text that [AppendText] was given for a cell, whose quotes are gone.
func Unescape(cell string) string {
	if text, escaped := strings.CutPrefix(cell, "'"); escaped && needsEscape(text) {
		return text
	}
	return cell
}

// needsEscape looks past apostrophes, so that text which merely looks escaped comes back whole.
func needsEscape(text string) bool {
	text = strings.TrimLeft(text, "' ")
	digits, negative := strings.CutPrefix(text, "-")
	if negative && strings.Trim(digits, "0123456789.") == "" && digits != "" {
		return false // such as the class −1
	}
	return text != "" && strings.IndexByte("=+-@\t\r\n", text[0]) >= 0
}
