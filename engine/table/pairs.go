package table

import (
	"encoding/binary"
	"math/bits"
)

// The largest tables are rows of two plain numbers. This file reads those eight bytes at a time,
// and leaves every other row to the scanner.

// readsPairs reports whether the table is two columns, read in order as one group.
func (s *sink) readsPairs() bool {
	return len(s.slots) == 2 && s.slots[0] == slot{0, 0} && s.slots[1] == slot{0, 1}
}

// readPairs takes the rows up to the first that is not two numbers of at most eight digits.
func (s *sink) readPairs(rows *scanner) {
	const longestRow = 8 + 1 + 8 + 2
	data, at, codes, delimiter := rows.data, rows.at, s.work.keys[0], rows.delimiter
	for at+longestRow <= len(data) {
		first, length := leadingNumber(data[at:])
		end := at + length
		if length == 0 || data[end] != delimiter {
			break
		}
		second, length := leadingNumber(data[end+1:])
		if end += 1 + length; data[end] == '\r' {
			end++
		}
		if length == 0 || data[end] != '\n' {
			break
		}
		codes, at = append(codes, first, second), end+1
	}
	if count := len(codes)/2 - s.work.rows; count > 0 {
		s.countRows(rows.line, count)
		s.work.keys[0], rows.at, rows.line = codes, at, rows.line+count
	}
}

// leadingNumber reads the digits among the first eight bytes. The length is 0 if there are none, or
// if a zero pads them.
func leadingNumber(text []byte) (number int32, length int) {
	const eachByte = 0x0101010101010101
	digits := binary.LittleEndian.Uint64(text) ^ '0'*eachByte
	// Adding 118 sets the top bit of a byte from 10 up. A carry spoils only the bytes after such a one.
	length = bits.TrailingZeros64((digits|(digits+118*eachByte))&(0x80*eachByte)) / 8
	if byte(digits) == 0 && length > 1 {
		return 0, 0
	}
	digits <<= 64 - 8*length
	digits = (digits * (10<<8 + 1) >> 8) & 0x00ff00ff00ff00ff
	digits = (digits * (100<<16 + 1) >> 16) & 0x0000ffff0000ffff
	return int32(digits * (10000<<32 + 1) >> 32), length
}
