// Package kernel holds the inner loops of package nn, each as AVX2 assembly with a twin in Go. The
// dense product also has AVX-512; the sparse ones wait for memory, and gain nothing by it.
//
// Twins give the same bits: they add in the same order and never fuse a multiplication with an
// addition. The Go twins run on other processors, under the build tag purego, and with
// GODEBUG=cpu.avx2=off. The assembly checks no bounds.
package kernel

//go:generate go run -modfile=../../../../tools/gen.mod gen.go -pkg kernel -out kernels_amd64.s -stubs kernels_amd64.go

// Lanes is the multiple of which every width and length must be.
const Lanes = 8

// Rows is a matrix whose row i starts at Data[i*Step]. With a Step of zero, every row is the first.
type Rows struct {
	Data []float32
	Step int
}

// From returns the rows from i on.
func (r Rows) From(i int) Rows { return Rows{Data: r.Data[i*r.Step:], Step: r.Step} }

func (r Rows) row(i, width int) []float32 { return r.Data[i*r.Step:][:width] }

func (r Rows) fromColumn(j int) Rows { return Rows{Data: r.Data[j:], Step: r.Step} }

func addScaled(dst []float32, scale float32, row []float32) {
	for k, x := range row[:len(dst)] {
		dst[k] += float32(scale * x)
	}
}

// lanes holds a sum for each lane of a vector.
type lanes [Lanes]float32

// total adds in the order of the assembly.
func (l *lanes) total() float32 {
	return ((l[0] + l[4]) + (l[2] + l[6])) + ((l[1] + l[5]) + (l[3] + l[7]))
}
