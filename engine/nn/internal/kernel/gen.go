//go:build ignore

// Gen writes the assembly of package kernel. Their Go twins say what they compute.
package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const vectorBytes = 32

// A strip is so many registers of one size, which hold some columns of a row.
type strip struct{ registers, bytes int }

func (s strip) width() int { return s.registers * s.bytes }

func (s strip) register() reg.VecVirtual {
	if s.bytes > vectorBytes {
		return ZMM()
	}
	return YMM()
}

func main() {
	ConstraintExpr("!purego")
	gather()
	scatter()
	dots()
	multiply("multiply8AVX2", strip{1, 32})
	multiply("multiply16AVX2", strip{2, 32})
	multiply("multiply16AVX512", strip{1, 64})
	rowwise("lowerAVX2", VMAXPS, broadcast, VSUBPS)
	rowwise("normalizeAVX2", VADDPS, func(Mem) reg.VecVirtual { return zeros() }, VDIVPS)
	mix()
	gate()
	drop()
	exp()
	adam()
	Generate()
}

// function writes a kernel around its body.
func function(name, parameters string, body func()) {
	TEXT(name, NOSPLIT, "func("+parameters+")")
	Pragma("noescape")
	body()
	VZEROUPPER()
	RET()
}

func base(name string) reg.Register   { return Load(Param(name).Base(), GP64()) }
func length(name string) reg.Register { return Load(Param(name).Len(), GP64()) }

// bytes loads a count of float32, as a count of bytes.
func bytes(name string) reg.Register {
	count := Load(Param(name), GP64())
	SHLQ(U8(2), count)
	return count
}

func copyOf(x Op) reg.Register {
	r := GP64()
	MOVQ(x, r)
	return r
}

var labels int

// while repeats the body as long as a is less than b.
func while(a, b Op, body func()) {
	labels++
	top, end := fmt.Sprint("loop", labels), fmt.Sprint("end", labels)
	CMPQ(a, b)
	JGE(LabelRef(end))
	Label(top)
	body()
	CMPQ(a, b)
	JL(LabelRef(top))
	Label(end)
}

// times repeats the body as often as a parameter says.
func times(name string, body func()) {
	left := Load(Param(name), GP64())
	NEGQ(left)
	while(left, U8(0), func() {
		body()
		INCQ(left)
	})
}

// apply returns a new register with a op b.
func apply(op func(...Op), a reg.Register, b Op) reg.VecVirtual {
	result := strip{bytes: int(a.Size())}.register()
	op(b, a, result)
	return result
}

func load(m Mem) reg.VecVirtual {
	x := YMM()
	VMOVUPS(m, x)
	return x
}

func (s strip) load(at Mem) []reg.VecVirtual {
	xs := make([]reg.VecVirtual, s.registers)
	for j := range xs {
		xs[j] = s.register()
		VMOVUPS(at.Offset(s.bytes*j), xs[j])
	}
	return xs
}

func (s strip) store(xs []reg.VecVirtual, at Mem) {
	for j, x := range xs {
		VMOVUPS(x, at.Offset(s.bytes*j))
	}
}

func (s strip) broadcast(m Mem) reg.VecVirtual {
	x := s.register()
	VBROADCASTSS(m, x)
	return x
}

var broadcast = strip{1, vectorBytes}.broadcast

func zeros() reg.VecVirtual {
	x := YMM()
	VXORPS(x, x, x)
	return x
}

// across calls the body with the offset of each vector in a row. Both count bytes.
func across(width reg.Register, body func(offset reg.Register)) {
	k := GP64()
	XORQ(k, k)
	while(k, width, func() {
		body(k)
		ADDQ(U8(vectorBytes), k)
	})
}

// fold leaves the sum or the maximum of x's lanes in every lane.
func fold(op func(...Op), x reg.VecVirtual) reg.VecVirtual {
	other := YMM()
	VPERM2F128(U8(1), x, x, other)
	op(other, x, x)
	for _, swap := range []U8{0b01001110, 0b10110001} {
		VPERMILPS(swap, x, other)
		op(other, x, x)
	}
	return x
}

// A walk passes over the entries of a sparse matrix.
type walk struct{ width, indices, weights reg.Register }

const walkParameters = "starts []int64, indices []int32, weights []float32"

func newWalk() walk {
	return walk{width: bytes("width"), indices: base("indices"), weights: base("weights")}
}

// strips calls the body for strips that cover the width, widest first. The offset is in bytes.
func (w walk) strips(body func(offset reg.Register, s strip)) {
	offset := GP64()
	XORQ(offset, offset)
	for _, registers := range []int{8, 5, 4, 2, 1} {
		s := strip{registers, vectorBytes}
		limit := copyOf(w.width)
		SUBQ(U32(s.width()-1), limit)
		while(offset, limit, func() {
			body(offset, s)
			ADDQ(U32(s.width()), offset)
		})
	}
}

func baseFrom(name string, offset reg.Register) reg.Register {
	at := base(name)
	ADDQ(offset, at)
	return at
}

