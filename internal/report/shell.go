package report

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// ShellCommand returns text that a POSIX shell splits into exactly these arguments.
func ShellCommand(args []string) string {
	words := make([]string, len(args))
	for i, arg := range args {
		words[i] = shellWord(arg)
	}
	return strings.Join(words, " ")
}

func shellWord(arg string) string {
	const harmless = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=@%:,./"
	if arg != "" && strings.Trim(arg, harmless) == "" {
		return arg
	}
	var word strings.Builder
	for arg != "" {
		r, size := utf8.DecodeRuneInString(arg)
		switch {
		case r == '\'':
			word.WriteString(`'\''`)
		case r == '\n', unicode.IsPrint(r) && r != utf8.RuneError: // $(...) would drop a newline
			word.WriteRune(r)
		default: // a page cannot carry this byte, or would hide it
			size = 1
			fmt.Fprintf(&word, `'"$(printf '\%03o')"'`, arg[0])
		}
		arg = arg[size:]
	}
	return "'" + word.String() + "'"
}
