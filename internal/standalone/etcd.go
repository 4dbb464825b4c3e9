package standalone

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"

	"go.etcd.io/etcd/server/v3/embed"
	"go.etcd.io/etcd/server/v3/storage/backend"
	"go.uber.org/zap"
)

// etcd would map 10 GiB at once, and panic where a scheduler limits a job's address space. The
// mapping grows with the database.
func init() { backend.InitialMmapSize = 64 << 20 }

// startEtcd starts a member that opens no port: its own ports have no authentication.
func startEtcd(ctx context.Context, dir string) (*embed.Etcd, error) {
	config := embed.NewConfig()
	config.Dir = dir
	config.ListenClientUrls, config.ListenPeerUrls, config.AdvertiseClientUrls = nil, nil, nil
	config.AdvertisePeerUrls = []url.URL{{Scheme: "http", Host: "127.0.0.1:0"}}
	config.InitialCluster = config.InitialClusterFromName(config.Name)
	config.ZapLoggerBuilder = embed.NewZapLoggerBuilder(zap.NewNop())
	// A lone member waits out an election timeout before it elects itself.
	config.TickMs, config.ElectionMs = 2, 10
	// Without compaction, the history of progress records would fill etcd's quota.
	config.AutoCompactionMode, config.AutoCompactionRetention = embed.CompactorModePeriodic, "5m"

	etcd, err := embed.StartEtcd(config)
	if err != nil {
		return nil, fmt.Errorf("starting etcd in %s: %w", dir, err)
	}
	select {
	case <-etcd.Server.ReadyNotify():
		return etcd, nil
	case <-etcd.Server.StopNotify():
	case <-ctx.Done():
	}
	etcd.Close()
	return nil, fmt.Errorf("starting etcd in %s: %w", dir, cmp.Or(ctx.Err(), errors.New("it stopped")))
}
