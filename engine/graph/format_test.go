package graph_test

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"os"
	"testing"
	"testing/iotest"

	"pgregory.net/rapid"

	"github.com/graphsiege/graphsiege/engine/graph"
)

// Offsets in a file of version 1.
const (
	versionAt  = 8
	checksumAt = 12
	columnsAt  = 16
	sizesAt    = 24
	startsAt   = 120
)

// version1 returns a file that uses every section. Users have such files: never write it anew.
func version1(tb testing.TB) []byte {
	tb.Helper()
	data, err := os.ReadFile("testdata/version1.gsg")
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

// resealed returns a copy with the right checksum, so that the checks behind that are reached.
func resealed(data []byte) []byte {
	data = append(make([]byte, 0, len(data)+16), data...) // large enough to be aligned
	if len(data) >= columnsAt {
		binary.LittleEndian.PutUint32(data[checksumAt:], crc32.Checksum(data[columnsAt:], crc32.MakeTable(crc32.Castagnoli)))
	}
	return data
}

func decode(t rapid.TB, data []byte) *graph.Graph {
	t.Helper()
	g, err := graph.Decode(data)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func TestEncodeRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		whole := drawGraph(t)
		for _, g := range []*graph.Graph{whole, whole.LargestComponent(), whole.Binarized()} {
			data := encode(t, g)
			back := decode(t, data)
			equal(t, "info", back.Info(), g.Info())
			equal(t, "nodes", describe(back), describe(g))
			equal(t, "bytes", string(encode(t, back)), string(data))
		}
	})
}

func TestEncodeIsASoundReader(t *testing.T) {
	g := decode(t, version1(t))
	if err := iotest.TestReader(g.Encode(), encode(t, g)); err != nil {
		t.Error(err)
	}
}

func TestVersion1KeepsOpening(t *testing.T) {
	equal(t, "nodes", describe(decode(t, version1(t))), []node{
		{ID: "zoë", Neighbors: []string{"7"}, Features: map[int32]float32{0: 1, 4: -2.5}, Class: "dog", Role: graph.Train},
		{ID: "7", Neighbors: []string{"zoë", "bo"}, Class: "cat", Role: graph.Validation},
		{ID: "bo", Neighbors: []string{"7"}, Features: map[int32]float32{2: 0.5}, Class: "dog", Role: graph.Test},
		{ID: "alone"},
	})
}

func TestDecodeNoticesAnyDamage(t *testing.T) {
	sound := version1(t)
	for i := range sound {
		_, err := graph.Decode(sound[:i])
		wantInvalid(t, err, "graph")

		changed := bytes.Clone(sound)
		changed[i] ^= 0x10
		_, err = graph.Decode(changed)
		wantInvalid(t, err, "graph")
	}
	_, err := graph.Decode(resealed(append(sound, 0)))
	wantInvalid(t, err, "damaged")
}

func TestDecodeChecksBehindTheChecksum(t *testing.T) {
	const endsAt = startsAt + 5*8 // the lists are [1] [0 2] [1] []
	for _, c := range []struct {
		words string
		at    int
		value byte
	}{
		{"format version 2", versionAt, 2},
		{"header claims", sizesAt + 6, 1},
		{"header claims -", sizesAt + 7, 0x80},
		{"ascending columns below 4", columnsAt, 4},
		{"lists overlap", startsAt + 8, 9},
		{"neighbours of node 0", endsAt, 0},
		{"neighbours of node 0", endsAt, 4},
		{"neighbours of node 1", endsAt + 4, 3},
		{"one end only", endsAt, 3},
	} {
		data := version1(t)
		data[c.at] = c.value
		_, err := graph.Decode(resealed(data))
		wantInvalid(t, err, c.words)
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(version1(f))
	f.Add(encode(f, build(f, graph.Parts{Nodes: 2, Arcs: arcsOf(arc{0, 1}), Features: graph.Features{Columns: 1, Values: []float32{2, 3}}})))
	f.Fuzz(func(t *testing.T, data []byte) {
		g, err := graph.Decode(resealed(data))
		if err != nil {
			wantInvalid(t, err, "")
			return
		}
		for u, n := range describe(g) {
			if v, found := g.Lookup(n.ID); !found || int(v) != u {
				t.Errorf("Lookup(%q) = %d, %v; want %d", n.ID, v, found, u)
			}
		}
		for a := range arcSetOf(g) {
			equal(t, "has the reverse arc", g.HasEdge(a.v, a.u), true)
		}
		equal(t, "length of the split", len(g.Split(0)), g.Nodes())
		derived := g.LargestComponent().Binarized()
		equal(t, "derived graph", describe(decode(t, encode(t, derived))), describe(derived))
	})
}
