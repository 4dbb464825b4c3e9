package table

import (
	"bytes"
	"encoding/binary"
	"errors"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/graphsiege/graphsiege/engine/internal/unpack"
)

// unpackRatio is the memory that each byte of a file may come to. A value counts as 4 bytes or
// more, however well a run of them packs.
const unpackRatio = 256

// OpenParquetFile first compares what a file claims with its size, since the library allocates on trust.
func OpenParquetFile(data []byte) (*parquet.File, error) {
	const trailer = 8 // the footer's length, and the magic again
	if len(data) < 2*trailer || string(data[len(data)-4:]) != "PAR1" {
		return nil, parquetDamage(errors.New("it does not end in PAR1"))
	}
	footer := data[:len(data)-trailer]
	footer = footer[max(0, len(footer)-int(binary.LittleEndian.Uint32(data[len(footer):]))):]
	// Skipping over the footer allocates nothing, and fails if a list is shorter than it claims.
	if _, err := decodeThrift(footer, new(struct{})); err != nil {
		return nil, parquetDamage(err)
	}
	file, err := parquet.OpenFile(bytes.NewReader(data), int64(len(data)), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return nil, parquetDamage(err)
	}
	allowed := unpack.NewBudget(int64(len(data)), unpackRatio)
	for _, group := range file.Metadata().RowGroups {
		for _, column := range group.Columns {
			size, values, err := unpackedBytes(data, &column.MetaData)
			if err != nil {
				return nil, parquetDamage(err)
			}
			// The library holds each value of the rows in hand, however long their lists, in 32 bytes.
			inHand := values / max(group.NumRows/rowsAtOnce, 1)
			if err := allowed.Reserve(int(max(size, 32*inHand)), 1); err != nil {
				return nil, err
			}
		}
	}
	return file, nil
}

// unpackedBytes adds up the claims of a column's pages.
func unpackedBytes(data []byte, column *format.ColumnMetaData) (size, values int64, err error) {
	start := column.DataPageOffset
	if column.DictionaryPageOffset != 0 {
		start = column.DictionaryPageOffset
	}
	if start < 0 || start > int64(len(data)) || column.TotalCompressedSize < 0 || column.TotalCompressedSize > int64(len(data))-start {
		return 0, 0, errors.New("a column lies outside the file")
	}
	for pages := data[start:][:column.TotalCompressedSize]; len(pages) > 0; {
		var page format.PageHeader
		if pages, err = decodeThrift(pages, &page); err != nil {
			return 0, 0, err
		}
		if page.CompressedPageSize < 0 || int(page.CompressedPageSize) > len(pages) {
			return 0, 0, errors.New("a page lies outside its column")
		}
		count := max(page.DataPageHeader.V.NumValues, page.DataPageHeaderV2.V.NumValues, page.DictionaryPageHeader.V.NumValues)
		size, values = size+max(int64(page.UncompressedPageSize), 4*int64(count), 0), values+int64(max(count, 0))
		pages = pages[page.CompressedPageSize:]
	}
	return size, values, nil
}

func decodeThrift[T struct{} | format.PageHeader](data []byte, value *T) (rest []byte, err error) {
	r := new(thrift.CompactProtocol).NewReaderFromBytes(data)
	if err := thrift.NewDecoder(r).Decode(value); err != nil {
		return nil, err
	}
	return data[r.BytesRead():], nil
}
