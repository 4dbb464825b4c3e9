// Package modelfile reads models that were trained in PyTorch, and reads and writes our own.
//
// A state_dict names tensors, but not the code that used them. Its layers are told from its keys and
// shapes. What those leave open is either assumed aloud or refused, and no tensor is ever left out.
// Nothing in a file is executed, and time and memory stay in proportion to its size.
//
// Our own files are safetensors that record their architecture. That format is read and written with
// encoding/json: a library would save a few lines, and its tensors would still need our checks.
package modelfile

import (
	"os"

	"github.com/graphsiege/graphsiege/engine/model"
	"github.com/graphsiege/graphsiege/engine/modelfile/internal/tensor"
	"github.com/graphsiege/graphsiege/engine/spec"
)

// Read reads a model from a file of torch.save or safetensors, which it tells by their content.
// The model is valid, and errors match [spec.ErrInvalid].
func Read(path string, o Options) (*model.Model, error) {
	if info, err := os.Stat(path); err == nil && info.Mode()&os.ModeDevice != 0 { // it may never end
		return nil, spec.Invalidf("%s is a device, not a file", path)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, spec.Invalidf("%w", err)
	}
	return decodeNamed(path, data, o)
}

// Decode is [Read] for a file in memory. It keeps no reference to data.
func Decode(data []byte, o Options) (*model.Model, error) {
	return decodeNamed("model", data, o)
}

func decodeNamed(name string, data []byte, o Options) (*model.Model, error) {
	m, err := decode(data, o)
	if err == nil {
		err = m.Validate()
	}
	if err != nil {
		return nil, spec.Invalidf("%s: %w", name, err)
	}
	return m, nil
}

func decode(data []byte, o Options) (*model.Model, error) {
	file, err := tensor.Decode(data)
	if err != nil {
		return nil, err
	}
	if _, ours := file.Metadata[recordKey]; !ours {
		return infer(file, o)
	}
	if flag := o.firstFlag(); flag != "" {
		return nil, spec.Invalidf("%s does not apply, since the file records its architecture; to read an upload otherwise, upload it again", flag)
	}
	return decodeNative(file)
}
