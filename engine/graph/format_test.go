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

// Offsets in a file of version 2.
const (
	versionAt = 8
	headSumAt = 12
	bodySumAt = 16
	columnsAt = 24
	sizesAt   = 32
	summaryAt = 184
)

// stored returns a file that uses every section. Users have such files: never write it anew.
func stored(tb testing.TB) []byte {
	tb.Helper()
	data, err := os.ReadFile("testdata/version2.gsg")
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

func summaryEnd(data []byte) int {
	return summaryAt + int(min(binary.LittleEndian.Uint64(data[sizesAt:]), uint64(len(data)-summaryAt)))
}

// resealed returns a copy with the right checksums, so that the checks behind those are reached.
func resealed(data []byte) []byte {
	data = append(make([]byte, 0, len(data)+16), data...) // large enough to be aligned
	if len(data) >= summaryAt {
		castagnoli, end := crc32.MakeTable(crc32.Castagnoli), summaryEnd(data)
		binary.LittleEndian.PutUint64(data[bodySumAt:], uint64(crc32.Checksum(data[end:], castagnoli)))
		binary.LittleEndian.PutUint32(data[headSumAt:], crc32.Checksum(data[bodySumAt:end], castagnoli))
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
	g := decode(t, stored(t))
	if err := iotest.TestReader(g.Encode(), encode(t, g)); err != nil {
		t.Error(err)
	}
}

func TestVersion2KeepsOpening(t *testing.T) {
	equal(t, "nodes", describe(decode(t, stored(t))), []node{
		{ID: "zoë", Neighbors: []string{"7"}, Features: map[int32]float32{0: 1, 4: -2.5}, Class: "dog", Role: graph.Train},
		{ID: "7", Neighbors: []string{"zoë", "bo"}, Class: "cat", Role: graph.Validation},
		{ID: "bo", Neighbors: []string{"7"}, Features: map[int32]float32{2: 0.5}, Class: "dog", Role: graph.Test},
		{ID: "alone"},
	})
	g := decode(t, stored(t))
	equal(t, "name of a feature", g.FeatureName(4), "e")
	equal(t, "attributes", g.AttributeNames(), []string{"town"})
	equal(t, "attribute", g.Attribute(0, 2), "Oslo")
}

func TestDecodeNoticesAnyDamage(t *testing.T) {
	sound := stored(t)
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
	startsAt := (summaryEnd(stored(t)) + 7) &^ 7
	endsAt := startsAt + 5*8 // the lists are [1] [0 2] [1] []
	for _, c := range []struct {
		words string
		at    int
		value byte
	}{
		{"format version 3", versionAt, 3},
		{"header claims", sizesAt + 6, 1},
		{"header claims -", sizesAt + 7, 0x80},
		{"ascending columns below 4", columnsAt, 4},
		{"lists overlap", startsAt + 8, 9},
		{"neighbours of node 0", endsAt, 0},
		{"neighbours of node 0", endsAt, 4},
		{"neighbours of node 1", endsAt + 4, 3},
		{"one end only", endsAt, 3},
	} {
		data := stored(t)
		data[c.at] = c.value
		_, err := graph.Decode(resealed(data))
		wantInvalid(t, err, c.words)
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(stored(f))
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
