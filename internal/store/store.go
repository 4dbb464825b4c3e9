// Package store keeps artifacts and results, in a directory or in S3.
//
// Objects are immutable. One appears whole or not at all, and is durable once its write has
// returned. Writing the same bytes twice is harmless, so a deposed coordinator can do no damage.
package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"
	"syscall"

	"gocloud.dev/blob"
	"gocloud.dev/blob/fileblob"
	_ "gocloud.dev/blob/s3blob" // registers s3://
	"gocloud.dev/gcerrors"

	"github.com/graphsiege/graphsiege/engine/spec"
)

// layout opens every key. It is the version of all that the store holds.
const layout = "v1/"

// A Store is safe for concurrent use.
type Store struct {
	bucket *blob.Bucket
	dir    string // empty for S3
}

// Open opens a directory, which it creates if need be, or a URL such as s3://bucket?prefix=x/.
func Open(ctx context.Context, location string) (*Store, error) {
	scheme, dir, isURL := strings.Cut(location, "://")
	switch {
	case !isURL:
		dir = location
	case scheme == "s3":
		return openS3(ctx, location)
	case scheme != "file":
		return nil, spec.Invalidf("the store %q is neither a directory nor an s3:// URL", location)
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	bucket, err := fileblob.OpenBucket(dir, &fileblob.Options{
		CreateDir:   true,
		DirFileMode: 0o700,
		NoTempDir:   true, // a rename cannot cross file systems
		Metadata:    fileblob.MetadataDontWrite,
	})
	if err != nil {
		return nil, fmt.Errorf("opening the store: %w", err)
	}
	return &Store{bucket: bucket, dir: dir}, nil
}

func openS3(ctx context.Context, location string) (*Store, error) {
	u, err := url.Parse(location)
	if err != nil {
		return nil, spec.Invalidf("opening the store: %w", err)
	}
	// Every object has a checksum of ours. The SDK would print a line for each that lacks one of its own.
	const validation = "response_checksum_validation"
	if query := u.Query(); !query.Has(validation) {
		query.Set(validation, "when_required")
		u.RawQuery = query.Encode()
	}
	bucket, err := blob.OpenBucket(ctx, u.String())
	if err != nil {
		return nil, spec.Invalidf("opening the store: %w", err)
	}
	if exists, err := bucket.IsAccessible(ctx); !exists {
		return nil, errors.Join(fmt.Errorf("opening the store %s: %w", location, cmp.Or(err, errors.New("no such bucket"))), bucket.Close())
	}
	return &Store{bucket: bucket}, nil
}

// Close releases the store.
func (s *Store) Close() error { return s.bucket.Close() }

// Write creates an object from what fill writes. If fill fails, there is no object.
func (s *Store) Write(ctx context.Context, key string, fill func(io.Writer) error) error {
	ctx, abandon := context.WithCancel(ctx)
	defer abandon()
	w, err := s.bucket.NewWriter(ctx, layout+key, &blob.WriterOptions{ContentType: "application/octet-stream"})
	if err != nil {
		return explain(key, err)
	}
	if err := fill(explainingWriter{w, key}); err != nil {
		abandon()
		_ = w.Close() // reports the cancellation that discards the object
		return err
	}
	if err := w.Close(); err != nil {
		return explain(key, err)
	}
	return explain(key, s.Sync(key))
}

type explainingWriter struct {
	w   io.Writer
	key string
}

func (e explainingWriter) Write(p []byte) (int, error) {
	n, err := e.w.Write(p)
	return n, explain(e.key, err)
}

// Sync makes an object durable that another process may have left unsynced. Fileblob renames
// files into place but never syncs them, nor the directories above.
func (s *Store) Sync(key string) error {
	if s.dir == "" {
		return nil
	}
	for name := layout + key; ; name = path.Dir(name) {
		f, err := os.Open(filepath.Join(s.dir, name))
		if err != nil {
			return err
		}
		if err := errors.Join(f.Sync(), f.Close()); err != nil || name == "." {
			return err
		}
	}
}

// Read opens an object from the given byte on. A missing one is [spec.ErrNotFound].
func (s *Store) Read(ctx context.Context, key string, offset int64) (io.ReadCloser, error) {
	r, err := s.bucket.NewRangeReader(ctx, layout+key, offset, -1, nil)
	if err != nil {
		return nil, explain(key, err)
	}
	return r, nil
}

// Has reports whether an object exists.
func (s *Store) Has(ctx context.Context, key string) (bool, error) {
	exists, err := s.bucket.Exists(ctx, layout+key)
	return exists, explain(key, err)
}

// Keys yields the keys in a folder.
func (s *Store) Keys(ctx context.Context, folder string) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		list := s.bucket.List(&blob.ListOptions{Prefix: layout + folder + "/"})
		for {
			object, err := list.Next(ctx)
			if err != nil {
				if !errors.Is(err, io.EOF) {
					yield("", explain(folder, err))
				}
				return
			}
			if !yield(strings.TrimPrefix(object.Key, layout), nil) {
				return
			}
		}
	}
}

// Delete removes an object, if it exists.
func (s *Store) Delete(ctx context.Context, key string) error {
	if err := s.bucket.Delete(ctx, layout+key); gcerrors.Code(err) != gcerrors.NotFound {
		return explain(key, err)
	}
	return nil
}

// DeleteFolder removes every object in a folder.
func (s *Store) DeleteFolder(ctx context.Context, folder string) error {
	if s.dir != "" {
		for { // a late writer can add a file while the others go
			if err := os.RemoveAll(filepath.Join(s.dir, layout, folder)); !errors.Is(err, syscall.ENOTEMPTY) || ctx.Err() != nil {
				return err
			}
		}
	}
	for key, err := range s.Keys(ctx, folder) {
		if err != nil {
			return err
		}
		if err := s.Delete(ctx, key); err != nil {
			return err
		}
	}
	return nil
}

// explain gives an error its category. Whatever is not known to last counts as passing.
func explain(key string, err error) error {
	if err == nil {
		return nil
	}
	if errno, _ := errors.AsType[syscall.Errno](err); errno == syscall.ENOSPC || errno == syscall.EDQUOT || errno == syscall.EFBIG {
		return spec.Errorf(spec.ErrExhausted, "the store is full: %w", errno)
	}
	if gcerrors.Code(err) == gcerrors.NotFound {
		return spec.Errorf(spec.ErrNotFound, "the store has lost %s", key)
	}
	return spec.Errorf(spec.ErrUnavailable, "the store failed on %s: %w", key, err)
}
