package table

import (
	"encoding/hex"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
)

// A typedCell is a value of a format that has types.
type typedCell struct {
	kind    cellKind
	integer int64
	number  float64
	text    []byte
}

type cellKind uint8

const (
	textCell cellKind = iota
	integerCell
	numberCell
)

func (c typedCell) String() string {
	switch c.kind {
	case integerCell:
		return strconv.FormatInt(c.integer, 10)
	case numberCell:
		return formatNumber(c.number)
	default:
		return string(c.text)
	}
}

func ofText(text string) typedCell { return typedCell{kind: textCell, text: []byte(text)} }
func ofInteger(n int64) typedCell  { return typedCell{kind: integerCell, integer: n} }
func ofNumber(x float64) typedCell { return typedCell{kind: numberCell, number: x} }

// decoderFor makes text of times, so that they are not taken for features in the billions.
func decoderFor(t parquet.Type) func(parquet.Value) typedCell {
	var logical format.LogicalTypeValue
	if t.LogicalType() != nil {
		logical = t.LogicalType().Value
	}
	switch logical := logical.(type) {
	case *format.DateType:
		const day = 24 * 60 * 60
		return func(v parquet.Value) typedCell {
			return ofText(time.Unix(day*int64(v.Int32()), 0).UTC().Format(time.DateOnly))
		}
	case *format.TimestampType:
		unit := int64(logical.Unit.Value.Duration())
		return func(v parquet.Value) typedCell {
			return ofText(time.Unix(v.Int64()/(1e9/unit), v.Int64()%(1e9/unit)*unit).UTC().Format(time.RFC3339Nano))
		}
	case *format.DecimalType:
		return func(v parquet.Value) typedCell { return decimal(v, logical.Scale) }
	case *format.UUIDType:
		return func(v parquet.Value) typedCell {
			b := v.ByteArray()
			return ofText(fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:]))
		}
	case *format.IntType:
		if !logical.IsSigned && t.Kind() == parquet.Int32 {
			return func(v parquet.Value) typedCell { return ofInteger(int64(v.Uint32())) }
		}
		if !logical.IsSigned {
			return func(v parquet.Value) typedCell { return ofText(strconv.FormatUint(v.Uint64(), 10)) }
		}
	}
	return nil
}

func physical(v parquet.Value) typedCell {
	switch v.Kind() {
	case parquet.Boolean:
		if v.Boolean() {
			return ofText("True")
		}
		return ofText("False")
	case parquet.Int32:
		return ofInteger(int64(v.Int32()))
	case parquet.Int64:
		return ofInteger(v.Int64())
	case parquet.Float:
		return ofNumber(float64(v.Float()))
	case parquet.Double:
		return ofNumber(v.Double())
	case parquet.ByteArray:
		return typedCell{kind: textCell, text: v.ByteArray()}
	default:
		return ofText("0x" + hex.EncodeToString(v.Bytes()))
	}
}

// decimal reads an integer, or big-endian bytes in two's complement, times 10^−scale.
func decimal(v parquet.Value, scale int32) typedCell {
	n := big.NewInt(physical(v).integer)
	if kind := v.Kind(); kind == parquet.ByteArray || kind == parquet.FixedLenByteArray {
		b := v.ByteArray()
		if n.SetBytes(b); len(b) > 0 && b[0] >= 0x80 {
			n.Sub(n, new(big.Int).Lsh(big.NewInt(1), 8*uint(len(b))))
		}
	}
	if scale == 0 {
		return ofText(n.String())
	}
	x, _ := n.Float64()
	return ofNumber(x / math.Pow10(int(scale)))
}
