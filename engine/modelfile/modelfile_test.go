package modelfile_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/graphsiege/graphsiege/engine/model"
	"github.com/graphsiege/graphsiege/engine/modelfile"
)

func soundFiles(tb testing.TB) [][]byte {
	tb.Helper()
	return [][]byte{legacyFile(6, smallGCN...), zipFile(tb, 6, pickledViews(smallGCN)), modelfile.Encode(everyKind())}
}

func TestAssumptions(t *testing.T) {
	data := legacyFile(6, dense("conv.lin.weight", 2, 3), dense("conv.lin.bias", 2), dense("lin.weight", 1, 2))
	m, err := modelfile.Decode(data, modelfile.Options{})
	if err != nil {
		t.Fatal(err)
	}
	checkRoundTrip(t, m)
	want := []string{
		"The file does not say its activation, so relu is assumed (--activation).",
		`The file does not say how far SGConv propagates in "conv", so 2 hops are assumed (--hops).`,
		"The file does not say if features were normalised, so they are used as they are (--normalize-features).",
	}
	if diff := cmp.Diff(want, m.Assumed); diff != "" {
		t.Error(diff)
	}
	m, err = modelfile.Decode(data, modelfile.Options{Activation: model.Tanh, Hops: 3, NormalizeFeatures: true})
	if want := "sgc+linear 3-2-1, hops 3, tanh, normalised features"; err != nil || len(m.Assumed) > 0 || m.String() != want {
		t.Errorf("read %#v, with the error %v; want %s and no assumption", m, err, want)
	}
}

func TestOptionsThatDoNotApply(t *testing.T) {
	gcn, sgc, ours := legacyFile(6, smallGCN...), legacyFile(6, dense("lin.weight", 2, 3)), modelfile.Encode(everyKind())
	for _, c := range []struct {
		data    []byte
		options modelfile.Options
		want    string
	}{
		{gcn, modelfile.Options{Hops: 2}, "--hops does not apply"},
		{gcn, modelfile.Options{Activation: "gelu"}, `--activation "gelu" is not one of`},
		{sgc, modelfile.Options{Activation: model.ReLU}, "--activation does not apply"},
		{sgc, modelfile.Options{Hops: -1}, "--hops -1"},
		{sgc, modelfile.Options{Hops: model.MaxHops + 1}, "--hops 65"},
		{ours, modelfile.Options{Hops: 3}, "--hops does not apply"},
		{ours, modelfile.Options{Activation: model.Tanh}, "--activation does not apply"},
		{ours, modelfile.Options{NormalizeFeatures: true}, "--normalize-features does not apply"},
	} {
		_, err := modelfile.Decode(c.data, c.options)
		checkRefusal(t, err, c.want)
	}
}

func TestPathsThatAreNoFile(t *testing.T) {
	for _, path := range []string{filepath.Join(t.TempDir(), "absent.pt"), t.TempDir(), os.DevNull} {
		_, err := modelfile.Read(path, modelfile.Options{})
		checkRefusal(t, err, path)
	}
}

func TestTruncation(t *testing.T) {
	for _, data := range soundFiles(t) {
		if _, err := modelfile.Decode(data, modelfile.Options{}); err != nil {
			t.Fatal(err)
		}
		const enoughToTell = 14
		for size := enoughToTell; size < len(data); size++ {
			_, err := modelfile.Decode(data[:size], modelfile.Options{})
			checkRefusal(t, err, "truncated")
		}
	}
}

// layers returns views of one storage, named by the format and their number.
func layers(count, width int, format string) (views []view) {
	for i := range count {
		views = append(views, dense(fmt.Sprintf(format, i), width, width))
	}
	return views
}

