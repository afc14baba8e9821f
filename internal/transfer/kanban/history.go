package kanban

import (
	"cmp"
	"slices"
	"time"

	"example.com/laneway/internal/transfer/draft"
)

// Past is what a file says of where a card is and has been. A time is zero if it does not say.
type Past struct {
	List         string
	Creator      draft.Person
	LastActivity time.Time
	Archived     bool
	ArchivedAt   time.Time
	Finished     bool
	FinishedAt   time.Time
	Events       []Event // oldest first, where they share an instant
	// LoggedSince is when the card is known to have been in its first list, if no event shows its creation.
	LoggedSince time.Time
}

type Event struct {
	Kind     EventKind
	At       time.Time
	By       draft.Person
	From, To string // list ids
}

type EventKind int

const (
	Created EventKind = iota + 1
	Arrived           // from another board
	Moved
	Archived
	Restored
)

// replay turns a card's events into its visits. Where the file does not show
// an arrival, the visit starts when the card is first known to have been there, and is marked.
func (b *Builder) replay(past Past, card *draft.Card) {
	past.Events = slices.DeleteFunc(past.Events, func(e Event) bool { return e.At.IsZero() })
	slices.SortStableFunc(past.Events, func(a, b Event) int { return a.At.Compare(b.At) })
	b.dateCreation(past, card)
	t := trail{columns: b.columns, at: card.CreatedAt}
	b.begin(&t, past, card.CreatedAt)

	var nobody draft.Person
	for _, e := range past.Events {
		switch e.Kind {
		case Arrived:
			t.enter(e.To, e.At, e.By, true)
		case Moved:
			if !t.isIn(e.From) {
				t.enter(e.From, e.At, nobody, true)
			}
			if !t.isIn(e.To) {
				t.enter(e.To, e.At, e.By, !t.onBoard(e.From))
			}
			if !t.onBoard(e.From) || !t.onBoard(e.To) {
				b.Warnings.AddFor("move", card.Title, "Moves to or from lists that are no longer on the board were left out.")
			}
		case Archived:
			t.archive(e.At)
		case Restored:
			t.restore(e.At, e.By, false)
		case Created:
		}
	}

	// The card's current state wins over whatever the events led to.
	end := Latest(t.at, past.LastActivity)
	if !t.isIn(past.List) {
		if past.Archived && !past.ArchivedAt.IsZero() {
			end = Latest(t.at, Earliest(end, past.ArchivedAt))
		}
		t.enter(past.List, end, nobody, true)
		t.visits[len(t.visits)-1].EntryUnknown = true
	}
	if !past.Archived {
		t.restore(end, nobody, true)
	} else if !t.archived {
		t.archive(Latest(t.at, cmp.Or(past.ArchivedAt, end)))
		if past.ArchivedAt.IsZero() {
			b.Warn(card.Title, "Where the file does not show when a card was archived, its last activity stands for that.")
		}
	}
	card.Visits = t.visits

	if card.CreatedAtEstimated {
		b.Warn(card.Title, "Where the file does not show a card being created, its creation time is an estimate.")
	}
	if slices.ContainsFunc(card.Visits, func(v draft.Visit) bool { return v.HistoryMissing }) {
		b.Warn(card.Title, "Where the file does not show how a card reached a list, its history is marked as incomplete.")
	}
	if past.Finished {
		b.finish(past, card)
	}
}

func (p Past) first(kinds ...EventKind) (Event, bool) {
	if i := slices.IndexFunc(p.Events, func(e Event) bool { return slices.Contains(kinds, e.Kind) }); i >= 0 {
		return p.Events[i], true
	}
	return Event{}, false
}

func (b *Builder) dateCreation(past Past, card *draft.Card) {
	if creation, shown := past.first(Created); shown {
		card.CreatedAt, card.CreatedAtEstimated = creation.At, false
	} else if card.CreatedAt.IsZero() {
		card.CreatedAt, card.CreatedAtEstimated = cmp.Or(past.FinishedAt, past.LastActivity, b.choices.Now), true
	}
	if len(past.Events) > 0 {
		card.CreatedAt = Earliest(card.CreatedAt, past.Events[0].At)
	}
}

// begin puts the card in the first list that it is known to have been in.
func (b *Builder) begin(t *trail, past Past, createdAt time.Time) {
	list := past.List
	move, hasMoved := past.first(Moved, Arrived)
	if hasMoved {
		list = move.From
	}
	switch creation, shown := past.first(Created); {
	case shown:
		t.enter(cmp.Or(creation.To, list), createdAt, creation.By, false)
	case hasMoved || !past.LoggedSince.IsZero():
		since := Latest(createdAt, past.LoggedSince)
		if len(past.Events) > 0 {
			since = Earliest(since, past.Events[0].At)
		}
		t.enter(list, since, draft.Person{}, true)
	case b.Columns[b.columns[list]].Kind == "todo": // with no log, only waiting work can be taken to have started where it is
		t.enter(list, createdAt, past.Creator, false)
	}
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

// isIn allows for lists that share a column.
func (t *trail) isIn(list string) bool {
	return t.list == list || t.onBoard(list) && t.onBoard(t.list) && t.columns[list] == t.columns[t.list]
}

func (t *trail) enter(list string, at time.Time, by draft.Person, missing bool) {
	t.leave(at)
	t.list = list
	if t.onBoard(list) {
		t.visits = append(t.visits, draft.Visit{Column: t.columns[list], EnteredAt: at, By: by, HistoryMissing: missing})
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

func (t *trail) restore(at time.Time, by draft.Person, missing bool) {
	if t.archived {
		t.archived = false
		t.enter(t.list, at, by, missing)
	}
}
