package card

import (
	"context"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

const batchTag = "Many cards at once"

type Selection struct {
	CardIDs []int64 `json:"card_ids" minItems:"1" maxItems:"1000"`
}

type BatchTags struct {
	Selection
	Tags
}

type Move struct {
	Destination

	CardID int64 `json:"card_id" example:"7"`
}

type BatchMoves struct {
	Moves []Move `json:"moves" minItems:"1" maxItems:"1000" doc:"Made in order, so each can name the card before it as after_id"`
}

type batchInput[Body any] struct {
	api.PathID

	Body Body
}

type batchOutput = api.Reply[api.CardSet]

func (h handlers) registerBatches(to *api.API) {
	const allOrNothing = "One transaction: if any card is refused, none changes. The cards must be on this board."
	api.Register(to, "POST /boards/{id}/batch/move", api.Doc{
		ID: "moveCards", Tag: batchTag, Summary: "Move many cards", Description: allOrNothing,
	}, h.moveMany)
	api.Register(to, "POST /boards/{id}/batch/tag", api.Doc{
		ID: "tagCards", Tag: batchTag, Summary: "Label or assign many cards", Description: allOrNothing,
	}, func(ctx context.Context, in *batchInput[BatchTags]) (*batchOutput, error) {
		return h.batch(ctx, in.ID, touchesCards(ctx, in.Body.CardIDs...), in.Body.on(in.Body.CardIDs...))
	})
	api.Register(to, "POST /boards/{id}/batch/archive", api.Doc{
		ID: "archiveCards", Tag: batchTag, Summary: "Archive many cards", Description: allOrNothing,
	}, func(ctx context.Context, in *batchInput[Selection]) (*batchOutput, error) {
		return h.batch(ctx, in.ID, touchesCards(ctx, in.Body.CardIDs...), archiveCards(in.Body.CardIDs))
	})
	api.Register(to, "POST /boards/{id}/batch/restore", api.Doc{
		ID: "restoreCards", Tag: batchTag, Summary: "Restore many cards", Description: allOrNothing,
	}, func(ctx context.Context, in *batchInput[Selection]) (*batchOutput, error) {
		return h.batch(ctx, in.ID, touchesCards(ctx, in.Body.CardIDs...), restoreCards(in.Body.CardIDs))
	})
}

func (h handlers) moveMany(ctx context.Context, in *batchInput[BatchMoves]) (*batchOutput, error) {
	touches := touchesCards(ctx, api.Map(in.Body.Moves, func(m Move) int64 { return m.CardID })...)
	touches.Columns = api.Map(in.Body.Moves, func(m Move) int64 { return m.ColumnID })
	return h.batch(ctx, in.ID, touches, func(ctx context.Context, q *dbgen.Queries) error {
		for _, move := range in.Body.Moves {
			if err := moveCard(ctx, q, move.CardID, move.Destination); err != nil {
				return err
			}
		}
		return nil
	})
}

// batch runs a command on the cards in touches, and answers with those still on the board.
func (h handlers) batch(ctx context.Context, boardID int64, touches postgres.Touches, command postgres.Command) (*batchOutput, error) {
	touches.Last = true // the reply holds the board's counts at its revision
	return api.Answer(postgres.Write(ctx, h.db, touches, func(ctx context.Context, q *dbgen.Queries) (api.CardSet, error) {
		err := q.CardAuthorizeBatch(ctx, dbgen.CardAuthorizeBatchParams{Actor: touches.Actor, BoardID: boardID, CardIDs: touches.Cards})
		if err != nil {
			return api.CardSet{}, err
		}
		if err := command(ctx, q); err != nil {
			return api.CardSet{}, err
		}
		rev, err := api.RequireBoard(ctx, q, boardID)
		if err != nil {
			return api.CardSet{}, err
		}
		return ReadSet(ctx, q, boardID, rev, touches.Cards)
	}))
}
