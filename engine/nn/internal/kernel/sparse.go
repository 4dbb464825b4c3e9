package kernel

// Entries are some rows of a sparse matrix: row r has Weights[e] in the column Indices[e], for e from
// Starts[r] up to Starts[r+1]. The dense matrices that go with them have a Step of their width.
type Entries struct {
	Starts  []int64
	Indices []int32
	Weights []float32
}

func (s Entries) rows() int { return len(s.Starts) - 1 }

// Gather sets dst to plus + s·src.
func (s Entries) Gather(dst, plus, src Rows) {
	if !hasAVX2 {
		s.gather(dst, plus, src)
		return
	}
	gatherAVX2(dst.Data, plus.Data, src.Data, dst.Step, plus.Step, s.Starts, s.Indices, s.Weights)
}

func (s Entries) gather(dst, plus, src Rows) {
	for r := range s.rows() {
		sum := dst.row(r, dst.Step)
		copy(sum, plus.row(r, dst.Step))
		for e := s.Starts[r]; e < s.Starts[r+1]; e++ {
			addScaled(sum, s.Weights[e], src.row(int(s.Indices[e]), dst.Step))
		}
	}
}

// Scatter adds sᵀ·src to dst, which must hold no −0. Then a row of zeros, as most of a gradient may
// be, changes nothing, and the assembly skips it.
func (s Entries) Scatter(dst, src Rows) {
	if !hasAVX2 {
		s.scatter(dst, src)
		return
	}
	scatterAVX2(src.Data, dst.Data, dst.Step, s.Starts, s.Indices, s.Weights)
}

func (s Entries) scatter(dst, src Rows) {
	for r := range s.rows() {
		for e := s.Starts[r]; e < s.Starts[r+1]; e++ {
			addScaled(dst.row(int(s.Indices[e]), dst.Step), s.Weights[e], src.row(r, dst.Step))
		}
	}
}

// Dots sets each weight to the dot product of its row in byRow with its column's row in byColumn.
func (s Entries) Dots(byRow, byColumn Rows) {
	if !hasAVX2 {
		s.dots(byRow, byColumn)
		return
	}
	dotsAVX2(byRow.Data, byColumn.Data, byRow.Step, s.Starts, s.Indices, s.Weights)
}

func (s Entries) dots(byRow, byColumn Rows) {
	for r := range s.rows() {
		a := byRow.row(r, byRow.Step)
		for e := s.Starts[r]; e < s.Starts[r+1]; e++ {
			var sums lanes
			for k, x := range byColumn.row(int(s.Indices[e]), len(a)) {
				sums[k%Lanes] += float32(a[k] * x)
			}
			s.Weights[e] = sums.total()
		}
	}
}
