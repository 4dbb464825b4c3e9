package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"gonum.org/v1/gonum/mat"

	"github.com/graphsiege/graphsiege/engine/dataset"
	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/model"
	"github.com/graphsiege/graphsiege/engine/modelfile"
	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/internal/report"
	"github.com/graphsiege/graphsiege/internal/resultfile"
)

// A modelSource holds the flags that name a model and say how to read it.
type modelSource struct {
	argument   string
	options    modelfile.Options
	logitsPath string
}

func addImportFlags(flags *pflag.FlagSet, o *modelfile.Options) {
	flags.Var(word[model.Activation]{&o.Activation, "F"}, "activation", "of an imported model: relu, elu, leaky_relu, tanh or none (default relu, and elu for GAT)")
	flags.Var(positive{&o.Hops}, "hops", "of an imported SGC (default 2)")
	flags.BoolVar(&o.NormalizeFeatures, "normalize-features", false, "an imported model was trained on features that sum to 1 for each node")
}

func (s *modelSource) addFlags(flags *pflag.FlagSet, purpose string) {
	flags.StringVar(&s.argument, "model", "", purpose+": a .safetensors or .pt `FILE`, or an uploaded name")
	addImportFlags(flags, &s.options)
	flags.StringVar(&s.logitsPath, "check-logits", "", "stop unless the model gives the outputs in this .npy `FILE`, of nodes x classes")
}

func (s *modelSource) given() bool { return s.argument != "" }

func (s *modelSource) files() []string { return []string{s.argument, s.logitsPath} }

func (s *modelSource) check(cmd *cobra.Command) error {
	if s.given() {
		return nil
	}
	return refuse(cmd, "without --model", "activation", "hops", "normalize-features", "check-logits")
}

// A loadedModel is a model with the graph that it runs on.
type loadedModel struct {
	model *model.Model
	// graph has the model's order of classes. It may be nil.
	graph *graph.Graph
	notes []string
}

// load reads the model, and checks it against g unless that is nil.
func (s *modelSource) load(ctx context.Context, r *remote, g *graph.Graph, options dataset.Options) (l loadedModel, err error) {
	if l.model, err = s.read(ctx, r); err != nil || g == nil {
		return l, err
	}
	l.graph = g
	if err := l.align(options); err != nil {
		return l, fmt.Errorf("%s: %w", s.argument, err)
	}
	if s.logitsPath != "" {
		err = l.checkLogits(s.logitsPath)
	}
	return l, err
}

func (s *modelSource) read(ctx context.Context, r *remote) (*model.Model, error) {
	if !r.isUploaded(s.argument) {
		return modelfile.Read(s.argument, s.options)
	}
	data, err := r.download(ctx, s.argument)
	if err != nil {
		return nil, err
	}
	return modelfile.Decode(data, s.options)
}

func (l *loadedModel) align(options dataset.Options) (err error) {
	origin := &l.model.Origin
	if len(origin.Classes) > 0 && len(options.Classes) == 0 && !slices.Equal(origin.Classes, l.graph.Classes()) {
		if l.graph, err = l.graph.WithClasses(origin.Classes); err != nil {
			return fmt.Errorf("the graph's classes are not the model's: %w; if a table's last column was taken for labels, give --label-column, or none", err)
		}
	}
	if l.model, err = l.model.Fit(l.graph); err != nil {
		return err
	}
	if options.SplitFile == "" && options.SplitIndex == 0 {
		return nil
	}
	if seen := l.model.TrainedOn(l.graph, l.graph.Split(0).Nodes(graph.Test)); seen > 0 {
		l.notes = append(l.notes, fmt.Sprintf("The model was trained on %d of this split's test nodes, which flatters its accuracy.", seen))
	}
	l.model = l.model.WithoutOrigin()
	return nil
}

func (l *loadedModel) checkLogits(path string) error {
	outputs, err := dataset.ReadWeights(path)
	if err != nil {
		return err
	}
	difference, err := compare(l.model, l.graph, outputs)
	if err == nil {
		l.model.Assumed, l.notes = nil, append(l.notes, fmt.Sprintf("The model gives the outputs in %s, to within %.1g.", path, difference))
		return nil
	}
	if !errors.Is(err, model.ErrDiffers) {
		return fmt.Errorf("%s: %w", path, err)
	}
	for _, variant := range l.model.Variants() {
		if _, other := compare(variant, l.graph, outputs); other == nil {
			return fmt.Errorf("%s: %w; it agrees if read as %v, which these flags do: %s", path, err, variant, importFlags(variant))
		}
	}
	return fmt.Errorf("%s: %w; no other activation, hops or normalisation agrees. Were they computed in eval mode, on this graph made undirected, by a plain chain of layers?", path, err)
}

func importFlags(m *model.Model) string {
	var flags []string
	if len(m.Layers) > 1 {
		flags = append(flags, "--activation="+string(m.Activation))
	}
	if i := slices.IndexFunc(m.Layers, func(l model.Layer) bool { return l.Kind == model.SGC }); i >= 0 {
		flags = append(flags, fmt.Sprint("--hops=", m.Layers[i].Hops))
	}
	return strings.Join(append(flags, fmt.Sprint("--normalize-features=", m.NormalizeFeatures)), " ")
}

func compare(m *model.Model, g *graph.Graph, outputs *mat.Dense) (float64, error) {
	applied, err := m.Apply(g)
	if err != nil {
		return 0, err
	}
	return applied.Compare(outputs)
}

// showModel prints a model's accuracy.
func showModel(out *output, info spec.ModelInfo, notes []string) error {
	report.Notes(out.prose(), notes)
	shown := struct {
		// TestAccuracy is null if the split is unknown, or has no labelled test node.
		TestAccuracy *float64 `json:"test_accuracy"`
		spec.ModelInfo
	}{ModelInfo: info}
	if !info.AllNodes && info.Accuracy.Nodes > 0 {
		shown.TestAccuracy = &info.Accuracy.Correct
	}
	if out.json {
		return resultfile.NewJSONEncoder(out.stdout()).Encode(shown)
	}
	report.Model(out.stdout(), info)
	return nil
}
