package modelfile_test

import (
	"bytes"
	"reflect"
	"testing"

	"github.com/graphsiege/graphsiege/engine/model"
	"github.com/graphsiege/graphsiege/engine/modelfile"
)

func checkRoundTrip(t *testing.T, m *model.Model) {
	t.Helper()
	data := modelfile.Encode(m)
	got, assumed, err := modelfile.Decode(data, modelfile.Options{})
	if err != nil || len(assumed) > 0 {
		t.Fatalf("our own file gives the error %v and the assumptions %q", err, assumed)
	}
	if !bytes.Equal(modelfile.Encode(got), data) {
		t.Error("the model encodes to other bytes the second time")
	}
	clear(data) // the model must not depend on it
	if !reflect.DeepEqual(got, m) {
		t.Errorf("wrote %#v, but read %#v", *m, *got)
	}
}
