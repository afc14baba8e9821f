package export

import (
	"context"
	"slices"
	"strconv"

	"example.com/laneway/internal/cardfield"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/transfer/native"
)

func (w *jsonWriter) writeCards(ctx context.Context) error {
	return eachRow(ctx, w.cards, w.fetchCards, func(card native.Card) error { return w.add(card) })
}

func (w *jsonWriter) fetchCards(ctx context.Context, ids []int64) ([]native.Card, error) {
	rows, err := w.q.ExportCards(ctx, ids)
	if err != nil {
		return nil, err
	}
	convert := w.card
	if w.isCopy() {
		convert = w.copiedCard
	}
	cards, byID := make([]native.Card, len(rows)), make(map[int64]*native.Card, len(rows))
	for i, row := range rows {
		cards[i], byID[row.ID] = convert(row), &cards[i]
	}

	if err := w.addLinks(ctx, ids, byID); err != nil || w.isCopy() {
		return cards, err
	}
	for _, add := range []func(context.Context, []int64, map[int64]*native.Card) error{w.addVisits, w.addIssues, w.addPullRequests} {
		if err := add(ctx, ids, byID); err != nil {
			return nil, err
		}
	}

	changes, err := w.q.ExportChanges(ctx, dbgen.ExportChangesParams{IDs: ids, BoardID: w.id})
	for _, c := range changes {
		change := native.Change{Field: c.Field, From: c.OldValue, To: c.NewValue, By: w.person(c.ActorID, c.ActorName), At: c.At}
		if cardfield.NamesCard(c.Field) {
			if change.From, change.To = w.numberAsText(c.OldValue), w.numberAsText(c.NewValue); change.From == nil && change.To == nil {
				continue
			}
		}
		byID[c.CardID].Changes = append(byID[c.CardID].Changes, change)
	}
	return cards, err
}

func (w *jsonWriter) addVisits(ctx context.Context, ids []int64, byID map[int64]*native.Card) error {
	visits, err := w.q.ExportVisits(ctx, dbgen.ExportVisitsParams{IDs: ids, BoardID: w.id})
	for _, v := range visits {
		byID[v.CardID].Visits = append(byID[v.CardID].Visits, native.Visit{
			Column: w.columnPlaces[v.ColumnID], EnteredAt: v.EnteredAt, LeftAt: v.LeftAt,
			By: w.person(v.MovedBy, v.MovedByName), HistoryMissing: v.HistoryMissing, EntryUnknown: v.EntryUnknown,
		})
	}
	return err
}

func (w *jsonWriter) card(row dbgen.ExportCardsRow) native.Card {
	card := native.Card{
		Number: row.Number, OldKey: row.OldKey, Title: row.Title, Description: w.withPlaces(row.Description),
		Save:   w.save(row.Version, row.SavedBy, row.SavedByName, row.SavedAt),
		Parent: w.numberOf(row.ParentID), Sparse: cardfield.Sparse(row.Fields), Fields: w.fieldValues(row.FieldValues),
		CreatedAt: row.CreatedAt, CreatedAtEstimated: row.CreatedAtEstimated,
	}
	if card.Parent != 0 {
		card.Share = row.Share
	}
	for _, id := range row.LabelIDs {
		card.Labels = append(card.Labels, w.labelPlaces[id])
	}
	exporting := slices.Contains(row.AssigneeIDs, w.exporter)
	for _, name := range w.assigneeNames(row) {
		isExporter := exporting && name == w.members[w.exporter]
		card.Assignees, exporting = append(card.Assignees, native.Person{Name: name, Exporter: isExporter}), exporting && !isExporter
	}
	return card
}

func (w *jsonWriter) numberAsText(id *string) *string {
	if id == nil {
		return nil
	}
	parsed, _ := strconv.ParseInt(*id, 10, 64) // 0 is no card's
	if number := w.numbers[parsed]; number != 0 {
		return new(strconv.FormatInt(number, 10))
	}
	return nil
}
