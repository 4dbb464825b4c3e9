package dataset

import "fmt"

func readEdgeList(in *input, _ Options) (*draft, error) {
	return nil, fmt.Errorf("not a graph in a known format (.npz, .gsg): it begins with %q", head(in.stream(), 16))
}
