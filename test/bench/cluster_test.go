//go:build linux

package bench_test

import (
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/graphsiege/graphsiege/client"
	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/internal/clustertest"
)

const (
	cpuSeconds    = "process_cpu_seconds_total"
	residentBytes = "process_resident_memory_bytes"
)

// A bench is a cluster of processes with workers of one slot, and the 1M graph uploaded.
type bench struct {
	*clustertest.Cluster
	client *client.Client
}

func upload(b *testing.B, user *clustertest.User, server string) {
	b.Helper()
	in := load(b, "1M")
	user.Run("graph", "upload", in.graph, "--name", "big", "--server", server)
	user.Run("model", "upload", in.weights, "--name", "weights", "--server", server)
}

func startBench(b *testing.B, workers int, env ...string) bench {
	b.Helper()
	c := clustertest.Start(b, clustertest.Options{Workers: workers, WorkerEnv: env})
	upload(b, c.User, c.Addresses())
	return bench{Cluster: c, client: c.Client()}
}

func job(targets spec.Targets) client.Spec {
	return client.Spec{Graph: "big", Surrogate: "weights", Targets: targets, Budget: spec.Budget{Flips: 5}}
}

func submit(b *testing.B, c *client.Client, s client.Spec) *client.Job {
	b.Helper()
	submitted, err := c.Submit(b.Context(), s)
	if err != nil {
		b.Fatal(err)
	}
	return submitted
}

// timeJob submits a job and reads its results, calling each after every one.
func timeJob(b *testing.B, c *client.Client, s client.Spec, each func(done int)) time.Duration {
	b.Helper()
	start := time.Now()
	read(b, submit(b, c, s), each)
	return time.Since(start)
}

// timeWork times a job until its results are durable, and only then reads them. The client would
// otherwise take its share of the cores that the workers are measured on.
func timeWork(b *testing.B, c *client.Client, s client.Spec) time.Duration {
	b.Helper()
	start, submitted := time.Now(), submit(b, c, s)
	if _, err := submitted.Wait(b.Context()); err != nil {
		b.Fatal(err)
	}
	defer read(b, submitted, nil)
	return time.Since(start)
}

func read(b *testing.B, submitted *client.Job, each func(done int)) {
	b.Helper()
	done := 0
	for _, err := range submitted.Results(b.Context()) {
		if err != nil {
			b.Fatal(err)
		}
		if done++; each != nil {
			each(done)
		}
	}
}

func (c bench) cpu(processes []*clustertest.Process) (seconds float64) {
	for _, p := range processes {
		seconds += c.Metric(p, cpuSeconds)
	}
	return seconds
}

// BenchmarkScaling times one job on one worker and on two, in turns, and reports the median ratio.
func BenchmarkScaling(b *testing.B) {
	byTargets, byCandidates := job(spec.Targets{Random: 150_000}), job(spec.Targets{Random: 256})
	byTargets.Plan = spec.ShardTargets
	byCandidates.Plan, byCandidates.Exhaustive = spec.ShardCandidates, true
	one, two := startBench(b, 1, "GOMAXPROCS=1"), startBench(b, 2, "GOMAXPROCS=1")
	for _, s := range []client.Spec{byTargets, byCandidates} {
		b.Run(s.Plan.String(), func(b *testing.B) {
			timeJob(b, one.client, s, nil) // loads the replicas
			timeJob(b, two.client, s, nil)
			coordinator, workers := -two.cpu(two.Coordinators), -two.cpu(two.Workers)
			var ratios, seconds []float64
			for b.Loop() {
				alone, together := timeWork(b, one.client, s), timeWork(b, two.client, s)
				ratios, seconds = append(ratios, alone.Seconds()/together.Seconds()), append(seconds, together.Seconds())
			}
			coordinator, workers = coordinator+two.cpu(two.Coordinators), workers+two.cpu(two.Workers)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(quantile(seconds, 0.5), "s")
			b.ReportMetric(quantile(ratios, 0.5), "x-one-worker")
			b.ReportMetric(100*coordinator/(coordinator+workers), "coordinator-%cpu")
		})
	}
}

func quantile(values []float64, q float64) float64 {
	return slices.Sorted(slices.Values(values))[int(q*float64(len(values)-1)+0.5)]
}

// BenchmarkCampaign streams a result for each of a million nodes, and watches the coordinator's memory.
func BenchmarkCampaign(b *testing.B) {
	c := startBench(b, 2)
	peaks := map[int]float64{} // by quarter
	for b.Loop() {
		timeJob(b, c.client, job(spec.Targets{Set: spec.All}), func(done int) {
			if quarter := (done - 1) / 250_000; done%25_000 == 0 {
				peaks[quarter] = max(peaks[quarter], c.Metric(c.Coordinators[0], residentBytes)/1e6)
			}
		})
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(b.Elapsed().Seconds()/float64(b.N), "s")
	for quarter, peak := range peaks {
		b.ReportMetric(peak, "MB-in-quarter-"+strconv.Itoa(quarter+1))
	}
}

// BenchmarkLatency times jobs of one target, from submission to result, on a warm server.
func BenchmarkLatency(b *testing.B) {
	b.Run("serve", func(b *testing.B) {
		user := clustertest.NewUser(b)
		server := clustertest.Serve(b, user)
		upload(b, user, server.Address)
		latencies(b, user, server.Address)
	})
	b.Run("processes", func(b *testing.B) {
		c := startBench(b, 2)
		latencies(b, c.User, c.Addresses())
	})
}

func latencies(b *testing.B, user *clustertest.User, server string) {
	b.Helper()
	c := clustertest.NewClient(b, client.Config{Addresses: []string{server}, Token: user.Token()})
	timeJob(b, c, job(spec.Targets{Random: 5000}), nil)
	sample := func(name string, attack func(b *testing.B, target string) time.Duration) {
		b.Run(name, func(b *testing.B) {
			var ms []float64
			for b.Loop() {
				for range 20 {
					ms = append(ms, 1000*attack(b, strconv.Itoa(len(ms))).Seconds())
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(quantile(ms, 0.5), "median-ms")
			b.ReportMetric(quantile(ms, 0.95), "p95-ms")
		})
	}
	bySDK := func(b *testing.B, target string) time.Duration {
		b.Helper()
		return timeJob(b, c, job(spec.Targets{IDs: []string{target}}), nil)
	}
	sample("SDK", bySDK)
	sample("CLI", func(b *testing.B, target string) time.Duration {
		b.Helper()
		return run(b, user, input{"big", "weights"}.attack("--budget 5 --server "+server+" --targets "+target)).wall
	})

	long := job(spec.Targets{Set: spec.All})
	long.Influencers = 5
	campaign := submit(b, c, long)
	info := func() spec.Job {
		info, err := campaign.Info(b.Context())
		if err != nil {
			b.Fatal(err)
		}
		return info
	}
	clustertest.Await(b, "the campaign runs", func() bool { return info().Done > 0 })
	sample("SDK-during-campaign", bySDK)
	if info().State != spec.Running {
		b.Fatal("the campaign ended too soon")
	}
}