func TestBadFilesCostLittle(t *testing.T) {
	weight := func(offset int, shape, strides []int) []byte {
		return legacyFile(6, view{"lin.weight", offset, shape, strides})
	}
	entry := func(shape, span string, size int) []byte {
		return safetensorsFile(`{"lin.weight":{"dtype":"F32","shape":`+shape+`,"data_offsets":`+span+`}}`, size)
	}
	edited := func(data []byte, old, edit string) []byte { return bytes.ReplaceAll(data, []byte(old), []byte(edit)) }
	legacy, zipped := legacyFile(6, smallGCN...), zipFile(t, 6, pickledViews(smallGCN))
	checksum := string(binary.LittleEndian.AppendUint32(nil, crc32.ChecksumIEEE(make([]byte, 4*6))))
	var unordered []view // 13! orders would have to fail
	for _, name := range "abcdefghijklm" {
		unordered = append(unordered, dense(string(name)+".lin.weight", 2, 2))
	}
	for name, c := range map[string]struct {
		data []byte
		want string
	}{
		"empty":            {nil, "it has 0 bytes"},
		"text":             {[]byte("version https://git-lfs"), `begins with "version`},
		"another archive":  {edited(zipped, "data.pkl", "adjs.npy"), "not from torch.save"},
		"no storage":       {edited(zipped, "data/0", "data/1"), `"conv1.lin.weight": the archive lacks "data/0"`},
		"wrong checksum":   {edited(zipped, checksum, "four"), `"m/data/0" in the archive is damaged`},
		"big-endian":       {edited(legacy, "\x02}.", "\x02}"+pickledText("little_endian")+"\x89s."), "big-endian"},
		"unknown storage":  {edited(legacy, "Float", "Other"), `unknown type "OtherStorage"`},
		"unknown id":       {edited(legacy, "storage", "cabinet"), "a storage is damaged"},
		"no weights":       {legacyFile(6, dense("W1", 2, 3)), `but ["W1"]`},
		"key twice":        {legacyFile(6, smallGCN[0], smallGCN[0]), "has it twice"},
		"wrong bias":       {legacyFile(6, smallGCN[0], dense("conv1.bias", 3)), `"conv1.bias": its shape is [3]`},
		"no entries":       {weight(0, []int{0, 3}, []int{3, 1}), "it is empty"},
		"expanded":         {weight(0, []int{1000, 1 << 30}, []int{0, 0}), "but the file stores 6"},
		"too wide":         {weight(0, []int{1 << 30, 1}, []int{0, 0}), "the limit is 16384"},
		"far offset":       {weight(math.MaxInt, []int{2, 3}, []int{3, 1}), "reaches beyond"},
		"one too far":      {weight(1, []int{2, 3}, []int{3, 1}), "reaches beyond"},
		"negative stride":  {weight(3, []int{2, 3}, []int{-3, 1}), "damaged"},
		"missing stride":   {weight(0, []int{2, 3}, []int{1}), "damaged"},
		"many views":       {legacyFile(1<<20, layers(64, 1<<10, "convs.%d.lin.weight")...), "the limit for a file of this size"},
		"many layers":      {legacyFile(1, layers(65, 1, "convs.%d.lin.weight")...), "more than 64 layers"},
		"many tensors":     {legacyFile(1, layers(5000, 1, "convs.%d.lin.weight")...), "more than 4096 tensors"},
		"many orders":      {legacyFile(9, append(unordered, dense("z.lin.weight", 3, 3))...), "one chain"},
		"zip bomb":         {zipFile(t, 40<<20, pickledViews(smallGCN)), "the limit for a file of this size"},
		"pickle bomb":      {zipFile(t, 0, []byte("\x80\x02"+strings.Repeat("N", 5<<20))), "instructions, the limit"},
		"list in itself":   {zipFile(t, 0, []byte("\x80\x02]q\x00"+strings.Repeat("h\x00a", 10_000)+".")), "no tensor"},
		"call of a shell":  {zipFile(t, 0, []byte("\x80\x02cos\nsystem\nU\x04true\x85R.")), "no tensor"},
		"false shape":      {entry("[1000,1000000]", "[0,4]", 4), "does not fit its 4 bytes"},
		"shape overflows":  {entry("[4611686018427387905,1]", "[0,4]", 4), "damaged"},
		"gap":              {entry("[1,1]", "[4,8]", 8), "do not follow"},
		"bytes left over":  {entry("[1,1]", "[0,4]", 8), "belong to no tensor"},
		"header is broken": {entry("[1,", "[0,4]", 4), "header cannot be read"},
	} {
		t.Run(name, func(t *testing.T) {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			_, err := modelfile.Decode(c.data, modelfile.Options{})
			runtime.ReadMemStats(&after)
			checkRefusal(t, err, c.want)
			if size, limit := after.TotalAlloc-before.TotalAlloc, uint64(128<<20+40*len(c.data)); size > limit {
				t.Errorf("allocated %d bytes, want at most %d", size, limit)
			}
		})
	}
}

func FuzzDecode(f *testing.F) {
	for _, data := range soundFiles(f) {
		f.Add(data)
	}
	f.Add(legacyFile(8,
		dense("gc1.weight", 3, 2), dense("lin.weight", 1, 2), dense("lin.bias", 1),
		dense("a.lin.weight", 4, 2), dense("a.att_src", 1, 2, 2), dense("a.att_dst", 1, 2, 2)))
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := modelfile.Decode(data, modelfile.Options{})
		if err != nil {
			checkRefusal(t, err)
			return
		}
		checkRoundTrip(t, m)
	})
}