// A row is where a walk stands.
type row struct {
	walk
	own         Mem // its row of byRow
	byColumn, e reg.Register
	end         Mem // of its entries
}

func (w walk) rows(offset reg.Register, body func(row)) {
	own, byColumn, start, last := baseFrom("byRow", offset), baseFrom("byColumn", offset), base("starts"), length("starts")
	LEAQ(Mem{Base: start, Index: last, Scale: 8, Disp: -8}, last)
	e := copyOf(Mem{Base: start})
	while(start, last, func() {
		ADDQ(U8(8), start)
		body(row{walk: w, own: Mem{Base: own}, byColumn: byColumn, e: e, end: Mem{Base: start}})
		ADDQ(w.width, own)
	})
}

// entries calls the body with each entry's weight, and its column's row of byColumn.
func (r row) entries(body func(weight, other Mem)) {
	while(r.e, r.end, func() {
		other := GP64()
		MOVLQSX(Mem{Base: r.indices, Index: r.e, Scale: 4}, other)
		IMULQ(r.width, other)
		ADDQ(r.byColumn, other)
		body(Mem{Base: r.weights, Index: r.e, Scale: 4}, Mem{Base: other})
		INCQ(r.e)
	})
}

// skipIfZero passes over the entries if the vectors are all zero, of either sign.
func (r row) skipIfZero(xs []reg.VecVirtual) {
	bits := xs[0]
	for _, x := range xs[1:] {
		bits = apply(VORPS, bits, x)
	}
	bits = apply(VPSLLD, bits, U8(1))
	VPTEST(bits, bits)
	CMOVQEQ(r.end, r.e)
}

func gather() {
	function("gatherAVX2", "byRow, plus, byColumn []float32, width, plusStep int, "+walkParameters, func() {
		w := newWalk()
		w.strips(func(offset reg.Register, s strip) {
			plus := baseFrom("plus", offset)
			w.rows(offset, func(r row) {
				sums := s.load(Mem{Base: plus})
				ADDQ(bytes("plusStep"), plus)
				r.entries(func(weight, other Mem) {
					scale := s.broadcast(weight)
					for j, sum := range sums {
						VADDPS(apply(VMULPS, scale, other.Offset(s.bytes*j)), sum, sum)
					}
				})
				s.store(sums, r.own)
			})
		})
	})
}

func scatter() {
	function("scatterAVX2", "byRow, byColumn []float32, width int, "+walkParameters, func() {
		w := newWalk()
		w.strips(func(offset reg.Register, s strip) {
			w.rows(offset, func(r row) {
				own := s.load(r.own)
				r.skipIfZero(own)
				r.entries(func(weight, other Mem) {
					scale := s.broadcast(weight)
					for j, x := range own {
						at := other.Offset(s.bytes * j)
						VMOVUPS(apply(VADDPS, apply(VMULPS, scale, x), at), at)
					}
				})
			})
		})
	})
}

func dots() {
	function("dotsAVX2", "byRow, byColumn []float32, width int, "+walkParameters, func() {
		w, zero := newWalk(), GP64()
		XORQ(zero, zero)
		w.rows(zero, func(r row) {
			r.entries(func(weight, other Mem) {
				sum := zeros()
				across(w.width, func(k reg.Register) {
					VADDPS(apply(VMULPS, load(r.own.Idx(k, 1)), other.Idx(k, 1)), sum, sum)
				})
				VMOVSS(fold(VADDPS, sum).AsX(), weight)
			})
		})
	})
}

// multiply keeps a tile of four rows by a strip in registers.
func multiply(name string, s strip) {
	const parameters = "dst, plus, a, b, next []float32, dstStep, plusStep, rowStep, innerStep, bStep, inner, tiles int"
	function(name, parameters, func() {
		dst, plus, tile, next := base("dst"), base("plus"), base("a"), base("next")
		rowStep, innerStep, bStep, threeRows := bytes("rowStep"), bytes("innerStep"), bytes("bStep"), GP64()
		LEAQ(Mem{Base: rowStep, Index: rowStep, Scale: 2}, threeRows)
		times("tiles", func() {
			var sums [4][]reg.VecVirtual
			for i := range sums {
				sums[i] = s.load(Mem{Base: plus})
				ADDQ(bytes("plusStep"), plus)
			}
			a, b := Mem{Base: copyOf(tile)}, base("b")
			times("inner", func() {
				row := s.load(Mem{Base: b})
				for i, entry := range []Mem{a, a.Idx(rowStep, 1), a.Idx(rowStep, 2), a.Idx(threeRows, 1)} {
					scale := s.broadcast(entry)
					for j, sum := range sums[i] {
						VADDPS(apply(VMULPS, scale, row[j]), sum, sum)
					}
				}
				PREFETCHT0(Mem{Base: next})
				ADDQ(U8(4*len(sums)), next) // as fast as a is read
				ADDQ(innerStep, a.Base)
				ADDQ(bStep, b)
			})
			for _, row := range sums {
				s.store(row, Mem{Base: dst})
				ADDQ(bytes("dstStep"), dst)
			}
			LEAQ(Mem{Base: tile, Index: rowStep, Scale: 4}, tile)
		})
	})
}

