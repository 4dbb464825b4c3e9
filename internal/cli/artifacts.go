package cli

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/graphsiege/graphsiege/client"
	"github.com/graphsiege/graphsiege/engine/dataset"
	"github.com/graphsiege/graphsiege/engine/modelfile"
	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/internal/report"
)

func modelCommand() *cobra.Command {
	var options modelfile.Options
	upload := uploadCommand("FILE", "Upload a model, or a surrogate's weights (.npy), to a cluster",
		func(out *output, path string) (spec.ArtifactKind, io.ReaderAt, error) {
			if hasExtension(path, ".npy") {
				weights, err := dataset.ReadWeights(path)
				if err = cmp.Or(refuse(out.cmd, "to a surrogate", "activation", "hops", "normalize-features"), err); err != nil {
					return 0, nil, err
				}
				return spec.SurrogateArtifact, bytes.NewReader(dataset.EncodeWeights(weights)), nil
			}
			m, err := modelfile.Read(path, options)
			if err != nil {
				return 0, nil, err
			}
			report.Notes(out.prose(), m.Assumed)
			return spec.ModelArtifact, bytes.NewReader(modelfile.Encode(m)), nil
		})
	addImportFlags(upload.Flags(), &options)
	return group("model", "Manage the models and surrogates on a cluster", append(artifactCommands(spec.ModelArtifact, spec.SurrogateArtifact), upload)...)
}

func graphUploadCommand() *cobra.Command {
	var options dataset.Options
	cmd := uploadCommand("GRAPH", "Clean a graph and upload it to a cluster",
		func(out *output, path string) (spec.ArtifactKind, io.ReaderAt, error) {
			g, cleaned, err := readGraphFile(out.cmd.Context(), path, options)
			if err != nil {
				return 0, nil, err
			}
			report.Notes(out.prose(), cleaned.Notes())
			return spec.GraphArtifact, g.Encode(), nil
		})
	addGraphFlags(cmd.Flags(), &options)
	return cmd
}

func showArtifact(out *output, artifact spec.Artifact) error {
	return show(out, artifact, func(w io.Writer, a spec.Artifact) error { return report.Artifacts(w, []spec.Artifact{a}) })
}

func uploadCommand(argument, short string, read func(out *output, path string) (spec.ArtifactKind, io.ReaderAt, error)) *cobra.Command {
	cmd := &cobra.Command{Use: "upload " + argument, Short: short, Args: takes(argument)}
	name := cmd.Flags().String("name", "", "a `NAME` by which jobs can use it")
	return clusterCommand(cmd, func(cmd *cobra.Command, c *client.Client, out *output, args []string) error {
		if *name != "" {
			if err := spec.CheckName(*name); err != nil {
				return err
			}
		}
		kind, content, err := read(out, args[0])
		if err != nil {
			return err
		}
		artifact, err := c.Upload(cmd.Context(), kind, content)
		if err == nil && *name != "" {
			artifact, err = c.NameArtifact(cmd.Context(), artifact.Digest, *name)
		}
		if err != nil {
			return err
		}
		return showArtifact(out, artifact)
	})
}

// artifactCommands are the same for graphs and for models. The first kind gives the noun.
func artifactCommands(kinds ...spec.ArtifactKind) []*cobra.Command {
	kind, noun := kinds[0], kinds[0].String()
	// on makes a command whose first argument names an artifact, which must be of these kinds.
	on := func(use, short string, args []string, run func(ctx context.Context, c *client.Client, out *output, digest string, rest []string) error) *cobra.Command {
		cmd := &cobra.Command{Use: use + " " + strings.Join(args, " "), Short: short, Args: takes(args...)}
		return clusterCommand(cmd, func(cmd *cobra.Command, c *client.Client, out *output, args []string) error {
			artifact, err := c.Artifact(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			if !slices.Contains(kinds, artifact.Kind) {
				return spec.Invalidf("%q is a %v, not a %v", args[0], artifact.Kind, kind)
			}
			return run(cmd.Context(), c, out, artifact.Digest, args[1:])
		})
	}
	const reference = "NAME|DIGEST"
	return []*cobra.Command{
		clusterCommand(&cobra.Command{Use: "list", Short: "List a cluster's " + noun + "s", Args: takes()},
			func(cmd *cobra.Command, c *client.Client, out *output, _ []string) error {
				return showAll(out, func(yield func(spec.Artifact, error) bool) {
					for artifact, err := range c.Artifacts(cmd.Context()) {
						if (err != nil || slices.Contains(kinds, artifact.Kind)) && !yield(artifact, err) {
							return
						}
					}
				}, report.Artifacts)
			}),
		on("name", "Point a name at an uploaded "+noun, []string{reference, "NEW-NAME"},
			func(ctx context.Context, c *client.Client, out *output, digest string, rest []string) error {
				artifact, err := c.NameArtifact(ctx, digest, rest[0])
				if err != nil {
					return err
				}
				return showArtifact(out, artifact)
			}),
		on("download", "Copy an uploaded "+noun+" to a file", []string{reference, "FILE"},
			func(ctx context.Context, c *client.Client, _ *output, digest string, rest []string) error {
				if kind == spec.GraphArtifact && hasExtension(rest[0], ".npz") {
					return spec.Invalidf("a download is the file as the cluster holds it, which for 'graph upload' is .gsg; name it so")
				}
				file, err := createFile(rest[0])
				if err != nil {
					return err
				}
				defer file.Close()
				return file.fill(func(w io.Writer) error { return c.Download(ctx, digest, w) })
			}),
		on("delete", "Remove an uploaded "+noun+", with all its names", []string{reference},
			func(ctx context.Context, c *client.Client, _ *output, digest string, _ []string) error {
				return c.DeleteArtifact(ctx, digest)
			}),
	}
}
