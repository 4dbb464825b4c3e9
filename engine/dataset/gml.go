package dataset

import (
	"errors"
	"fmt"
	"html"
	"io"
	"regexp"
	"strings"
)

// A GML file is keys with values, one of which is the list "graph".
var gmlOpening = regexp.MustCompile(`(?i)^(\s*(#.*\n|\w+\s+("[^"]*"|[-+.\d]+)))*\s*graph\s*\[`)

// readGML reads the Graph Modelling Language of Himsolt, as Newman's data sets and NetworkX use it.
func readGML(in *input, opts Options) (*draft, error) {
	text := new(strings.Builder)
	if _, err := io.Copy(text, in.text()); err != nil {
		return nil, err
	}
	p := &gmlParser{text: text.String(), line: 1, doc: newDocument()}
	graphs := 0
	err := p.readList(false, func(key, value string) error {
		if value != gmlList {
			return nil
		}
		if !strings.EqualFold(key, "graph") {
			return p.skipList()
		}
		if graphs++; graphs > 1 {
			return p.errorf("a second graph begins; keep one to a file")
		}
		return p.readList(true, p.readGraphEntry)
	})
	if err != nil {
		return nil, err
	}
	return p.doc.draft(opts)
}

type gmlParser struct {
	text string // that is left
	line int
	doc  *document
}

// gmlList is the value of a key whose list is about to be read.
const gmlList = "["

func (p *gmlParser) errorf(format string, args ...any) error {
	return fmt.Errorf("line %d: %s", p.line, fmt.Sprintf(format, args...))
}

func (p *gmlParser) advance(bytes int) (passed string) {
	passed, p.text = p.text[:bytes], p.text[bytes:]
	p.line += strings.Count(passed, "\n")
	return passed
}

// token returns a bracket, a word, or a string with its quotes. At the end it returns nothing.
func (p *gmlParser) token() (string, error) {
	for {
		blank := 0
		for blank < len(p.text) && p.text[blank] <= ' ' {
			blank++
		}
		if p.advance(blank); p.text == "" {
			return "", nil
		}
		switch p.text[0] {
		case '#':
			comment, _, _ := strings.Cut(p.text, "\n")
			p.advance(len(comment))
		case '[', ']':
			return p.advance(1), nil
		case '"':
			if end := strings.IndexByte(p.text[1:], '"'); end >= 0 {
				return p.advance(end + 2), nil
			}
			return "", p.errorf("a quote is never closed")
		default:
			end := 1
			for end < len(p.text) && p.text[end] > ' ' && p.text[end] != '[' && p.text[end] != ']' {
				end++
			}
			return p.advance(end), nil
		}
	}
}

var errGMLTruncated = errors.New("the file ends inside a list, so it is truncated")

// readList calls visit on each key and value. Visit must read or skip a value that is a list.
func (p *gmlParser) readList(bracketed bool, visit func(key, value string) error) error {
	for {
		key, err := p.token()
		switch {
		case err != nil:
			return err
		case key == "" && bracketed:
			return errGMLTruncated
		case key == "" || key == "]" && bracketed:
			return nil
		case key[0]|0x20-'a' >= 26 && key[0] != '_':
			return p.errorf("%.40q stands where a key should", key)
		}
		value, err := p.token()
		switch {
		case err != nil:
			return err
		case value == "" || value == "]":
			return p.errorf("%.40q has no value", key)
		}
		if err := visit(key, value); err != nil {
			return err
		}
	}
}

func (p *gmlParser) skipList() error {
	for depth := 1; depth > 0; {
		switch token, err := p.token(); {
		case err != nil:
			return err
		case token == "":
			return errGMLTruncated
		case token == "[":
			depth++
		case token == "]":
			depth--
		}
	}
	return nil
}

func (p *gmlParser) readGraphEntry(key, value string) error {
	switch key = strings.ToLower(key); {
	case value != gmlList:
		p.doc.directed = p.doc.directed || key == "directed" && value == "1"
		return nil
	case key == "node":
		p.doc.nodes.Begin(p.line)
		return p.readAttributes(func(name, text string) error {
			if strings.EqualFold(name, "id") {
				name = documentID
			}
			return p.doc.nodes.Set(name, text)
		})
	case key == "edge":
		p.doc.edges.Begin(p.line)
		return p.readAttributes(func(name, text string) error {
			if end := strings.ToLower(name); end == "source" || end == "target" {
				return p.doc.edges.Set(end, text)
			}
			return p.doc.setOnEdge(name, text)
		})
	default:
		return p.skipList()
	}
}

// readAttributes skips nested lists, which say how to draw. A key that comes several times in a row
// is how NetworkX writes a list.
func (p *gmlParser) readAttributes(set func(name, text string) error) error {
	var name string
	var values []string
	flush := func() error {
		switch len(values) {
		case 0:
			return nil
		case 1:
			return set(name, values[0])
		default:
			return set(name, "["+strings.Join(values, ", ")+"]")
		}
	}
	err := p.readList(true, func(key, value string) error {
		if value == gmlList {
			return p.skipList()
		}
		if key != name || key == "id" || key == "source" || key == "target" {
			if err := flush(); err != nil {
				return err
			}
			name, values = key, values[:0]
		}
		if value[0] == '"' {
			value = html.UnescapeString(value[1 : len(value)-1])
		}
		values = append(values, value)
		return nil
	})
	if err != nil {
		return err
	}
	return flush()
}
