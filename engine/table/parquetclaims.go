package table

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/graphsiege/graphsiege/engine/internal/parallel"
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
	pages, err := reservePages(data, file.Metadata())
	if err != nil {
		return nil, err
	}
	errs := make([]error, len(pages))
	parallel.For(len(pages), 1, func(i, _ int) { errs[i] = pages[i].checkSize() })
	if err := cmp.Or(errs...); err != nil {
		return nil, parquetDamage(err)
	}
	return file, nil
}

// reservePages returns every page, if what they claim is within the limit.
func reservePages(data []byte, metadata *format.FileMetaData) (all []page, err error) {
	allowed := unpack.NewBudget(int64(len(data)), unpackRatio)
	for _, group := range metadata.RowGroups {
		for _, column := range group.Columns {
			pages, err := pagesOf(data, &column.MetaData)
			if err != nil {
				return nil, parquetDamage(err)
			}
			const perPage = 64 // columns may all point at the same pages
			size, values := 0, 0
			for _, p := range pages {
				size, values = size+max(p.size, 4*p.values, perPage), values+p.values
			}
			// The library holds each value of the rows in hand, however long their lists, in 32 bytes.
			inHand := values / int(max(group.NumRows/rowsAtOnce, 1))
			if err := allowed.Reserve(max(size, 32*inHand), 1); err != nil {
				return nil, err
			}
			all = append(all, pages...)
		}
	}
	return all, nil
}

func decodeThrift[T struct{} | format.PageHeader](data []byte, value *T) (rest []byte, err error) {
	r := new(thrift.CompactProtocol).NewReaderFromBytes(data)
	if err := thrift.NewDecoder(r).Decode(value); err != nil {
		return nil, err
	}
	return data[r.BytesRead():], nil
}
