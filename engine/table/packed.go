package table

import "slices"

// packedNumbers is a sequence of numbers in which a zero takes one bit, so that a wide table of
// mostly zeros needs little memory.
type packedNumbers struct {
	count   int
	present []uint64
	values  []float32
}

func (p *packedNumbers) reset() { *p = packedNumbers{present: p.present[:0], values: p.values[:0]} }

func (p *packedNumbers) clone() packedNumbers {
	return packedNumbers{count: p.count, present: slices.Clone(p.present), values: slices.Clone(p.values)}
}

func (p *packedNumbers) add(x float32) {
	if p.count&63 == 0 {
		p.present = append(p.present, 0)
	}
	if x != 0 {
		p.present[p.count>>6] |= 1 << (p.count & 63)
		p.values = append(p.values, x)
	}
	p.count++
}

// A numberCursor reads packed numbers from the first.
type numberCursor struct {
	packedNumbers
	at int
}

func (c *numberCursor) next(dst []float32) {
	for i := range dst {
		if dst[i] = 0; c.present[c.at>>6]>>(c.at&63)&1 != 0 {
			dst[i], c.values = c.values[0], c.values[1:]
		}
		c.at++
	}
}
