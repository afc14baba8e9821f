package faults

import (
	"github.com/Shopify/toxiproxy/v2/stream"
)

// A moment is a point in the life of a create, known by what passes a proxy.
type moment struct {
	committed bool
	arm       func(on *instance, key string) *tripwire
}

// These go by PostgreSQL's answers, since a prepared statement passes without its text. A create first reads its
// card, which has the key in its text, and then sends the key's insert with the commit.
var (
	beforeCommit = moment{false, func(on *instance, key string) *tripwire {
		return on.back.arm(stream.Downstream, key)
	}}
	afterCommit = moment{true, func(on *instance, key string) *tripwire {
		return on.back.arm(stream.Downstream, key, "INSERT 0 1", "COMMIT\x00")
	}}
	beforeReply = moment{true, func(on *instance, key string) *tripwire {
		return on.front.arm(stream.Downstream, "201 Created", key)
	}}
)

// A caught create is held at a moment, with its client still waiting.
type caught struct {
	cardCreation
	*tripwire

	on       *instance
	made     []int64
	answered chan struct{}
}

// catch tries again if a create slips by, as one does whose batch is turned away, so a fault never misses.
func (r *run) catch(on *instance, column int64, at moment) (c *caught) {
	r.await("a create is caught", func() bool {
		c = &caught{cardCreation: r.owner.newCard(column, 0), on: on, answered: make(chan struct{})}
		c.tripwire = at.arm(on, c.key)
		r.background.Go(func() {
			defer close(c.answered)
			c.attempt(on)
		})
		select {
		case <-c.tripped:
			if c.made = r.madeWith(c.key); len(c.made) > 0 == at.committed && !isClosed(c.answered) {
				return true
			}
		case <-c.answered:
			if c.last.outcome == done && !c.hasTripped() {
				r.t.Fatal("a create never said the tripwire's words, which must follow the write path")
			}
		}
		c.resume()
		<-c.answered
		c.settle(on.next())
		return false
	})
	return c
}

// repeatElsewhere is for after the fault. The client must have been left in doubt,
// and its repeat must be given the card that was committed, if one was.
func (c *caught) repeatElsewhere() {
	r := c.by.run
	<-c.answered
	if c.last.outcome != unknown {
		r.t.Fatalf("the caught create ended as %s, so the fault missed it", c.last.outcome)
	}
	switch id := c.settle(c.on.next()); {
	case id == 0:
		r.t.Fatalf("the repeat of a create ended as %s", c.last.outcome)
	case len(c.made) == 0:
		r.journal.note("creates stopped before their commit, and repeated")
	case id == c.made[0]:
		r.journal.note("creates committed unanswered, and replayed")
	default:
		r.t.Fatalf("a create committed card %d, and its repeat was given card %d", c.made[0], id)
	}
}

func (r *run) busyColumn() int64 { return pick(r.random, r.busy...).Todo }
