package faults

import (
	"math/rand/v2"

	"github.com/graphsiege/graphsiege/internal/clustertest"
)

// A blow is a fault that has been aimed.
type blow struct {
	inflict func(*attack)
	// mend, if set, is called once the job has gone on without it.
	mend func()
}

// A fault is one kind of blow.
type fault struct {
	name string
	// needs gives the smallest cluster that can go on while the fault lasts.
	needs clustertest.Options
	aim   aimer
}

func (f fault) fits(o clustertest.Options) bool {
	return o.EtcdMembers >= f.needs.EtcdMembers && o.Coordinators >= f.needs.Coordinators && o.Workers >= f.needs.Workers
}

var (
	spareWorker      = clustertest.Options{Workers: 2}
	spareCoordinator = clustertest.Options{Coordinators: 2}
	spareEtcd        = clustertest.Options{EtcdMembers: 3}
)

var catalogue = []fault{
	{"worker killed", spareWorker, kill(anyWorker)},
	{"worker paused", spareWorker, pause(anyWorker)},
	{"worker drained", spareWorker, terminate(anyWorker)},
	{name: "all workers restarted", aim: restartAll(func(c *clustertest.Cluster) []*clustertest.Process { return c.Workers })},
	{name: "worker added", aim: func(c *clustertest.Cluster, _ *rand.Rand) blow {
		return blow{inflict: func(*attack) { c.AddWorker() }}
	}},

	{"leader killed", spareCoordinator, kill(leader)},
	{"leader paused", spareCoordinator, pause(leader)},
	{"leader shut down", spareCoordinator, terminate(leader)},
	{name: "all coordinators restarted", aim: restartAll(func(c *clustertest.Cluster) []*clustertest.Process { return c.Coordinators })},

	{"etcd leader killed", spareEtcd, kill(etcdLeader)},
	{"etcd member killed", spareEtcd, kill(anyEtcdMember)},
	{"etcd member paused", spareEtcd, pause(anyEtcdMember)},
	{name: "etcd leader restarted", aim: restartAll(func(c *clustertest.Cluster) []*clustertest.Process {
		return []*clustertest.Process{c.Etcd.Leader()}
	})},

	{name: "client restarted", aim: onAttack(func(a *attack) {
		a.command.Kill()
		a.launch()
	})},
	{name: "job canceled and resumed", aim: onAttack(func(a *attack) {
		check(a.t, a.job.Cancel(a.t.Context()))
		check(a.t, a.job.Resume(a.t.Context()))
		a.command.Kill() // it may have seen the cancellation
		a.launch()
	})},
}

type (
	aimer  = func(*clustertest.Cluster, *rand.Rand) blow
	victim func(*clustertest.Cluster, *rand.Rand) *clustertest.Process
)

func pick[T any](random *rand.Rand, from ...T) T { return from[random.IntN(len(from))] }

func anyWorker(c *clustertest.Cluster, random *rand.Rand) *clustertest.Process {
	return pick(random, c.Workers...)
}

func anyEtcdMember(c *clustertest.Cluster, random *rand.Rand) *clustertest.Process {
	return pick(random, c.Etcd.Members...)
}

func leader(c *clustertest.Cluster, _ *rand.Rand) *clustertest.Process     { return c.Leader() }
func etcdLeader(c *clustertest.Cluster, _ *rand.Rand) *clustertest.Process { return c.Etcd.Leader() }

func kill(v victim) aimer {
	return v.suffers((*clustertest.Process).Kill, (*clustertest.Process).Restart)
}
func pause(v victim) aimer {
	return v.suffers((*clustertest.Process).Pause, (*clustertest.Process).Wake)
}
func terminate(v victim) aimer {
	return v.suffers((*clustertest.Process).Terminate, (*clustertest.Process).Restart)
}

func (v victim) suffers(harm, mend func(*clustertest.Process)) aimer {
	return func(c *clustertest.Cluster, random *rand.Rand) blow {
		p := v(c, random)
		return blow{inflict: func(*attack) { harm(p) }, mend: func() { mend(p) }}
	}
}

// restartAll kills every one of the processes before it starts any again.
func restartAll(choose func(*clustertest.Cluster) []*clustertest.Process) aimer {
	return func(c *clustertest.Cluster, _ *rand.Rand) blow {
		victims := choose(c)
		return blow{inflict: func(*attack) {
			for _, p := range victims {
				p.Kill()
			}
			for _, p := range victims {
				p.Restart()
			}
		}}
	}
}

func onAttack(inflict func(*attack)) aimer {
	return func(*clustertest.Cluster, *rand.Rand) blow { return blow{inflict: inflict} }
}