// rowwise folds each row, but for its padding, and remakes each entry from itself and the fold.
func rowwise(name string, op func(...Op), neutral func(row Mem) reg.VecVirtual, remake func(...Op)) {
	function(name, "dst, x []float32, unpadded []int32, width, rows int", func() {
		dst, x, unpadded, width := Mem{Base: base("dst")}, Mem{Base: base("x")}, Mem{Base: base("unpadded")}, bytes("width")
		times("rows", func() {
			blank, folded := neutral(x), neutral(x)
			across(width, func(k reg.Register) {
				entries := YMM()
				VBLENDVPS(load(unpadded.Idx(k, 1)), x.Idx(k, 1), blank, entries)
				op(entries, folded, folded)
			})
			fold(op, folded)
			across(width, func(k reg.Register) {
				VMOVUPS(apply(VANDPS, apply(remake, load(x.Idx(k, 1)), folded), unpadded.Idx(k, 1)), dst.Idx(k, 1))
			})
			ADDQ(width, dst.Base)
			ADDQ(width, x.Base)
		})
	})
}

// entrywise stores in dst what the body returns, given the same place in each named slice.
func entrywise(body func(at []Mem, constant func(int) reg.VecVirtual) reg.VecVirtual, names ...string) {
	i, dst, count, constants := GP64(), base("dst"), length("dst"), base("constants")
	XORQ(i, i)
	at := make([]Mem, len(names))
	for j, name := range names {
		at[j] = Mem{Base: base(name), Index: i, Scale: 4}
	}
	while(i, count, func() {
		result := body(at, func(c int) reg.VecVirtual { return broadcast(Mem{Base: constants, Disp: 4 * c}) })
		VMOVUPS(result, Mem{Base: dst, Index: i, Scale: 4})
		ADDQ(U8(8), i)
	})
}

func mixed(alpha reg.Register, a Op, beta reg.Register, b Op) reg.VecVirtual {
	return apply(VADDPS, apply(VMULPS, alpha, a), apply(VMULPS, beta, b))
}

func mix() {
	function("mixAVX2", "dst, a, b, constants []float32", func() {
		entrywise(func(at []Mem, c func(int) reg.VecVirtual) reg.VecVirtual { return mixed(c(0), at[0], c(1), at[1]) }, "a", "b")
	})
}

func gate() {
	function("gateAVX2", "dst, a, b, constants []float32", func() {
		entrywise(func(at []Mem, c func(int) reg.VecVirtual) reg.VecVirtual {
			const below = U8(0x11)
			x, open := load(at[0]), YMM()
			VCMPPS(below, at[1], c(0), open)
			VBLENDVPS(open, x, apply(VMULPS, c(1), x), x)
			return x
		}, "a", "b")
	})
}

func drop() {
	function("dropAVX2", "dst, x []float32, constants []uint32", func() {
		positions := load(Mem{Base: base("constants")})
		entrywise(func(at []Mem, c func(int) reg.VecVirtual) reg.VecVirtual {
			hash := positions
			for round, shift := range []U8{16, 15} {
				hash = apply(VPMULLD, apply(VXORPS, hash, apply(VPSRLD, hash, shift)), c(9+round))
			}
			VPADDD(c(8), positions, positions)
			return apply(VANDPS, apply(VPCMPGTD, hash, c(11)), apply(VMULPS, c(12), at[0]))
		}, "x")
	})
}

func exp() {
	function("expAVX2", "dst, x, constants []float32", func() {
		entrywise(func(at []Mem, c func(int) reg.VecVirtual) reg.VecVirtual {
			r := apply(VMINPS, c(1), apply(VMAXPS, c(0), at[0]))
			shifted := apply(VADDPS, apply(VMULPS, r, c(2)), c(3))
			n := apply(VSUBPS, shifted, c(3))
			r = apply(VSUBPS, apply(VSUBPS, r, apply(VMULPS, n, c(4))), apply(VMULPS, n, c(5)))
			series := c(6)
			for term := 7; term < 14; term++ {
				series = apply(VADDPS, apply(VMULPS, series, r), c(term))
			}
			return apply(VPADDD, series, apply(VPSLLD, shifted, U8(23)))
		}, "x")
	})
}

func adam() {
	function("adamAVX2", "dst, gradient, mean, square, constants []float32", func() {
		entrywise(func(at []Mem, c func(int) reg.VecVirtual) reg.VecVirtual {
			w := load(at[0])
			g := apply(VADDPS, apply(VMULPS, c(0), w), at[1])
			mean, square, root := mixed(c(1), at[2], c(2), g), mixed(c(3), at[3], c(4), apply(VMULPS, g, g)), YMM()
			VMOVUPS(mean, at[2])
			VMOVUPS(square, at[3])
			VSQRTPS(square, root)
			return apply(VSUBPS, w, apply(VDIVPS, apply(VMULPS, c(5), mean), apply(VADDPS, root, c(6))))
		}, "dst", "gradient", "mean", "square")
	})
}
