package trello

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"example.com/laneway/internal/transfer/draft"
)

// replay turns a card's events, oldest first, into its visits. Where the file does not show
// an arrival, the visit starts when the card is first known to have been there, and is marked.
func (c *converter) replay(source *card, events []event, converted *draft.Card) {
	converted.CreatedAt, converted.CreatedAtEstimated = c.creation(source, events)
	t := trail{columns: c.columns}
	c.begin(&t, source, events, converted)

	for _, e := range events {
		switch e.kind {
		case arrived:
			t.enter(e.to, e.at, e.by, true)
		case moved:
			if e.from != t.list {
				t.enter(e.from, e.at, "", true)
			}
			t.enter(e.to, e.at, e.by, !t.onBoard(e.from))
			if !t.onBoard(e.from) || !t.onBoard(e.to) {
				c.board.Warnings.AddFor("move", source.Name, "Moves to or from lists that are no longer on the board were left out.")
			}
		case archived:
			t.archive(e.at)
		case restored:
			t.restore(e.at, e.by, false)
		case created, commented:
		}
	}

	// The card's current state wins over whatever the events led to.
	end := latest(t.at, source.LastActivity)
	if t.list != source.ListID {
		t.enter(source.ListID, end, "", true)
		if t.onBoard(source.ListID) {
			t.visits[len(t.visits)-1].EntryUnknown = true
		}
	}
	if !source.Closed {
		t.restore(end, "", true)
	} else if !t.archived {
		t.archive(latest(t.at, cmp.Or(source.ClosedAt, end)))
		if source.ClosedAt.IsZero() {
			c.warn(source, "Where the file does not show when a card was archived, its last activity stands for that.")
		}
	}
	converted.Visits = t.visits
}

func (c *converter) creation(source *card, events []event) (at time.Time, estimated bool) {
	if i := slices.IndexFunc(events, func(e event) bool { return e.kind == created }); i >= 0 {
		return earliest(events[i].at, events[0].at), false
	}
	at = cmp.Or(source.LastActivity, c.now)
	// An id begins with the second in which it was made.
	if seconds, err := strconv.ParseUint(source.ID[:min(8, len(source.ID))], 16, 32); err == nil && len(source.ID) == 24 {
		at = earliest(at, time.Unix(int64(seconds), 0).UTC())
	}
	if len(events) > 0 {
		at = earliest(at, events[0].at)
	}
	return at, true
}

// begin puts the card in the first list that it is known to have been in.
func (c *converter) begin(t *trail, source *card, events []event, converted *draft.Card) {
	list := source.ListID
	if i := slices.IndexFunc(events, func(e event) bool { return e.kind == moved || e.kind == arrived }); i >= 0 {
		list = events[i].from
	}
	if i := slices.IndexFunc(events, func(e event) bool { return e.kind == created }); i >= 0 {
		t.enter(cmp.Or(events[i].to, list), converted.CreatedAt, events[i].by, false)
		return
	}
	since := converted.CreatedAt
	if c.log.cut() {
		// It may have moved at any time before the log starts, though not after its last activity.
		since = latest(since, earliest(c.log.oldest, cmp.Or(source.LastActivity, c.log.oldest)))
	}
	t.enter(list, since, "", true)
}

// A trail is a card's visits so far. It follows the card through lists that are gone, too.
type trail struct {
	columns  map[string]int
	visits   []draft.Visit
	list     string
	at       time.Time // of the last step
	archived bool
}

func (t *trail) onBoard(list string) bool {
	_, known := t.columns[list]
	return known
}

func (t *trail) enter(list string, at time.Time, by string, missing bool) {
	t.leave(at)
	t.list = list
	if t.onBoard(list) {
		t.visits = append(t.visits, draft.Visit{Column: t.columns[list], EnteredAt: at, By: draft.Person{Name: by}, HistoryMissing: missing})
	}
	if t.archived {
		t.leave(at) // Trello can move a card that is archived
	}
}

func (t *trail) leave(at time.Time) {
	t.at = at
	if last := len(t.visits) - 1; last >= 0 && t.visits[last].LeftAt == nil {
		t.visits[last].LeftAt = &at
	}
}

func (t *trail) archive(at time.Time) {
	t.leave(at)
	t.archived = true
}

func (t *trail) restore(at time.Time, by string, missing bool) {
	if t.archived {
		t.archived = false
		t.enter(t.list, at, by, missing)
	}
}
