package nettack

import (
	"math"

	"github.com/graphsiege/graphsiege/engine/graph"
)

// A band is the nodes within a narrow range of clean degrees, which can share one bound.
type band struct {
	from, to             int // positions in Tables.order, where the nodes ascend
	minDegree, maxDegree int

	// A node's weight 1/(d+1), once it is joined to the target, lies between these.
	minWeight, maxWeight float64
	// Joining it shrinks its G by κ·B, with κ = √((d+1)/d) − 1. These bound κ and κ·degree.
	maxKappa, maxKappaDegree float64

	aError, bError float64
}

// Below this degree every degree has its own band. Beyond it, bands grow by half.
const exactBands = 12

func kappa(degree int) float64 { return math.Sqrt(float64(degree+2)/float64(degree+1)) - 1 }

// sortIntoBands orders the nodes by band, and returns the bands that have any.
func sortIntoBands(g *graph.Graph) (order []int32, bands []band, bandOfDegree []uint8) {
	var nodesOfDegree []int
	for v := range int32(g.Nodes()) {
		degree := g.Degree(v)
		if degree >= len(nodesOfDegree) {
			nodesOfDegree = append(nodesOfDegree, make([]int, degree+1-len(nodesOfDegree))...)
		}
		nodesOfDegree[degree]++
	}

	bandOfDegree = make([]uint8, len(nodesOfDegree))
	position, reach := 0, -1
	for degree, count := range nodesOfDegree {
		if count == 0 {
			continue
		}
		if degree > reach {
			if reach = degree; degree >= exactBands {
				reach += degree / 2
			}
			bands = append(bands, band{
				from: position, to: position,
				minDegree: degree, maxWeight: 1 / float64(degree+2), maxKappa: kappa(degree),
			})
		}
		b := &bands[len(bands)-1]
		b.maxDegree, b.minWeight, b.maxKappaDegree = degree, 1/float64(degree+2), kappa(degree)*float64(degree)
		bandOfDegree[degree] = uint8(len(bands) - 1)
		position += count
	}

	order = make([]int32, g.Nodes())
	for v := range int32(g.Nodes()) {
		b := &bands[bandOfDegree[g.Degree(v)]]
		order[b.to] = v
		b.to++
	}
	return order, bands, bandOfDegree
}
