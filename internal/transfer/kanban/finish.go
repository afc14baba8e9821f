package kanban

import (
	"slices"

	"example.com/laneway/internal/transfer/draft"
)

// finish ends the history of a card that the file marks as finished in a column for finished work, whatever its list.
func (b *Builder) finish(past Past, card *draft.Card) {
	last, at := card.LastVisit(), past.FinishedAt
	earliest := card.CreatedAt
	if len(card.Visits) > 1 {
		earliest = *card.Visits[len(card.Visits)-2].LeftAt
	}
	if !at.IsZero() && last.EntryUnknown && !at.Before(earliest) && (last.LeftAt == nil || !at.After(*last.LeftAt)) {
		last.EnteredAt, last.EntryUnknown = at, false
	}
	column := b.Columns[last.Column]
	if column.Kind == "done" || column.Kind == "dropped" {
		return
	}

	done := draft.Visit{Column: b.doneColumn(), EnteredAt: at, LeftAt: last.LeftAt, HistoryMissing: column.Kind != "doing" || last.HistoryMissing}
	if at.IsZero() {
		done.EnteredAt, done.HistoryMissing, done.EntryUnknown = past.LastActivity, true, true
		b.Warn(card.Title, "Finished cards with no finish date are left out of cycle times, throughput and forecasts.")
	}
	if done.LeftAt != nil {
		done.EnteredAt = Earliest(done.EnteredAt, *done.LeftAt)
	}
	done.EnteredAt = Latest(done.EnteredAt, last.EnteredAt)
	if done.LeftAt == nil && column.ArchivedAt != nil { // it was put away with its list
		done.LeftAt = new(Latest(done.EnteredAt, *column.ArchivedAt))
	}
	last.LeftAt = new(done.EnteredAt)
	card.Visits = append(card.Visits, done)
	b.Warn(card.Title, "Cards that the file marks as finished were moved to a column for finished work.")
}

// doneColumn is the first for finished work. If there is none, it adds one.
func (b *Builder) doneColumn() int {
	if b.doneList != nil {
		return *b.doneList
	}
	found := slices.IndexFunc(b.Columns, func(c draft.Column) bool { return c.Kind == "done" && c.ArchivedAt == nil })
	if found < 0 {
		name := "Done"
		if slices.ContainsFunc(b.Columns, func(c draft.Column) bool { return c.Name == name }) {
			name = "Finished"
		}
		found, b.Columns = len(b.Columns), append(b.Columns, draft.Column{Name: name, Kind: "done"})
		b.Warnings.AddFor("column", name, "Columns were added for work that the file marks as finished.")
	}
	b.doneList = &found
	return found
}
