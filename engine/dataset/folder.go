package dataset

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A layout is one way to arrange a data set in a folder.
type layout struct {
	needs []string // a pattern for each file that marks it
	read  func(folder, Options) (*draft, error)
}

// layouts is tried in order.
var layouts = []layout{
	{[]string{"edge.csv", "num-node-list.csv"}, readOGB},
	{[]string{"ind.*.graph"}, readPlanetoid},
	{[]string{"*.cites", "*.content"}, readLINQS},
	{nil, readLooseFiles},
}

func readFolder(path string, opts Options) (*draft, error) {
	f, err := openFolder(path)
	if raw := f.find("raw"); len(raw) > 0 { // as OGB and PyTorch Geometric leave a download
		f, err = openFolder(raw[0])
	}
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(layouts, func(l layout) bool {
		return !slices.ContainsFunc(l.needs, func(pattern string) bool { return len(f.find(pattern)) == 0 })
	})
	d, err := layouts[i].read(f, opts)
	if err == nil && d.name == "" {
		d.name = path
	}
	return d, err
}

// A folder is some of the entries of a directory. Its methods take patterns of [filepath.Match],
// which they hold against names in lower case and without .gz.
type folder struct {
	path    string
	entries []fs.DirEntry
}

func openFolder(path string) (folder, error) {
	entries, err := os.ReadDir(path)
	// Finder and office programs leave hidden files and lock files beside the real ones.
	return folder{path, entries}.without(".*", "~*"), inFile(path, err)
}

func (f folder) filter(keep func(fs.DirEntry) bool) folder {
	return folder{f.path, slices.DeleteFunc(slices.Clone(f.entries), func(e fs.DirEntry) bool { return !keep(e) })}
}

func matches(entry fs.DirEntry, patterns []string) bool {
	name := strings.TrimSuffix(strings.ToLower(entry.Name()), ".gz")
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matched, _ := filepath.Match(pattern, name) // the patterns are our own
		return matched
	})
}

func (f folder) only(patterns ...string) folder {
	return f.filter(func(e fs.DirEntry) bool { return matches(e, patterns) })
}

func (f folder) without(patterns ...string) folder {
	return f.filter(func(e fs.DirEntry) bool { return !matches(e, patterns) })
}

// except leaves out a file and its gzipped twin.
func (f folder) except(path string) folder {
	return f.filter(func(e fs.DirEntry) bool {
		return strings.TrimSuffix(e.Name(), ".gz") != strings.TrimSuffix(filepath.Base(path), ".gz")
	})
}

func (f folder) folders() []string { return f.filter(fs.DirEntry.IsDir).find("*") }

// find returns paths in order, and of a file and its gzipped twin only the first.
func (f folder) find(patterns ...string) (paths []string) {
	found := map[string]bool{}
	for _, entry := range f.only(patterns...).entries {
		if found[entry.Name()] = true; !strings.HasSuffix(entry.Name(), ".gz") || !found[strings.TrimSuffix(entry.Name(), ".gz")] {
			paths = append(paths, filepath.Join(f.path, entry.Name()))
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
		return "", inFile(f.path, fmt.Errorf("both %s and %s could be %s; keep one data set to a folder, or name the files",
			filepath.Base(paths[0]), filepath.Base(paths[1]), what))
	}
}
