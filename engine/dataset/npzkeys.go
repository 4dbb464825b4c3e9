package dataset

import (
	"slices"

	"github.com/graphsiege/graphsiege/engine/dataset/internal/numpy"
	"github.com/graphsiege/graphsiege/engine/graph"
)

// keys lists the names that one thing goes by in an archive. The first that is there is read.
type keys []string

// The keys of every layout. A matrix may be in any form that [numpy.Archive.Matrix] opens: adj
// also stands for adj_data, adj_indices and so on, and "" for what scipy.sparse.save_npz writes.
var (
	adjacencyKeys   = keys{"adj", "adj_matrix", "adjacency", "adj_data", ""}
	edgeListKeys    = keys{edgeIndexKey, "edges"}
	edgeWeightKeys  = keys{"edge_weight", "edge_weights"}
	featureKeys     = keys{"attr", denseFeaturesKey, "node_attr", "node_features", "x", "features", "attr_data"}
	labelKeys       = keys{"labels", "node_label", "node_labels", "y"}
	featureNameKeys = keys{featureNamesKey, "attr_names"}
	// The first of each role is DeepRobust's, and the second PyG's.
	roleKeys = [...]keys{
		graph.Train:      {"idx_train", "train_mask", "train_masks", "train_idx"},
		graph.Validation: {"idx_val", "val_mask", "val_masks", "val_idx", "valid_idx"},
		graph.Test:       {"idx_test", "test_mask", "test_masks", "test_idx"},
	}
)

const (
	edgeIndexKey       = "edge_index"
	nodeCountKey       = "num_nodes"
	denseFeaturesKey   = "attr_matrix"
	nodeIDsKey         = "node_ids"
	nodeNamesKey       = "node_names"
	classNamesKey      = "class_names"
	featureNamesKey    = "feature_names"
	attributeKeyPrefix = "attribute_"
	// sparseMarkKey says that features which store every entry were sparse in the graph.
	sparseMarkKey = "sparse_features"
)

func (k keys) array(z *numpy.Archive) (key string, found bool)  { return k.first(z.Holds) }
func (k keys) matrix(z *numpy.Archive) (key string, found bool) { return k.first(z.HasMatrix) }

func (k keys) first(has func(string) bool) (key string, found bool) {
	if i := slices.IndexFunc(k, has); i >= 0 {
		return k[i], true
	}
	return "", false
}
