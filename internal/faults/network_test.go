package faults

import (
	"slices"
	"time"

	"example.com/laneway/internal/testkit"
)

func (r *run) cutBeforeCommit(target *instance) { r.cutAt(target, beforeCommit) }
func (r *run) cutAfterCommit(target *instance)  { r.cutAt(target, afterCommit) }
func (r *run) cutReply(target *instance)        { r.cutAt(target, beforeReply) }

func (r *run) cutAt(target *instance, at moment) {
	c := r.catch(target, r.busyColumn(), at)
	c.cut()
	c.repeatElsewhere()
}

// freezeAndCut stops all of an instance's queries wherever they happen to be, and then drops every connection.
// In a soak the freeze can outlast every timeout, and what it held up can arrive late.
func (r *run) freezeAndCut(target *instance) {
	longest, thawed := time.Second, time.Duration(0)
	if *soak > 0 {
		longest, thawed = pick(r.random, time.Second, 40*time.Second), pick(r.random, 0, time.Second)
	}
	c := r.catch(target, r.busyColumn(), afterCommit)
	target.back.frozen.Lock()
	r.pause(time.Duration(r.random.Int64N(int64(longest))))
	target.back.frozen.Unlock()
	r.pause(thawed)
	target.back.cutAll()
	c.cut()
	target.front.cutAll()
	c.repeatElsewhere()
}

func (r *run) stallLockHolders(target *instance) {
	r.await("stalled connections have held locks", func() bool { return r.stallThreeWriters(target) })
}

// stallThreeWriters leaves three connections open and silent: one before its commit, one after it, and
// one that has others queued behind it on a busy board. They stay so until other instances have written everywhere.
func (r *run) stallThreeWriters(target *instance) (heldLocks bool) {
	// A board that is free sooner than a writer gives up waiting for it was not locked.
	const lockTimeout = 5 * time.Second
	began := time.Now()
	uncommitted, committed := r.catch(target, r.quiet.Todo, beforeCommit), r.catch(target, r.unwatched.Todo, afterCommit)
	inTheWay := r.catch(target, r.busyColumn(), beforeCommit)

	boards := append([]testkit.Board{r.quiet, r.unwatched}, r.busy...)
	waits := testkit.Concurrently(len(boards), func(i int) time.Duration {
		if r.owner.newCard(boards[i].Todo, 0).settleAvoiding(target) == 0 {
			return never
		}
		return time.Since(began).Round(time.Second / 10)
	})
	r.t.Logf("other instances got the boards back after %v", waits)
	if slices.Max(waits) == never {
		r.t.Fatal("a stalled connection keeps its board")
	}

	// What was held up arrives late: answers from sessions that have since ended, and word of a commit.
	inTheWay.resume()
	uncommitted.resume()
	inTheWay.repeatElsewhere()
	uncommitted.repeatElsewhere()
	committed.resume()
	<-committed.answered
	testkit.Equal(r.t, "the card whose commit was heard of late", []int64{committed.settle(target.next())}, committed.made)
	return waits[0] >= lockTimeout && slices.Max(waits[2:]) >= lockTimeout
}

func (c cardCreation) settleAvoiding(stalled *instance) int64 {
	c.by.retry(stalled.next(), func(on *instance) reply {
		if on == stalled {
			on = on.next()
		}
		return c.attempt(on)
	})
	if c.last.outcome == unknown {
		return 0
	}
	return c.settle(stalled.next())
}
