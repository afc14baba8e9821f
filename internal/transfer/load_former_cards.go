package transfer

import (
	"context"
	"slices"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/transfer/draft"
)

// formerCards gives each an id that no card will ever have.
func (l *loader) formerCards(ctx context.Context) error {
	for cards := range slices.Chunk(l.board.FormerCards, cardsInBatch) {
		ids, err := l.q.ImportDrawCardIDs(ctx, int32(len(cards)))
		if err != nil {
			return err
		}
		l.formerCardIDs = append(l.formerCardIDs, ids...)
		var departures []dbgen.ImportDeparturesParams
		var copies []dbgen.ImportTakenCardsParams
		var comments []dbgen.ImportTakenCommentsParams
		var visits []dbgen.ImportMembershipsParams
		for i, card := range cards {
			rows := l.rowsOfFormer(card.Card, ids[i])
			departures, visits = append(departures, rows.departure()), append(visits, rows.memberships...)
			if card.TakenBy != nil {
				copies = append(copies, l.takenCard(card, rows.cards[0]))
				comments = append(comments, api.Map(rows.comments, l.takenComment)...)
			}
		}
		copyRows(ctx, &err, l.q.ImportDepartures, departures)
		copyRows(ctx, &err, l.q.ImportTakenCards, copies)
		copyRows(ctx, &err, l.q.ImportTakenComments, comments)
		copyRows(ctx, &err, l.q.ImportMemberships, visits)
		if err != nil {
			return err
		}
	}
	return nil
}

// rowsOfFormer gives the rows that the card would have if it were still on the board, with no parent.
func (l *loader) rowsOfFormer(card draft.Card, id int64) (rows batch) {
	card.Parent = nil
	alone := *l
	alone.board, alone.cardIDs, alone.positions = &draft.Board{Cards: []draft.Card{card}}, []int64{id}, []int64{0}
	alone.addCard(&rows, 0)
	return rows
}

func (b *batch) departure() dbgen.ImportDeparturesParams {
	card := b.cards[0]
	return dbgen.ImportDeparturesParams{
		BoardID: card.BoardID, CardID: card.ID, CreatedAt: card.CreatedAt, CreatedAtEstimated: card.CreatedAtEstimated, OldAssignees: card.OldAssignees,
		LabelIDs:    api.Map(b.labels, func(row dbgen.ImportCardLabelsParams) int64 { return row.LabelID }),
		AssigneeIDs: api.Map(b.assignees, func(row dbgen.ImportCardAssigneesParams) int64 { return row.UserID }),
	}
}

func (l *loader) takenCard(card draft.FormerCard, row dbgen.ImportCardsParams) dbgen.ImportTakenCardsParams {
	taken := dbgen.ImportTakenCardsParams{
		BoardID: l.boardID, CardID: row.ID, TakenAt: *row.ArchivedAt, TakenBy: api.OrNull(card.TakenBy.UserID), TakenByName: api.OrNull(card.TakenBy.Name),
		CreatedBy: row.CreatedBy, Number: row.Number, OldKey: row.OldKey, Title: row.Title, Description: row.Description, Fields: card.Values,
		FieldValues: row.FieldValues,
		ChildIDs:    api.Map(card.Children, func(i int) int64 { return l.cardIDs[i] }),
		NoteIDs:     api.Map(card.Notes, func(i int) int64 { return l.noteIDs[i] }),
	}
	taken.Fields.Blocked = row.Blocked // which a reason implies
	if card.Parent != nil {
		taken.ParentID = &l.cardIDs[*card.Parent]
	}
	return taken
}

func (l *loader) takenComment(c dbgen.ImportCommentsParams) dbgen.ImportTakenCommentsParams {
	return dbgen.ImportTakenCommentsParams{
		BoardID: l.boardID, CardID: c.CardID, AuthorID: c.AuthorID, AuthorName: c.AuthorName, Body: c.Body, CreatedAt: c.CreatedAt, EditedAt: c.EditedAt,
	}
}
