package export

import (
	"context"
	"maps"
	"slices"
	"time"

	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/transfer/native"
)

// OpenForCopy prepares a board whose JSON is that of a new one, which the copier has just made alone.
// It has no history, no comments, and nothing that is archived. The caller must have checked access.
func OpenForCopy(ctx context.Context, q *dbgen.Queries, id, copier int64, withCards bool) (*Board, error) {
	b, err := openWithoutCards(ctx, q, id, copier)
	if err != nil {
		return nil, err
	}
	b.copiedAt, b.Key, b.FormerKeys, b.LastCardNumber = new(time.Now()), "", nil, 0

	b.columns = slices.DeleteFunc(b.columns, func(c dbgen.ExportColumnsRow) bool { return c.ArchivedAt != nil })
	b.columnPlaces = places(b.columns, func(c dbgen.ExportColumnsRow) int64 { return c.ID })
	b.schedules = slices.DeleteFunc(b.schedules, func(s dbgen.ScheduleSummary) bool { return b.columnPlaces[s.ColumnID] == 0 || s.TemplateID == nil })

	maps.DeleteFunc(b.members, func(id int64, _ string) bool { return id != copier })
	for i, template := range b.templates {
		b.templates[i].AssigneeIDs = b.onlyCopier(template.AssigneeIDs)
	}
	if !withCards {
		return b, nil
	}
	cards, err := q.ExportListShownCards(ctx, id)
	for _, card := range cards {
		b.cards, b.numbers[card.ID] = append(b.cards, listed{card.ID, card.Size}), card.Number
	}
	return b, err
}

func (b *Board) isCopy() bool { return b.copiedAt != nil }

func (b *Board) onlyCopier(userIDs []int64) []int64 {
	return slices.DeleteFunc(userIDs, func(id int64) bool { return id != b.exporter })
}

// copiedCard has one visit. If that is to a done column, the card was not finished today, so its finish belongs to no day.
func (w *jsonWriter) copiedCard(row dbgen.ExportCardsRow) native.Card {
	row.OldKey, row.OldAssignees, row.AssigneeIDs = "", nil, w.onlyCopier(row.AssigneeIDs)
	row.CreatedAt, row.CreatedAtEstimated = *w.copiedAt, false
	card, column := w.card(row), w.columnPlaces[row.ColumnID]
	card.Visits = []native.Visit{{
		Column: column, EnteredAt: *w.copiedAt, By: native.Person{Exporter: true}, EntryUnknown: w.columns[column-1].Kind == "done",
	}}
	return card
}

// keepCopiedAttachments leaves those of the cards and notes that the copy has, as if the copier had added them.
func (w *jsonWriter) keepCopiedAttachments() {
	numbers := map[int64]bool{}
	for _, number := range w.numbers {
		numbers[number] = true
	}
	w.Attachments = slices.DeleteFunc(w.Attachments, func(a dbgen.ExportAttachmentsRow) bool {
		return a.InComment || !numbers[a.CardNumber] && w.notePlaces[a.NoteID] == 0
	})
	for i := range w.Attachments {
		w.Attachments[i].CreatedBy, w.Attachments[i].CreatedAt = &w.exporter, *w.copiedAt
	}
}
