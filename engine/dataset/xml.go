package dataset

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/ianaindex"
)

// An XML file may have this many elements open, and this many bytes in a tag or a text. The decoder
// has no limits of its own, and takes many times their size in memory.
const maxXMLDepth, maxXMLToken = 100, 4 << 20

// An xmlScanner reads the tokens of XML, within those limits.
type xmlScanner struct {
	decoder *xml.Decoder
	source  *io.LimitedReader
	depth   int
}

func newXMLScanner(r io.Reader) *xmlScanner {
	s := &xmlScanner{source: &io.LimitedReader{R: r}}
	s.decoder = xml.NewDecoder(s.source)
	s.decoder.CharsetReader = declaredCharset
	return s
}

func (s *xmlScanner) next() (xml.Token, error) {
	s.source.N = maxXMLToken
	token, err := s.decoder.Token()
	switch token.(type) {
	case xml.StartElement:
		s.depth++
	case xml.EndElement:
		s.depth--
	}
	if s.source.N == 0 || s.depth > maxXMLDepth {
		line, _ := s.decoder.InputPos()
		return nil, fmt.Errorf("line %d: the limits are %d nested elements, and %d MiB in a tag or a text", line, maxXMLDepth, maxXMLToken>>20)
	}
	return token, err
}

// text reads to the end of the element that has just begun. Plain says that it holds no others.
func (s *xmlScanner) text() (text string, plain bool, err error) {
	var content []byte
	plain = true
	for outside := s.depth - 1; s.depth > outside && err == nil; {
		var token xml.Token
		token, err = s.next()
		if data, isText := token.(xml.CharData); isText && plain {
			content = append(content, data...)
		}
		plain = plain && s.depth <= outside+1
	}
	return string(content), plain, err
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
