package transfer

import (
	"slices"
	"time"

	"example.com/laneway/internal/transfer/draft"
	"example.com/laneway/internal/transfer/facts"
)

// A date with no time of day can seem this much earlier than what it followed.
const wholeDay = 24 * time.Hour

// latestEvent is the last time that a file itself gives for anything. It is zero if it gives none.
func (file parsed) latestEvent() (latest time.Time) {
	note := func(at time.Time) {
		if at.After(latest) && at.Before(file.choices.Now) { // which stands in for missing dates
			latest = at
		}
	}
	for i := range file.board.Cards {
		card := &file.board.Cards[i]
		note(card.ChangedAt)
		note(card.CreatedAt)
		for _, visit := range card.Visits {
			note(visit.EnteredAt)
		}
		for _, comment := range card.Comments {
			note(comment.CreatedAt)
		}
	}
	return latest
}

func (u *update) warnOfDates(m *merge) {
	card, warnings := &u.board.Cards[m.index], &u.board.Warnings
	if m.isStale {
		warnings.AddFor("card", card.Title, "Cards stay as they are where the file has an older version than an earlier import had.")
	}
	// A newer file also ends sooner if it is of a search, or its last finished card was reopened, so this is for a person to judge.
	if u.endsSooner && !m.isDated && len(m.taken) > 0 {
		warnings.Add("The file may be older than the last one, since its dates end sooner. If it is, these changes take cards back to how they were.")
	}
	if last := card.LastVisit(); m.takes(facts.Column) && !u.isGuess(*last) && m.here.KnownUntil.Sub(last.EnteredAt) > wholeDay &&
		u.parts.ids[u.columnName(last.Column)] != m.here.Visit.ColumnID {
		warnings.AddFor("card", card.Title, "Moves that the file dates before the card's last one here have no date, so work that they finish is left out of throughput.")
	}
}

// isGuess is true of a visit whose start is only a time by which the card was there. The SQL function known_until has the same rule.
func (u *update) isGuess(v draft.Visit) bool {
	return v.EntryUnknown || v.HistoryMissing && u.board.Columns[v.Column].Kind == "todo"
}

// decideFinish is for a card whose column has not changed in the file. A move brings its own date.
func (u *update) decideFinish(m *merge) {
	at, here := u.board.Cards[m.index].LastVisit().EnteredAt, m.here.Visit
	moved := m.last[facts.Column] != m.given[facts.Column]
	untouched := m.last[facts.Finished] == finishOf(here)
	if m.adopted {
		moved, untouched = !u.holds(m, facts.Column, m.given[facts.Column]), !slices.Contains(m.here.Changed, facts.Column)
	}
	switch {
	case moved, m.given[facts.Finished] == finishOf(here), !at.Before(u.file.choices.Now): // which stands in for a future date
	case untouched && !at.Before(m.here.KnownBefore) && (here.LeftAt == nil || !at.After(*here.LeftAt)):
		m.taken = append(m.taken, facts.Finished)
	default:
		m.kept = append(m.kept, facts.Finished)
	}
}

func finishOf(v visitRow) string {
	if v.EntryUnknown {
		return ""
	}
	return facts.Moment(v.EnteredAt)
}

// editFinish moves the date, unless the file shows that the card was reopened and finished again.
func (w *updateWriter) editFinish(e *cardEdit, card *draft.Card, here *cardHere) {
	if before := len(card.Visits) - 2; before >= 0 && !w.isGuess(card.Visits[before]) && card.Visits[before].EnteredAt.After(here.Visit.EnteredAt) {
		e.LeftAt, e.Visits = w.laterVisits(card, here.Visit, here.KnownUntil)
	} else {
		e.FinishedAt = &card.LastVisit().EnteredAt
	}
}
