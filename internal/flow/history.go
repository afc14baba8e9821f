package flow

import (
	"slices"
	"time"

	"example.com/laneway/internal/dbgen"
)

// A moment is an instant, and its day in the board's time zone.
type moment struct{ at, on time.Time }

type visit struct {
	*dbgen.FlowVisitsRow

	column *column
	// reached is the column that the visit gives a stage date to. It is nil once a move back has erased that.
	reached *column
}

func (v visit) entry() *moment { return &moment{v.EnteredAt, v.EnteredOn} }

// end is now for a visit that goes on, unless its column has been archived.
func (v visit) end() *moment {
	switch archived := v.column.ArchivedAt; {
	case !v.Live || archived == nil:
		return &moment{v.LeftAt, v.LeftOn}
	case archived.After(v.EnteredAt):
		return &moment{*archived, v.column.ArchivedOn}
	default:
		return v.entry()
	}
}

// A place is a card's last column on a board, and whether it is still there.
type place struct {
	column *column
	live   bool
}

func (p place) isFinished() bool { return p.column.Kind == done }

func (p place) isOpen() bool { return p.column.isActive() && p.live && p.column.ArchivedAt == nil }

func (p place) isInProgress() bool { return p.isOpen() && p.column.Kind == doing }

// isAbandoned is true of dropped and withdrawn cards.
func (p place) isAbandoned() bool { return !p.isFinished() && !p.isOpen() }

// isPurged is true of the cards of a deleted column, until a job has removed them.
func (p place) isPurged() bool { return p.live && p.column.Deleted }

// A history is one card's time on one board.
type history struct {
	place

	cardID int64
	visits []visit // oldest first
	holds  []dbgen.FlowHoldsRow
	// started and finished are nil if the card has not, or if an import lacked when.
	started, finished *moment
	neverStarted      bool
}

// newHistory judges each visit by what the card did afterwards, as the views flow_moves and flow_outcomes do.
func newHistory(visits []visit) history {
	last := visits[len(visits)-1]
	h := history{place: place{last.column, last.Live}, cardID: last.CardID, visits: visits}
	var lowest *column // of the columns that it has been in since
	var gap, startHidden, finishUnknown bool
	for i := range slices.Backward(visits) {
		v := &visits[i]
		if v.column.Kind != dropped {
			if lowest == nil || v.column.stage < lowest.stage {
				lowest = v.column
			}
			if v.column == lowest || lowest.Kind == done {
				v.reached = lowest
			}
		}
		if v.reached != nil && v.reached.Kind != todo {
			startHidden = false
			if v.reached.Kind == doing {
				h.started = v.entry()
			} else {
				h.finished, finishUnknown = v.entry(), finishUnknown || v.EntryUnknown
			}
		}
		if v.HistoryMissing && lowest != nil && lowest.Kind != todo {
			gap, startHidden = true, true
		}
	}
	h.neverStarted = h.started == nil && !gap
	if startHidden {
		h.started = nil
	}
	if finishUnknown || !h.isFinished() {
		h.finished = nil
	}
	return h
}

// daysUntil counts both ends. It is 0 if the start is not known.
func (h history) daysUntil(day time.Time) int32 {
	if h.started == nil {
		return 0
	}
	return countDays(h.started.on, day)
}

// abandonedOn is when the card last left a todo or doing column.
func (h history) abandonedOn() time.Time {
	for _, v := range slices.Backward(h.visits) {
		if v.column.isActive() {
			return v.end().on
		}
	}
	return h.visits[0].EnteredOn
}

// cycle divides a finished card's time from start to finish. It is all zero if some of that is not known.
func (h history) cycle() (c cycleSplit) {
	if h.started == nil {
		return c
	}
	whole := span{h.started.at, h.finished.at}
	for _, v := range h.visits {
		if v.HistoryMissing && v.EnteredAt.After(whole.since) && !v.EnteredAt.After(whole.until) {
			return cycleSplit{}
		}
		stay := whole.within(span{v.EnteredAt, v.end().at})
		var blocked float64
		for _, hold := range h.holds {
			blocked += stay.within(span{hold.BeganAt, hold.EndedAt}).seconds()
		}
		c.blocked += blocked
		if v.column.Kind == doing && !v.column.Waiting {
			c.working += stay.seconds() - blocked
		}
	}
	c.whole = whole.seconds()
	return c
}

// A cycleSplit is in seconds.
type cycleSplit struct{ whole, working, blocked float64 }

type span struct{ since, until time.Time }

func (s span) within(other span) span {
	if other.since.After(s.since) {
		s.since = other.since
	}
	if other.until.Before(s.until) {
		s.until = other.until
	}
	return s
}

func (s span) seconds() float64 { return max(0, s.until.Sub(s.since).Seconds()) }
