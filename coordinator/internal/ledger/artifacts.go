package ledger

import (
	"context"

	clientv3 "go.etcd.io/etcd/client/v3"

	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/internal/membership"
	"github.com/graphsiege/graphsiege/internal/wire"
	pb "github.com/graphsiege/graphsiege/proto/graphsiege/v1"
)

func noArtifact(reference string) error {
	return spec.Errorf(spec.ErrNotFound, "no graph, surrogate or model is called %q", reference)
}

// PutArtifact records an artifact that the store holds.
func (l *Ledger) PutArtifact(ctx context.Context, artifact *pb.Artifact) error {
	write, err := put(artifactsPrefix+artifact.GetDigest(), artifact)
	if err == nil {
		_, err = l.commit(ctx, nil, write)
	}
	return err
}

// Artifact returns the artifact with that name or digest, without its names.
func (l *Ledger) Artifact(ctx context.Context, reference string) (*pb.Artifact, error) {
	if wire.IsDigest(reference) {
		return l.artifact(ctx, reference, reference)
	}
	return l.artifactVia(ctx, namesPrefix+reference, reference)
}

// artifactVia follows a key whose value is a digest.
func (l *Ledger) artifactVia(ctx context.Context, key, reference string) (*pb.Artifact, error) {
	switch entry, err := l.get(ctx, key); {
	case err != nil:
		return nil, err
	case entry == nil:
		return nil, noArtifact(reference)
	default:
		return l.artifact(ctx, string(entry.Value), reference)
	}
}

func (l *Ledger) artifact(ctx context.Context, digest, reference string) (*pb.Artifact, error) {
	switch entry, err := l.get(ctx, artifactsPrefix+digest); {
	case err != nil:
		return nil, err
	case entry == nil:
		return nil, noArtifact(reference)
	default:
		return decode[pb.Artifact](entry)
	}
}

// Artifacts returns a page of artifacts, without their names.
func (l *Ledger) Artifacts(ctx context.Context, page Page) (artifacts []*pb.Artifact, next string, err error) {
	return list[pb.Artifact](ctx, l, artifactsPrefix, page)
}

// FillNames sets the artifacts' names.
func (l *Ledger) FillNames(ctx context.Context, artifacts ...*pb.Artifact) error {
	response, err := membership.Get(ctx, l.etcd, namesPrefix, clientv3.WithPrefix())
	if err != nil {
		return err
	}
	names := map[string][]string{}
	for _, entry := range response.Kvs {
		names[string(entry.Value)] = append(names[string(entry.Value)], string(entry.Key[len(namesPrefix):]))
	}
	for _, artifact := range artifacts {
		artifact.Names = names[artifact.GetDigest()]
	}
	return nil
}

// Name points a name at an artifact.
func (l *Ledger) Name(ctx context.Context, digest, name string) error {
	exists := clientv3.Compare(clientv3.CreateRevision(artifactsPrefix+digest), ">", 0)
	named, err := l.commit(ctx, []clientv3.Cmp{exists}, clientv3.OpPut(namesPrefix+name, digest))
	if err == nil && !named {
		return noArtifact(digest)
	}
	return err
}

// DeleteArtifact removes the record of an artifact, and the names that it has filled in.
func (l *Ledger) DeleteArtifact(ctx context.Context, artifact *pb.Artifact) error {
	if _, err := l.commit(ctx, nil, clientv3.OpDelete(artifactsPrefix+artifact.GetDigest())); err != nil {
		return err
	}
	for _, name := range artifact.GetNames() {
		unmoved := clientv3.Compare(clientv3.Value(namesPrefix+name), "=", artifact.GetDigest())
		if _, err := l.commit(ctx, []clientv3.Cmp{unmoved}, clientv3.OpDelete(namesPrefix+name)); err != nil {
			return err
		}
	}
	return nil
}

// Trained returns the surrogate that was trained by a recipe, or [spec.ErrNotFound].
func (l *Ledger) Trained(ctx context.Context, recipe string) (*pb.Artifact, error) {
	return l.artifactVia(ctx, trainedPrefix+recipe, recipe)
}

// PutTrained remembers what a recipe gave, so that later jobs need not train again.
func (l *Ledger) PutTrained(ctx context.Context, recipe, digest string) error {
	_, err := l.commit(ctx, nil, clientv3.OpPut(trainedPrefix+recipe, digest))
	return err
}
