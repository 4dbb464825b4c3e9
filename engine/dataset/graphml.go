package dataset

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
)

var xmlOpening = regexp.MustCompile(`^\s*<(\?xml|!--|!DOCTYPE|(\w+:)?graphml)`)

// A graphMLReader follows the elements of a GraphML file.
type graphMLReader struct {
	*xmlScanner
	doc    *document
	keys   map[string]string // the name of an attribute, by its key
	key    xml.StartElement  // the last
	graphs int
	// within is "node" or "edge" inside one.
	within string
}

func readGraphML(in *input, opts Options) (*draft, error) {
	r := &graphMLReader{xmlScanner: newXMLScanner(in.text()), doc: newDocument(), keys: map[string]string{}}
	for root := true; ; {
		token, err := r.next()
		switch token := token.(type) {
		case xml.StartElement:
			if root && token.Name.Local != "graphml" {
				return nil, fmt.Errorf("this is XML, but not GraphML: its root is %.40q", token.Name.Local)
			}
			root, err = false, r.readElement(token)
		case xml.EndElement:
			if token.Name.Local == r.within {
				r.within = ""
			}
		}
		if errors.Is(err, io.EOF) {
			return r.doc.draft(opts)
		}
		if err != nil {
			return nil, errors.New(strings.Join(strings.Fields(err.Error()), " "))
		}
	}
}

func (r *graphMLReader) readElement(element xml.StartElement) error {
	line, _ := r.decoder.InputPos()
	switch name := element.Name.Local; name {
	case "key":
		id := attribute(element, "id")
		r.key, r.keys[id] = element, cmp.Or(attribute(element, "attr.name"), id)
	case "default":
		return r.readDefault()
	case "graph":
		if r.graphs++; r.graphs > 1 {
			return fmt.Errorf("line %d: a second graph begins; keep one to a file, with none nested in it", line)
		}
		r.doc.directed = attribute(element, "edgedefault") == "directed"
	case "hyperedge":
		return fmt.Errorf("line %d: hyperedges are not read", line)
	case "node":
		r.within = name
		r.doc.nodes.Begin(line)
		return r.doc.nodes.Set(documentID, attribute(element, "id"))
	case "edge":
		r.within = name
		r.doc.edges.Begin(line)
		return cmp.Or(r.doc.edges.Set("source", attribute(element, "source")), r.doc.edges.Set("target", attribute(element, "target")))
	case "data":
		return r.readData(attribute(element, "key"))
	}
	return nil
}

// readDefault reads the value of the last key for the elements that lack it.
func (r *graphMLReader) readDefault() error {
	text, plain, err := r.text()
	switch name, domain := r.keys[attribute(r.key, "id")], attribute(r.key, "for"); {
	case !plain || name == "":
	case domain == "edge" && weightNames.has(name):
		r.doc.edges.Declare("weight", text)
	case domain == "node" || domain == "all" || domain == "":
		r.doc.nodes.Declare(name, text)
	}
	return err
}

// readData skips data with elements in it, which say how to draw.
func (r *graphMLReader) readData(key string) error {
	text, plain, err := r.text()
	switch name := cmp.Or(r.keys[key], key); {
	case err == nil && plain && r.within == "node":
		return r.doc.nodes.Set(name, text)
	case err == nil && plain && r.within == "edge":
		return r.doc.setOnEdge(name, text)
	default:
		return err
	}
}
