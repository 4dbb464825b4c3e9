package table

import (
	"bytes"
	"errors"
	"io"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/snappy"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"
)

// A page is the compressed part of one of Parquet's pages, and what its header claims.
type page struct {
	codec        format.CompressionCodec
	packed       []byte
	size, values int // unpacked
}

func pagesOf(data []byte, column *format.ColumnMetaData) (pages []page, err error) {
	start := column.DataPageOffset
	if column.DictionaryPageOffset != 0 {
		start = column.DictionaryPageOffset
	}
	if start < 0 || start > int64(len(data)) || column.TotalCompressedSize < 0 || column.TotalCompressedSize > int64(len(data))-start {
		return nil, errors.New("a column lies outside the file")
	}
	for rest := data[start:][:column.TotalCompressedSize]; len(rest) > 0; {
		var h format.PageHeader
		if rest, err = decodeThrift(rest, &h); err != nil {
			return nil, err
		}
		second := &h.DataPageHeaderV2.V // whose levels come first, and are not compressed
		levels, end := int(second.RepetitionLevelsByteLength)+int(second.DefinitionLevelsByteLength), int(h.CompressedPageSize)
		if levels < 0 || levels > end || end > len(rest) || h.UncompressedPageSize < 0 {
			return nil, errors.New("a page lies outside its column")
		}
		p := page{codec: column.Codec, packed: rest[levels:end], size: int(h.UncompressedPageSize)}
		p.values = int(max(h.DataPageHeader.V.NumValues, second.NumValues, h.DictionaryPageHeader.V.NumValues, 0))
		if second.IsCompressed.Valid && !second.IsCompressed.V {
			p.codec = format.Uncompressed
		}
		pages, rest = append(pages, p), rest[end:]
	}
	return pages, nil
}

var errPageTooLarge = errors.New("a page unpacks to more than its header says")

// checkSize unpacks the page within its claim. The library would go on to any size and, on damaged
// LZ4, double its buffer for ever.
func (p page) checkSize() (err error) {
	var r io.Reader = bytes.NewReader(p.packed)
	switch p.codec {
	case format.Snappy:
		if size, _ := snappy.DecodedLen(p.packed); size > p.size {
			return errPageTooLarge
		}
		return nil
	case format.Lz4Raw:
		_, err := lz4.UncompressBlock(p.packed, make([]byte, p.size))
		return err
	case format.Brotli:
		r = brotli.NewReader(r)
	case format.Gzip:
		r, err = gzip.NewReader(r)
	case format.Zstd:
		var decoder *zstd.Decoder
		if decoder, err = zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(128<<20)); err == nil {
			defer decoder.Close()
			r = decoder
		}
	default:
		return nil
	}
	if err != nil || len(p.packed) == 0 {
		return nil // what cannot be opened takes no memory, and the library reports it
	}
	size, err := io.Copy(io.Discard, io.LimitReader(r, int64(p.size)+1))
	if size > int64(p.size) {
		return errPageTooLarge
	}
	return err
}
