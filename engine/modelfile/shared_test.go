package modelfile_test

import (
	"testing"

	"github.com/graphsiege/graphsiege/engine/dataset"
	"github.com/graphsiege/graphsiege/engine/modelfile"
	"github.com/graphsiege/graphsiege/internal/sharedtest"
)

func TestTrainedModels(t *testing.T) {
	cora := readGraph(t, sharedtest.Path(t, "data/graphs/cora.npz"))
	for name, want := range map[string]struct{ summary, logits string }{
		"cora_pyg_gcn":        {"gcn 1433-16-7, relu", "cora_pyg_gcn"},
		"cora_pyg_sgc":        {"sgc 1433-7, hops 2", "cora_pyg_sgc"},
		"cora_pyg_sage":       {"sage 1433-16-7, relu", "cora_pyg_sage"},
		"cora_pyg_gat":        {"gat 1433-32-7, elu", "cora_pyg_gat"},
		"cora_deeprobust_gcn": {"gcn 1433-16-7, relu", "cora_pyg_gcn"},
	} {
		t.Run(name, func(t *testing.T) {
			m, err := modelfile.Read(sharedtest.Path(t, "models/"+name+".pt"), modelfile.Options{})
			if err != nil {
				t.Fatal(err)
			}
			if m.String() != want.summary || len(m.Assumed) != 2 {
				t.Errorf("read %q, assuming %q; want %q and two assumptions", m, m.Assumed, want.summary)
			}
			logits, err := dataset.ReadWeights(sharedtest.Path(t, "models/"+want.logits+".logits.npy"))
			if err != nil {
				t.Fatal(err)
			}
			checkLogits(t, m, cora, logits.RawMatrix().Data)
			checkRoundTrip(t, m)
		})
	}
}
