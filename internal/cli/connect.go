package cli

import (
	"cmp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/graphsiege/graphsiege/client"
	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/internal/credentials"
	"github.com/graphsiege/graphsiege/internal/report"
	"github.com/graphsiege/graphsiege/internal/wire"
)

// remote holds the flags that reach a cluster.
type remote struct {
	addresses []string
	tokenFile string
	tls       credentials.TLSFiles
}

func (r *remote) addFlags(flags *pflag.FlagSet) {
	flags.StringSliceVar(&r.addresses, "server", nil, "the coordinators' `ADDRESSES`, as host:port with commas")
	addTokenFlag(flags, &r.tokenFile)
	addTLSFlags(flags, &r.tls, "tls", "the cluster")
}

func addTokenFlag(flags *pflag.FlagSet, file *string) {
	flags.StringVar(file, "token-file", "", "read the clients' token from this `FILE`, in place of "+credentials.ClientVariable)
}

func addTLSFlags(flags *pflag.FlagSet, files *credentials.TLSFiles, prefix, peer string) {
	flags.StringVar(&files.Cert, prefix+"-cert", "", "PEM `FILE` with the certificate to show to "+peer)
	flags.StringVar(&files.Key, prefix+"-key", "", "PEM `FILE` with that certificate's key")
	flags.StringVar(&files.CA, prefix+"-ca", "", "PEM `FILE` with the authority that signs for "+peer)
}

func (r *remote) given() bool { return len(r.addresses) > 0 }

// check refuses the flags that need a server when there is none, and those that need none when there is one.
func (r *remote) check(cmd *cobra.Command) error {
	if r.given() {
		return refuse(cmd, "with --server", "workers", "runs-dir")
	}
	return refuse(cmd, "without --server", "token-file", "tls-cert", "tls-key", "tls-ca", "detach", "idempotency-key")
}

func (r *remote) connect() (*client.Client, error) {
	if !r.given() {
		return nil, spec.Invalidf("this command needs a cluster: give --server, or set GRAPHSIEGE_SERVER")
	}
	addresses := wire.Each(r.addresses, strings.TrimSpace)
	if err := cmp.Or(wire.Each(addresses, wire.CheckAddress)...); err != nil {
		return nil, err
	}
	tlsConfig, err := r.tls.Config()
	if err != nil {
		return nil, err
	}
	token, err := r.token(addresses)
	if err != nil {
		return nil, err
	}
	return client.New(client.Config{Addresses: addresses, Token: token, TLS: tlsConfig})
}

// token never offers the local token to another machine.
func (r *remote) token(addresses []string) (string, error) {
	token, err := credentials.SuppliedToken(r.tokenFile, credentials.ClientVariable)
	switch {
	case token != "" || err != nil:
		return token, err
	case slices.ContainsFunc(addresses, func(a string) bool { return !wire.IsLoopback(a) }):
		return "", spec.Errorf(spec.ErrUnauthenticated, "no token: set %s, or give --token-file", credentials.ClientVariable)
	default:
		return credentials.LocalToken()
	}
}

// clusterCommand completes a command that only makes sense with --server.
func clusterCommand(cmd *cobra.Command, run func(cmd *cobra.Command, c *client.Client, out *output, args []string) error) *cobra.Command {
	var cluster remote
	cluster.addFlags(cmd.Flags())
	out := newOutput(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		c, err := cluster.connect()
		if err != nil {
			return err
		}
		defer c.Close()
		return run(cmd, c, out, args)
	}
	return cmd
}

func statusCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "status", Short: "Show a cluster's members and unfinished jobs", Args: takes()}
	return clusterCommand(cmd, func(cmd *cobra.Command, c *client.Client, out *output, _ []string) error {
		status, err := c.Status(cmd.Context())
		if err != nil {
			return err
		}
		return show(out, status, report.Cluster)
	})
}
