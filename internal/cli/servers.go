package cli

import (
	"cmp"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/graphsiege/graphsiege/coordinator"
	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/internal/credentials"
	"github.com/graphsiege/graphsiege/internal/daemon"
	"github.com/graphsiege/graphsiege/internal/standalone"
	"github.com/graphsiege/graphsiege/worker"
)

const defaultListen = "127.0.0.1:7433"

// serverCommand adds the flags that every server has, and sets up its log.
func serverCommand(cmd *cobra.Command, server *daemon.Server, listen string) *pflag.FlagSet {
	flags := cmd.Flags()
	flags.StringVar(&server.Listen, "listen", listen, "the `ADDRESS` to listen on; beyond loopback it needs TLS and supplied tokens")
	flags.StringVar(&server.MetricsListen, "metrics-listen", "", "serve /metrics (with the token) and /healthz on this `ADDRESS`")
	addTokenFlag(flags, &server.TokenFile)
	addTLSFlags(flags, &server.TLS, "tls", "peers")
	flags.BoolVar(&server.MutualTLS, "mutual-tls", false, "require every peer to show a certificate that --tls-ca signed")
	flags.DurationVar(&server.Grace, "grace", 20*time.Second, "how long calls in flight may go on at shutdown")
	var level slog.Level
	flags.Var(choice{&level, "LEVEL"}, "log-level", "debug, info, warn or error")
	logJSON := flags.Bool("log-json", false, "log JSON Lines instead of text")
	cmd.Args = takes()
	cmd.PreRun = func(cmd *cobra.Command, _ []string) {
		options := &slog.HandlerOptions{Level: level}
		if server.Log = slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), options)); *logJSON {
			server.Log = slog.New(slog.NewJSONHandler(cmd.ErrOrStderr(), options))
		}
	}
	return flags
}

// addMemberFlags adds the flags of a process that joins a cluster of several.
func addMemberFlags(flags *pflag.FlagSet, server *daemon.Server, etcd *daemon.Etcd) {
	flags.StringVar(&server.Advertise, "advertise", "", "the `ADDRESS` at which peers reach this process (default: where it listens)")
	flags.StringVar(&server.WorkerTokenFile, "worker-token-file", "", "read the workers' token from this `FILE`, in place of "+credentials.WorkerVariable)
	flags.StringSliceVar(&etcd.URLs, "etcd", nil, "the `URLS` of etcd's members, with commas")
	addTLSFlags(flags, &etcd.TLS, "etcd", "etcd")
}

func addLimitFlags(flags *pflag.FlagSet, config *coordinator.Config) {
	config.MaxUploadBytes, config.MaxJobs = coordinator.DefaultMaxUploadBytes, coordinator.DefaultMaxJobs
	flags.Var(byteSize{&config.MaxUploadBytes}, "max-upload", "the largest graph or model to accept")
	flags.Var(positive{&config.MaxJobs}, "max-jobs", "the most unfinished jobs to accept")
}

func addCacheFlags(flags *pflag.FlagSet, config *worker.CacheConfig) {
	config.DiskBytes = worker.DefaultDiskBytes
	flags.Var(byteSize{&config.MemoryBytes}, "max-memory", "memory for graphs and their tables (default: three quarters of all)")
	flags.Var(byteSize{&config.DiskBytes}, "max-disk", "disk for cached replicas")
}

func required(flag, value string) error {
	if value == "" {
		return spec.Invalidf("--%s is required", flag)
	}
	return nil
}

// defaultDataDir is not a cache directory: it holds results, which no cleaner may remove.
func defaultDataDir() string {
	home, err := os.UserHomeDir()
	if data := os.Getenv("XDG_DATA_HOME"); data != "" || err == nil {
		return filepath.Join(cmp.Or(data, filepath.Join(home, ".local", "share")), "graphsiege")
	}
	return ""
}

func serveCommand() *cobra.Command {
	var server daemon.Server
	var config standalone.Config
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run etcd, a coordinator and workers in one process",
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := required("data-dir", config.Dir); err != nil {
				return err
			}
			return daemon.RunStandalone(cmd.Context(), server, config)
		},
	}
	flags := serverCommand(cmd, &server, defaultListen)
	flags.StringVar(&config.Dir, "data-dir", defaultDataDir(), "the `DIR` for jobs, graphs and results")
	flags.StringVar(&config.Store, "store", "", "keep graphs and results in another directory, or at an s3:// `URL`")
	addWorkersFlag(flags, &config.Workers)
	addLimitFlags(flags, &config.Coordinator)
	addCacheFlags(flags, &config.Cache)
	return cmd
}

func coordinatorCommand() *cobra.Command {
	var server daemon.Server
	var etcd daemon.Etcd
	var store string
	var config coordinator.Config
	cmd := &cobra.Command{
		Use:   "coordinator --etcd URLS --store DIR|URL",
		Short: "Run a coordinator; of several, etcd elects one to run the jobs",
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := cmp.Or(required("etcd", strings.Join(etcd.URLs, "")), required("store", store)); err != nil {
				return err
			}
			return daemon.RunCoordinator(cmd.Context(), server, etcd, store, config)
		},
	}
	flags := serverCommand(cmd, &server, defaultListen)
	addMemberFlags(flags, &server, &etcd)
	flags.StringVar(&store, "store", "", "a directory or an s3:// `URL` that every coordinator can reach")
	addLimitFlags(flags, &config)
	return cmd
}

func workerCommand() *cobra.Command {
	var server daemon.Server
	var etcd daemon.Etcd
	var config worker.CacheConfig
	slots := runtime.GOMAXPROCS(0)
	cmd := &cobra.Command{
		Use:   "worker --etcd URLS --data-dir DIR",
		Short: "Run a worker; SIGTERM drains it",
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := cmp.Or(required("etcd", strings.Join(etcd.URLs, "")), required("data-dir", config.Dir)); err != nil {
				return err
			}
			return daemon.RunWorker(cmd.Context(), server, etcd, slots, config)
		},
	}
	flags := serverCommand(cmd, &server, "127.0.0.1:0")
	addMemberFlags(flags, &server, &etcd)
	flags.StringVar(&config.Dir, "data-dir", "", "a `DIR` of this worker's own, for cached replicas")
	flags.Var(positive{&slots}, "slots", "searches to run at once")
	addCacheFlags(flags, &config)
	return cmd
}
