package faults

import (
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"example.com/laneway/internal/testkit"
)

// A writer makes random changes to the few cards and the canvas that all of a round's writers share.
type writer struct {
	drawer

	dice   *rand.Rand
	shared []int64
	copies map[int64]cardState // as it last read them
}

// startWriters returns a function that waits for the requests under way.
func (r *run) startWriters() (stop func()) {
	on := r.instances[0]
	r.emptyLimitedColumns(on)
	var shared []int64
	for _, board := range slices.Repeat(r.busy, 2) {
		shared = append(shared, r.owner.newCard(board.Todo, 0).settle(on))
	}
	canvas := r.owner.newCanvas(on, pick(r.random, r.busy...).ID)

	var stopped atomic.Bool
	var working sync.WaitGroup
	for _, c := range r.writers {
		w := &writer{
			drawer: drawer{client: c, canvas: canvas}, shared: shared, copies: map[int64]cardState{},
			dice: rand.New(rand.NewPCG(r.seed, uint64(r.rounds*writerCount+c.seat))),
		}
		working.Go(func() {
			for !stopped.Load() && r.pause(w.nextPause()) {
				w.act(pick(w.dice, r.instances...))
			}
		})
	}
	r.background.Go(working.Wait)
	return func() {
		stopped.Store(true)
		working.Wait()
	}
}

func (w *writer) nextPause() time.Duration {
	pause := time.Duration(w.dice.IntN(40)) * time.Millisecond
	if w.waiting.Load() {
		return 20 * pause
	}
	return pause
}

func (r *run) emptyLimitedColumns(on *instance) {
	for _, board := range r.busy {
		for _, id := range testkit.Column[int64](r.db.SQL, "SELECT card_id FROM memberships WHERE column_id = $1 AND left_at IS NULL", board.Doing) {
			if r.cards.knows(id) {
				r.owner.retryCard(on, move(id, board.Done, 0))
			}
		}
	}
}

// act reads before it writes, so that an outage adds few unknown outcomes to the histories.
func (w *writer) act(on *instance) {
	id, other := pick(w.dice, w.shared...), pick(w.dice, w.shared...)
	fresh := w.cardIn(w.sendCard(on, readCard(id)))
	if fresh == nil {
		w.pause(retryPause)
		return
	}
	base := *fresh
	if old, ok := w.copies[id]; ok && w.dice.IntN(2) == 0 {
		base = old
	}
	w.copies[id] = *fresh
	board := pick(w.dice, w.busy...)
	column := pick(w.dice, board.Todo, board.Doing, board.Doing, board.Done)

	switch roll := w.dice.IntN(100); {
	case fresh.Archived && roll < 60:
		w.change(on, setArchived(id, false))
	case roll < 10:
		w.newCard(column, pick(w.dice, 0, id)).settle(on)
	case roll < 16:
		w.newComment(id).settle(on)
	case roll < 28:
		w.change(on, move(id, column, 0))
	case roll < 34 && other != id && w.copies[other].Column != 0:
		w.change(on, move(id, w.copies[other].Column, other))
	case roll < 46:
		w.change(on, retitle(id, base, w.newName()))
	case roll < 60:
		if after := w.change(on, merge(id, base, w.seat, w.newName())); after.outcome == done && base.Version < fresh.Version {
			w.journal.note(mergedOverOthers)
		}
	case roll < 68:
		w.change(on, link(id, pick(w.dice, 0, other, other)))
	case roll < 72:
		w.change(on, estimate(id, pick(w.dice, 0.5, 3, 8)))
	case roll < 76:
		w.change(on, setArchived(id, true))
	default:
		w.draw(on)
	}
}

// change repeats a request in doubt on another instance. To the history, that is a request of its own.
func (w *writer) change(on *instance, req cardRequest) reply {
	if rep := w.sendCard(on, req); rep.outcome != unknown {
		return rep
	}
	return w.sendCard(on.next(), req)
}

func (w *writer) draw(on *instance) {
	if w.dice.IntN(4) > 0 {
		w.take(on)
	}
	if w.holds || w.dice.IntN(3) == 0 {
		w.save(on.next(), w.version-pick[int64](w.dice, 0, 0, 0, 1))
	}
	if w.holds && w.dice.IntN(3) > 0 {
		w.release(on)
	}
}

func (r *run) awaitWrites(n int) {
	goal := r.journal.count(acknowledged) + n
	r.await("more writes are acknowledged", func() bool { return r.journal.count(acknowledged) >= goal })
}

const mergedOverOthers = "merges from a stale version"

// awaitEveryOutcome keeps the run going until the checkers have had each kind of write and refusal to judge.
func (r *run) awaitEveryOutcome(*instance) {
	for _, event := range []string{
		"create: done", "comment: done", "move: done", "move: wip_limit", "edit: done", "edit: stale_version", mergedOverOthers,
		"link: done", "link: cycle", "estimate: done", "archive: done", "restore: done",
		"take lease: done", "take lease: leased", "release lease: done", "save canvas: done", "save canvas: leased", "save canvas: stale_version",
	} {
		r.await("the writers have met "+event, func() bool { return r.journal.count(event) > 0 })
	}
}
