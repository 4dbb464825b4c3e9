package model

import (
	"slices"

	"github.com/graphsiege/graphsiege/engine/nn"
)

// A topology moves rows along edges. Each method makes the hop after which so many are left, and
// returns only the rows that those still need.
type topology interface {
	// normalized returns Â·x + plus.
	normalized(t *nn.Tape, x, plus *nn.Var, left int) *nn.Var
	// mean returns the mean of each node's neighbours, + plus.
	mean(t *nn.Tape, x, plus *nn.Var, left int) *nn.Var
	// attended returns the sum over each node and its neighbours, weighted by [nn.Tape.Attend].
	attended(t *nn.Tape, x, scores *nn.Var, left int) *nn.Var
	// own returns the rows as they are.
	own(t *nn.Tape, x *nn.Var, left int) *nn.Var
}

// A network is a model whose matrices can go on a tape.
type network struct {
	*Model
	layers    []layer
	variables []*nn.Var
}

type layer struct {
	*Layer
	weight, root, bias *nn.Var
	attention          []*nn.Var
	left               int // the hops of the layers after it
}

// network wraps each matrix by [nn.Constant] or [nn.Variable].
func (m *Model) network(wrap func(nn.Matrix) *nn.Var) *network {
	n, left := &network{Model: m}, m.hops()
	use := func(matrix nn.Matrix) *nn.Var {
		if matrix.Empty() {
			return nil
		}
		n.variables = append(n.variables, wrap(matrix))
		return n.variables[len(n.variables)-1]
	}
	for i := range m.Layers {
		source := &m.Layers[i]
		left -= source.hops()
		l := layer{Layer: source, weight: use(source.Weight), root: use(source.Root), bias: use(source.Bias), left: left}
		for _, head := range source.Attention {
			l.attention = append(l.attention, use(head))
		}
		n.layers = append(n.layers, l)
	}
	return n
}

func (l *Layer) hops() int {
	if l.Kind == SGC || l.Kind == Linear {
		return l.Hops
	}
	return 1
}

func (m *Model) hops() (sum int) {
	for i := range m.Layers {
		sum += m.Layers[i].hops()
	}
	return sum
}

func (m *Model) has(kind Kind) bool {
	return slices.ContainsFunc(m.Layers, func(l Layer) bool { return l.Kind == kind })
}

func (n *network) logits(t *nn.Tape, edges topology, p projection) *nn.Var {
	return n.finish(t, edges, n.begin(t, edges, p), nil)
}

// begin runs the first layer, and its activation unless it is the last.
func (n *network) begin(t *nn.Tape, edges topology, p projection) *nn.Var {
	l := &n.layers[0]
	plus := l.bias
	if p[1] != nil {
		plus = t.Add(edges.own(t, p[1], l.left), l.bias)
	}
	return n.activate(t, l.gather(t, edges, p[0], plus), 0)
}

// finish runs the other layers. Dropout may be nil.
func (n *network) finish(t *nn.Tape, edges topology, x *nn.Var, dropout func(*nn.Var) *nn.Var) *nn.Var {
	for i := 1; i < len(n.layers); i++ {
		if dropout != nil {
			x = dropout(x)
		}
		x = n.activate(t, n.layers[i].forward(t, edges, x), i)
	}
	return x
}

// forward multiplies after it gathers where it may, since fewer rows are left then.
func (l *layer) forward(t *nn.Tape, edges topology, x *nn.Var) *nn.Var {
	if l.Kind == GAT {
		return l.gather(t, edges, t.Product(x, l.weight, nil), l.bias)
	}
	return l.multiply(t, edges, l.gather(t, edges, x, nil), x)
}

// multiply ends a layer that has gathered x.
func (l *layer) multiply(t *nn.Tape, edges topology, gathered, x *nn.Var) *nn.Var {
	plus := l.bias
	if l.root != nil {
		plus = t.Product(edges.own(t, x, l.left), l.root, l.bias)
	}
	return t.Product(gathered, l.weight, plus)
}

func (l *layer) gather(t *nn.Tape, edges topology, x, plus *nn.Var) *nn.Var {
	switch l.Kind {
	case Linear:
		return t.Add(x, plus)
	case SAGE:
		return edges.mean(t, x, plus, l.left)
	case GAT:
		return t.Add(l.attend(t, edges, x), plus)
	default:
		for more := l.hops() - 1; more > 0; more-- {
			x = edges.normalized(t, x, nil, l.left+more)
		}
		return edges.normalized(t, x, plus, l.left)
	}
}

func (l *layer) attend(t *nn.Tape, edges topology, x *nn.Var) *nn.Var {
	heads := t.Split(x, len(l.attention))
	for i, head := range heads {
		heads[i] = edges.attended(t, head, t.Product(head, l.attention[i], nil), l.left)
	}
	if !l.AverageHeads {
		return t.Join(heads)
	}
	mean := heads[0]
	for i := 1; i < len(heads); i++ {
		share := 1 / float32(i+1)
		mean = t.Mix(1-share, mean, share, heads[i])
	}
	return mean
}

// activate applies the activation to the output of layer i.
func (n *network) activate(t *nn.Tape, x *nn.Var, i int) *nn.Var {
	if i == len(n.layers)-1 {
		return x
	}
	switch n.Activation {
	case ReLU:
		return t.ReLU(x, 0)
	case LeakyReLU:
		return t.ReLU(x, 0.01)
	case ELU:
		return t.ELU(x)
	case Tanh:
		return t.Tanh(x)
	default:
		return x
	}
}
