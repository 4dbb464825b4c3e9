package dataset

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/ianaindex"
)

var xmlOpening = regexp.MustCompile(`^\s*<(\?xml|!--|!DOCTYPE|(\w+:)?graphml)`)

// A graphMLReader follows the elements of a GraphML file.
type graphMLReader struct {
	*xml.Decoder
	doc    *document
	keys   map[string]string // the name of an attribute, by its key
	graphs int
	// within is "node" or "edge" inside one.
	within string
}

func readGraphML(in *input, opts Options) (*draft, error) {
	r := &graphMLReader{Decoder: xml.NewDecoder(in.text()), doc: newDocument(), keys: map[string]string{}}
	r.CharsetReader = declaredCharset
	for root := true; ; {
		token, err := r.Token()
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

func declaredCharset(name string, r io.Reader) (io.Reader, error) {
	if strings.HasPrefix(strings.ToLower(name), "utf") { // a byte-order mark has been heeded already
		return r, nil
	}
	charset, err := ianaindex.IANA.Encoding(name)
	if charset == nil {
		return nil, cmp.Or(err, errors.New("it is not supported"))
	}
	return charset.NewDecoder().Reader(r), nil
}

func attribute(element xml.StartElement, name string) string {
	for _, a := range element.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

func (r *graphMLReader) readElement(element xml.StartElement) error {
	line, _ := r.InputPos()
	switch name := element.Name.Local; name {
	case "key":
		return r.readKey(element)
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

func (r *graphMLReader) readKey(element xml.StartElement) error {
	var key struct {
		Default *string `xml:"default"`
	}
	if err := r.DecodeElement(&key, &element); err != nil {
		return err
	}
	id := attribute(element, "id")
	name := cmp.Or(attribute(element, "attr.name"), id)
	r.keys[id] = name
	switch domain := attribute(element, "for"); {
	case key.Default == nil:
	case domain == "edge" && weightNames.has(name):
		r.doc.edges.Declare("weight", *key.Default)
	case domain == "node" || domain == "all" || domain == "":
		r.doc.nodes.Declare(name, *key.Default)
	}
	return nil
}

// readData skips data with elements in it, which say how to draw.
func (r *graphMLReader) readData(key string) error {
	var text []byte
	for nested := false; ; {
		token, err := r.Token()
		switch token := token.(type) {
		case xml.CharData:
			text = append(text, token...)
		case xml.StartElement:
			nested, err = true, r.Skip()
		case xml.EndElement:
			switch name := cmp.Or(r.keys[key], key); {
			case !nested && r.within == "node":
				return r.doc.nodes.Set(name, string(text))
			case !nested && r.within == "edge":
				return r.doc.setOnEdge(name, string(text))
			default:
				return nil
			}
		}
		if err != nil {
			return err
		}
	}
}
