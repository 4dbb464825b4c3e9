package dataset

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A folder is a data set in several files.
type folder struct {
	path    string
	entries []fs.DirEntry
}

// A layout is one way to arrange a folder.
type layout struct {
	recognises func(folder) bool
	read       func(folder, Options) (*draft, error)
}

// layouts is tried in order.
var layouts = []layout{}

func readFolder(path string, opts Options) (*draft, error) {
	f, err := openFolder(path)
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(layouts, func(l layout) bool { return l.recognises(f) })
	if i < 0 {
		return nil, inFile(path, errors.New("the folder holds no graph in a known layout"))
	}
	d, err := layouts[i].read(f, opts)
	if err == nil && d.name == "" {
		d.name = path
	}
	return d, err
}

func openFolder(path string) (folder, error) {
	entries, err := os.ReadDir(path)
	// Finder and office programs leave hidden files and lock files beside the real ones.
	entries = slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return strings.ContainsAny(e.Name()[:1], ".~") })
	return folder{path: path, entries: entries}, inFile(path, err)
}

// find returns the paths of the entries whose name, in lower case and without .gz, matches any of
// the patterns of [filepath.Match]. They come in order, and of a file and its gzipped twin only the first.
func (f folder) find(patterns ...string) (paths []string) {
	for _, entry := range f.entries {
		name, path := strings.TrimSuffix(strings.ToLower(entry.Name()), ".gz"), filepath.Join(f.path, entry.Name())
		matches := func(pattern string) bool {
			matched, _ := filepath.Match(pattern, name) // the patterns are our own
			return matched
		}
		if slices.ContainsFunc(patterns, matches) && !slices.Contains(paths, strings.TrimSuffix(path, ".gz")) {
			paths = append(paths, path)
		}
	}
	return paths
}

// one is find for a file of which a data set has at most one. It returns "" if there is none.
func (f folder) one(what string, patterns ...string) (string, error) {
	switch paths := f.find(patterns...); len(paths) {
	case 0:
		return "", nil
	case 1:
		return paths[0], nil
	default:
		return "", inFile(f.path, errors.New("both "+filepath.Base(paths[0])+" and "+filepath.Base(paths[1])+" could be "+what+"; keep one data set to a folder, or name the files"))
	}
}

// holding returns a test for a folder that has an entry for each pattern.
func holding(patterns ...string) func(folder) bool {
	return func(f folder) bool {
		return !slices.ContainsFunc(patterns, func(pattern string) bool { return len(f.find(pattern)) == 0 })
	}
}
