package faults

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"example.com/laneway/internal/testkit"
)

// A creation makes one card, comment or board. Its key is also in that thing's text, so copies can be counted.
type creation struct {
	request

	by      client
	inDoubt bool // an attempt's outcome is unknown
	last    reply
	id      int64
}

func (c *creation) attempt(on *instance) reply {
	c.last = c.by.send(on, c.request)
	c.inDoubt = c.inDoubt || c.last.outcome == unknown
	return c.last
}

// settle repeats the request until its outcome is known, and returns the id of what it made, or 0.
func (c *creation) settle(on *instance) int64 {
	if c.last.outcome == "" || c.last.outcome == unknown {
		c.by.retry(on, c.attempt)
	}
	if c.last.outcome == done {
		made := decode[struct {
			ID      int64 `json:"id"`
			BoardID int64 `json:"board_id"`
		}](c.by, c.last)
		c.id = cmp.Or(made.ID, made.BoardID)
	}
	c.by.creates.add(c)
	return c.id
}

func (c client) newComment(card int64) *creation {
	key := c.newName()
	return &creation{by: c, request: request{"comment", fmt.Sprintf("POST /cards/%d/comments", card), JSON{"body": key}, key}}
}

// A ledger is the creations that have been settled.
type ledger struct {
	mu  sync.Mutex
	all []*creation
}

func (l *ledger) add(c *creation) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.all = append(l.all, c)
}

const everythingMade = `
	SELECT split_part(description, E'\n', 1) AS key, id FROM cards
	UNION ALL SELECT body, id FROM comments
	UNION ALL SELECT title, canvas_id FROM revisions WHERE canvas_id IS NOT NULL AND version = 1
	UNION ALL SELECT title, id FROM canvases WHERE version = 1
	UNION ALL SELECT name, id FROM boards`

func (r *run) madeWith(key string) []int64 {
	return testkit.Column[int64](r.db.SQL, "SELECT id FROM ("+everythingMade+") made WHERE key = $1", key)
}

// eachCreation collects what judge says of each creation, given the ids of all that bear its key.
func (r *run) eachCreation(judge func(c *creation, made []int64) string) (findings []string) {
	byKey := testkit.Value[map[string][]int64](r.db.SQL,
		"SELECT jsonb_object_agg(key, ids) FROM (SELECT key, array_agg(id) AS ids FROM ("+everythingMade+") made GROUP BY key) keys")
	r.creates.mu.Lock()
	defer r.creates.mu.Unlock()
	for _, c := range r.creates.all {
		if verdict := judge(c, byKey[c.key]); verdict != "" {
			findings = append(findings, fmt.Sprintf("%s with key %s %s", c.route, c.key, verdict))
		}
	}
	return findings
}

func (r *run) lostCreates() []string {
	return r.eachCreation(func(c *creation, made []int64) string {
		if c.last.outcome == done && !slices.Contains(made, c.id) {
			return fmt.Sprintf("was acknowledged as %d, which is not there", c.id)
		}
		return ""
	})
}

// surplusCreates allows for an attempt in doubt that commits after its repeat was refused.
func (r *run) surplusCreates() []string {
	return r.eachCreation(func(c *creation, made []int64) string {
		if len(made) > 1 || len(made) == 1 && c.last.outcome != done && !c.inDoubt {
			return fmt.Sprintf("ended as %s, and made %d", c.last.outcome, len(made))
		}
		return ""
	})
}
