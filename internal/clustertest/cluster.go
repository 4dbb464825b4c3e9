package clustertest

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/graphsiege/graphsiege/client"
	"github.com/graphsiege/graphsiege/internal/credentials"
	"github.com/graphsiege/graphsiege/internal/membership"
	"github.com/graphsiege/graphsiege/internal/wire"
	pb "github.com/graphsiege/graphsiege/proto/graphsiege/v1"
)

// Options describe a cluster.
type Options struct {
	// EtcdMembers and Coordinators are 1 if zero. Workers may be zero.
	EtcdMembers, Coordinators, Workers int
	// The arguments come last, so they override the harness's own. Workers have one slot by default.
	CoordinatorArgs, WorkerArgs []string
	CoordinatorEnv, WorkerEnv   []string
	// Store is a temporary directory by default.
	Store string
	// MutualTLS, if set, is the identity of every server and client, and of etcd.
	MutualTLS credentials.TLSFiles
}

// A Cluster is etcd, coordinators and workers, each a real process on loopback.
type Cluster struct {
	// User runs commands that find the clients' token.
	User                  *User
	Etcd                  *Etcd
	Coordinators, Workers []*Process
	// ClientToken and WorkerToken differ, as they must beyond loopback.
	ClientToken, WorkerToken string
	// Store is where the coordinators keep files.
	Store string

	tb      testing.TB
	options Options
}

// Start returns once every member has joined.
func Start(tb testing.TB, options Options) *Cluster {
	tb.Helper()
	c := &Cluster{ClientToken: rand.Text(), WorkerToken: rand.Text(), Store: cmp.Or(options.Store, tb.TempDir()), tb: tb, options: options}
	c.User = NewUser(tb, credentials.ClientVariable+"="+c.ClientToken)
	c.Etcd = StartEtcd(tb, max(options.EtcdMembers, 1), options.MutualTLS)
	for i := range max(options.Coordinators, 1) {
		p := &Process{Name: fmt.Sprint("coordinator-", i+1)}
		args := append([]string{"coordinator", "--store", c.Store}, options.CoordinatorArgs...)
		c.Coordinators = append(c.Coordinators, c.launchMember(p, Binary(tb), args, options.CoordinatorEnv))
	}
	for range options.Workers {
		c.launchWorker(Binary(tb))
	}
	c.AwaitListed(slices.Concat(c.Coordinators, c.Workers)...)
	c.awaitKnown(c.Workers...)
	return c
}

// awaitKnown returns once the running coordinators have heard of the workers, on whom a job's plan depends.
func (c *Cluster) awaitKnown(workers ...*Process) {
	c.tb.Helper()
	for _, coordinator := range c.Coordinators {
		for _, w := range workers {
			Await(c.tb, coordinator.Name+" to hear of "+w.Name, func() bool {
				return !coordinator.Running() || strings.Contains(coordinator.Log(), w.Address)
			})
		}
	}
}

// launchMember takes the command and then its own arguments.
func (c *Cluster) launchMember(p *Process, binary string, args, env []string) *Process {
	c.tb.Helper()
	p.Address, p.MetricsAddress = ReserveAddress(c.tb), ReserveAddress(c.tb)
	common := []string{"--listen", p.Address, "--metrics-listen", p.MetricsAddress, "--etcd", strings.Join(c.Etcd.URLs, ",")}
	if files := c.options.MutualTLS; files.Cert != "" {
		common = slices.Concat(common, TLSArgs("tls", files), TLSArgs("etcd", files), []string{"--mutual-tls"})
	}
	cmd := c.User.Command(slices.Insert(args, 1, common...)...)
	cmd.Path, cmd.Env = binary, slices.Concat(cmd.Env, []string{credentials.WorkerVariable + "=" + c.WorkerToken}, env)
	return launch(c.tb, p, cmd)
}

// TLSArgs returns the flags --PREFIX-cert, --PREFIX-key and --PREFIX-ca.
func TLSArgs(prefix string, files credentials.TLSFiles) []string {
	return []string{"--" + prefix + "-cert", files.Cert, "--" + prefix + "-key", files.Key, "--" + prefix + "-ca", files.CA}
}

func (c *Cluster) launchWorker(binary string, extra ...string) *Process {
	c.tb.Helper()
	p := &Process{Name: fmt.Sprint("worker-", len(c.Workers)+1), Dir: c.tb.TempDir()}
	args := slices.Concat([]string{"worker", "--data-dir", p.Dir, "--slots", "1"}, c.options.WorkerArgs, extra)
	c.Workers = append(c.Workers, c.launchMember(p, binary, args, c.options.WorkerEnv))
	return p
}

// AddWorker starts one more worker, with those arguments added, and returns once it has joined.
func (c *Cluster) AddWorker(args ...string) *Process {
	c.tb.Helper()
	p := c.launchWorker(Binary(c.tb), args...)
	c.AwaitListed(p)
	c.awaitKnown(p)
	return p
}

// OtherVersion is the version of the worker that [Cluster.AddWorkerOfOtherVersion] starts.
const OtherVersion = "v0.0.0-other"

var otherBinary = builder("graphsiege-other", "./cmd/graphsiege", fmt.Sprint("-race=", underRaceDetector()),
	"-buildvcs=false", "-ldflags=-X github.com/graphsiege/graphsiege/internal/version.release="+OtherVersion)

// AddWorkerOfOtherVersion is [Cluster.AddWorker] for a build of [OtherVersion].
func (c *Cluster) AddWorkerOfOtherVersion() *Process {
	c.tb.Helper()
	p := c.launchWorker(otherBinary(c.tb))
	c.AwaitListed(p)
	return p
}

// members returns nothing while etcd is out of reach.
func (c *Cluster) members() (coordinators, workers []*pb.Member) {
	coordinators, workers, _ = membership.List(c.tb.Context(), c.Etcd.Client)
	return coordinators, workers
}

// AwaitListed returns once etcd lists a member at the address of each process.
func (c *Cluster) AwaitListed(processes ...*Process) {
	c.tb.Helper()
	for _, p := range processes {
		Await(c.tb, p.Name+" to join", func() bool {
			p.mustRun()
			return slices.Contains(wire.Each(slices.Concat(c.members()), (*pb.Member).GetAddress), p.Address)
		})
	}
}

// Leader waits for etcd to name a running coordinator as the leader.
func (c *Cluster) Leader() *Process {
	c.tb.Helper()
	var i int
	Await(c.tb, "a leader", func() bool {
		listed, _ := c.members()
		i = slices.IndexFunc(c.Coordinators, func(p *Process) bool {
			return len(listed) > 0 && listed[0].GetAddress() == p.Address && p.Running()
		})
		return i >= 0
	})
	return c.Coordinators[i]
}

// Addresses returns the value for --server.
func (c *Cluster) Addresses() string {
	return strings.Join(wire.Each(c.Coordinators, func(p *Process) string { return p.Address }), ",")
}

// Client returns a client of every coordinator, which is closed with the test.
func (c *Cluster) Client() *client.Client {
	c.tb.Helper()
	tlsConfig, err := c.options.MutualTLS.Config()
	if err != nil {
		c.tb.Fatal(err)
	}
	return NewClient(c.tb, client.Config{Addresses: strings.Split(c.Addresses(), ","), Token: c.ClientToken, TLS: tlsConfig})
}

// NewClient returns a client that is closed with the test.
func NewClient(tb testing.TB, config client.Config) *client.Client {
	tb.Helper()
	c, err := client.New(config)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = c.Close() })
	return c
}
