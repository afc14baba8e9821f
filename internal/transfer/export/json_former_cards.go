package export

import (
	"context"
	"slices"

	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/transfer/native"
)

// writeFormerCards must follow writeNotes, which gives the notes their places.
func (w *jsonWriter) writeFormerCards(ctx context.Context) error {
	return eachRow(ctx, w.formerCards, w.fetchFormerCards, func(card native.FormerCard) error { return w.add(card) })
}

func (w *jsonWriter) fetchFormerCards(ctx context.Context, ids []int64) ([]native.FormerCard, error) {
	departures, err := w.q.ExportDepartures(ctx, dbgen.ExportDeparturesParams{BoardID: w.id, IDs: ids})
	if err != nil {
		return nil, err
	}
	copies, err := w.q.ExportTakenCards(ctx, dbgen.ExportTakenCardsParams{BoardID: w.id, IDs: ids, Exporter: w.exporter})
	if err != nil {
		return nil, err
	}
	copyPlaces := places(copies, func(c dbgen.ExportTakenCardsRow) int64 { return c.CardID })

	cards, byID := make([]native.FormerCard, len(departures)), make(map[int64]*native.Card, len(departures))
	for i, departure := range departures {
		var taken dbgen.ExportTakenCardsRow
		if place := copyPlaces[departure.CardID]; place > 0 {
			taken = copies[place-1]
			cards[i].TakenBy = new(w.person(taken.TakenBy, taken.TakenByName))
		}
		cards[i].Card = w.card(dbgen.ExportCardsRow{
			CreatedAt: departure.CreatedAt, CreatedAtEstimated: departure.CreatedAtEstimated,
			LabelIDs: departure.LabelIDs, AssigneeIDs: departure.AssigneeIDs, OldAssignees: departure.OldAssignees,
			Number: taken.Number, OldKey: taken.OldKey, Title: taken.Title, Description: taken.Description, ParentID: taken.ParentID, Fields: taken.Fields,
			FieldValues: taken.FieldValues,
		})
		cards[i].Children, cards[i].Notes = sortedValues(w.numbers, taken.ChildIDs), sortedValues(w.notePlaces, taken.NoteIDs)
		byID[departure.CardID] = &cards[i].Card
	}
	return cards, w.addVisits(ctx, ids, byID)
}

// sortedValues leaves out the ids that the map lacks.
func sortedValues[T int | int64](byID map[int64]T, ids []int64) (values []T) {
	for _, id := range ids {
		if value, known := byID[id]; known {
			values = append(values, value)
		}
	}
	slices.Sort(values)
	return values
}

func (w *jsonWriter) writeTakenComments(ctx context.Context) error {
	list, err := w.q.ExportListTakenComments(ctx, dbgen.ExportListTakenCommentsParams{BoardID: w.id, Exporter: w.exporter})
	if err != nil {
		return err
	}
	return eachRow(ctx, list, w.q.ExportTakenComments, func(c dbgen.ExportTakenCommentsRow) error {
		return w.add(native.Comment{
			Card: c.Number, Body: w.withPlaces(c.Body), By: w.person(c.AuthorID, c.AuthorName), CreatedAt: c.CreatedAt, EditedAt: c.EditedAt,
		})
	})
}
