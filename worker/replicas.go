package worker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/edsrzf/mmap-go"
	"github.com/gofrs/flock"

	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/internal/wire"
	pb "github.com/graphsiege/graphsiege/proto/graphsiege/v1"
)

// replicas keeps copies of artifacts on disk, named by digest. A copy is checked whenever it is
// mapped, so none is synced: one that a crash has cut short is simply fetched again.
type replicas struct {
	dir     string
	limit   int64
	lock    *flock.Flock
	sources *sources
	log     *slog.Logger

	mu       sync.Mutex
	arriving map[string]int64       // the full sizes of the files being fetched, by name
	verified map[string]os.FileInfo // by path
	changed  int                    // see Cache.era
}

func openReplicas(c CacheConfig, sources *sources) (*replicas, error) {
	r := &replicas{
		dir:      filepath.Join(c.Dir, "replicas"),
		limit:    cmp.Or(c.DiskBytes, DefaultDiskBytes),
		lock:     flock.New(filepath.Join(c.Dir, "replicas.lock")),
		sources:  sources,
		log:      c.Log,
		arriving: map[string]int64{},
		verified: map[string]os.FileInfo{},
	}
	if err := os.MkdirAll(r.dir, 0o700); err != nil {
		return nil, err
	}
	if locked, err := r.lock.TryLock(); !locked {
		return nil, cmp.Or(err, spec.Errorf(spec.ErrConflict, "another worker is using %s; give each its own data directory", c.Dir))
	}
	return r, nil
}

func (r *replicas) close() error { return errors.Join(r.sources.close(), r.lock.Unlock()) }

// open returns a verified, read-only mapping of the artifact. Only one call for an artifact may
// be in flight.
func (r *replicas) open(ctx context.Context, source string, artifact *pb.Artifact) (mmap.MMap, error) {
	path := r.path(artifact)
	r.setVerified(path, nil)
	data, err := r.mapOrFetch(ctx, path, source, artifact)
	if info, statErr := os.Stat(path); err == nil && statErr == nil {
		r.setVerified(path, info)
	}
	if _, local := errors.AsType[syscall.Errno](err); local {
		// One worker's bad disk must not fail a job that another can run.
		return nil, spec.Errorf(spec.ErrExhausted, "the worker cannot use its data directory: %w", err)
	}
	return data, err
}

func (r *replicas) path(artifact *pb.Artifact) string {
	return filepath.Join(r.dir, wire.DigestFileName(artifact.GetDigest()))
}

func (r *replicas) mapOrFetch(ctx context.Context, path, source string, artifact *pb.Artifact) (mmap.MMap, error) {
	switch data, err := mapFile(path); {
	case errors.Is(err, fs.ErrNotExist):
	case err == nil && wire.Digest(data) == artifact.GetDigest():
		_ = os.Chtimes(path, time.Time{}, time.Now()) // only orders evictions
		return data, nil
	default:
		if err == nil {
			_ = data.Unmap()
		}
		if err := r.discardCorrupt(path); err != nil {
			return nil, err
		}
	}
	if err := r.fetch(ctx, path, source, artifact); err != nil {
		return nil, err
	}
	return mapFile(path)
}

func (r *replicas) discardCorrupt(path string) error {
	r.log.Warn("a cached replica is corrupt; fetching it again", "path", path)
	return os.Remove(path)
}

func mapFile(path string) (mmap.MMap, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return mmap.Map(f, mmap.RDONLY, 0)
}

func (r *replicas) fetch(ctx context.Context, path, source string, artifact *pb.Artifact) error {
	name := filepath.Base(path)
	if err := r.makeRoom(name, artifact.GetSize()); err != nil {
		return err
	}
	defer func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		delete(r.arriving, name)
	}()
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o400)
	if err != nil {
		return err
	}
	if err := cmp.Or(r.sources.fetchArtifact(ctx, f, source, artifact.GetDigest()), f.Close()); err != nil {
		_ = os.Remove(path) // if it stays, it fails its next check
		return fmt.Errorf("caching a replica: %w", err)
	}
	return nil
}

// makeRoom removes the least recently mapped files until one of that size fits. A file that is
// still mapped stays readable, and the memory limit bounds those.
func (r *replicas) makeRoom(name string, size int64) error {
	if size > r.limit {
		return spec.Errorf(spec.ErrExhausted, "the file takes %s, and the worker may use %s of disk",
			humanize.Bytes(uint64(size)), humanize.Bytes(uint64(r.limit)))
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if err := os.MkdirAll(r.dir, 0o700); err != nil { // a cleaner of scratch space may have been by
		return err
	}
	entries, err := os.ReadDir(r.dir)
	if err != nil {
		return err
	}
	total := size
	for _, size := range r.arriving {
		total += size
	}
	if total > r.limit {
		return spec.Errorf(spec.ErrUnavailable, "the file must wait for disk that other fetches are using")
	}
	var files []fs.FileInfo
	for _, entry := range entries {
		_, arriving := r.arriving[entry.Name()]
		if info, err := entry.Info(); err == nil && !arriving {
			files, total = append(files, info), total+info.Size()
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return a.ModTime().Compare(b.ModTime()) })
	for ; total > r.limit && len(files) > 0; files = files[1:] {
		if err := os.Remove(filepath.Join(r.dir, files[0].Name())); err != nil {
			return err
		}
		total -= files[0].Size()
	}
	r.arriving[name] = size
	return nil
}
