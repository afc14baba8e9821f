package faults

import (
	"flag"
	"slices"
	"testing"
	"time"
)

var (
	seed = flag.Uint64("seed", 1, "decides the order of the faults, their targets and each writer's choices")
	soak = flag.Duration("soak", 0, "repeat the faults for this long; each happens at least once")
)

// A fault breaks something while the writers work, fails unless that had its effect, and mends it.
type fault struct {
	name   string
	inject func(r *run, target *instance)
}

var faults = []fault{
	{"kill an instance in a commit", (*run).killInCommit},
	{"kill an instance in an import", (*run).killInImport},
	{"kill PostgreSQL", (*run).killPostgres},
	{"kill one of PostgreSQL's backends", (*run).killBackend},
	{"end the listeners", (*run).endListeners},
	{"cut a connection before its commit", (*run).cutBeforeCommit},
	{"cut a connection after its commit", (*run).cutAfterCommit},
	{"cut off a reply to a client", (*run).cutReply},
	{"freeze and cut an instance's network", (*run).freezeAndCut},
	{"stall connections that hold locks", (*run).stallLockHolders},
	{"stall readers", (*run).stallReaders},
}

func TestPromisesHoldUnderFaults(t *testing.T) {
	t.Parallel()
	t.Logf("seed %d", *seed)
	r := start(t, *seed)

	for began := time.Now(); r.rounds == 0 || time.Since(began) < *soak; {
		order := slices.Clone(faults)
		r.random.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
		for _, f := range order {
			r.round(f)
		}
	}
	r.round(fault{"no fault", (*run).awaitEveryOutcome})
	t.Log(r.journal.summary())

	r.plantFaults()
}

// round checks everything after one fault, since the reloads that the next causes would hide a lost frame.
func (r *run) round(f fault) {
	const writesAround = 30
	r.rounds++
	began, target := time.Now(), pick(r.random, r.instances...)
	r.t.Logf("round %d, at %s: %s", r.rounds, target.name, f.name)

	stop := r.startWriters()
	r.awaitWrites(writesAround)
	r.inject(f, target)
	r.awaitWrites(writesAround)
	stop()

	for checker, findings := range r.check() {
		r.t.Errorf("%s, after %v:\n%s", checker, time.Since(began), firstOf(findings))
	}
	if r.t.Failed() {
		r.t.FailNow()
	}
}

// inject slows the writers once a fault is only waiting for a timeout or a restart. A soak keeps them at full pace.
func (r *run) inject(f fault, target *instance) {
	defer r.waiting.Store(false)
	defer time.AfterFunc(time.Second, func() { r.waiting.Store(*soak == 0) }).Stop()
	f.inject(r, target)
}
