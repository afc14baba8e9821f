package card

import (
	"context"
	"slices"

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
	api.Anchor

	CardID   int64       `json:"card_id" example:"7"`
	ColumnID int64       `json:"column_id,omitempty" example:"2" doc:"With a lane, leave it out to keep the card's place"`
	Lane     *LaneChange `json:"lane,omitempty"`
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
		return h.batch(ctx, in.ID, in.Body.CardIDs, in.Body.on(in.Body.CardIDs...))
	})
	api.Register(to, "POST /boards/{id}/batch/archive", api.Doc{
		ID: "archiveCards", Tag: batchTag, Summary: "Archive many cards", Description: allOrNothing,
	}, func(ctx context.Context, in *batchInput[Selection]) (*batchOutput, error) {
		return h.batch(ctx, in.ID, in.Body.CardIDs, archiveCards(in.Body.CardIDs))
	})
	api.Register(to, "POST /boards/{id}/batch/restore", api.Doc{
		ID: "restoreCards", Tag: batchTag, Summary: "Restore many cards", Description: allOrNothing,
	}, func(ctx context.Context, in *batchInput[Selection]) (*batchOutput, error) {
		return h.batch(ctx, in.ID, in.Body.CardIDs, restoreCards(in.Body.CardIDs))
	})
}

func (h handlers) moveMany(ctx context.Context, in *batchInput[BatchMoves]) (*batchOutput, error) {
	ids := api.Map(in.Body.Moves, func(m Move) int64 { return m.CardID })
	touches := touchesCards(ctx, slices.Clone(ids)...)
	for _, move := range in.Body.Moves {
		if move.ColumnID == 0 && (move.Lane == nil || move.Anchor != api.Anchor{}) {
			return nil, api.Invalid("A move needs a column_id, unless it only changes lanes.")
		}
		touches.Columns = append(touches.Columns, move.ColumnID)
		if move.Lane != nil && move.Lane.Kind == "parent" {
			touches.Cards, touches.Trees = append(touches.Cards, listOf(move.Lane.To)...), true
		}
	}
	return h.batchTouching(ctx, in.ID, ids, touches, func(ctx context.Context, q *dbgen.Queries) error {
		for _, move := range in.Body.Moves {
			if err := move.apply(ctx, q); err != nil {
				return err
			}
		}
		return nil
	})
}

func (m Move) apply(ctx context.Context, q *dbgen.Queries) (err error) {
	if m.ColumnID != 0 {
		err = moveCard(ctx, q, m.CardID, Destination{Anchor: m.Anchor, ColumnID: m.ColumnID})
	}
	if err == nil && m.Lane != nil {
		err = m.Lane.apply(ctx, q, m.CardID)
	}
	return err
}

// batch runs a command on a board's cards, and answers with those still on the board.
func (h handlers) batch(ctx context.Context, boardID int64, ids []int64, command postgres.Command) (*batchOutput, error) {
	return h.batchTouching(ctx, boardID, ids, touchesCards(ctx, ids...), command)
}

func (h handlers) batchTouching(
	ctx context.Context, boardID int64, ids []int64, touches postgres.Touches, command postgres.Command,
) (*batchOutput, error) {
	touches.Last = true // the reply holds the board's counts at its revision
	return api.Answer(postgres.Write(ctx, h.db, touches, func(ctx context.Context, q *dbgen.Queries) (api.CardSet, error) {
		err := q.CardAuthorizeBatch(ctx, dbgen.CardAuthorizeBatchParams{Actor: touches.Actor, BoardID: boardID, CardIDs: ids})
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
		return ReadSet(ctx, q, boardID, rev, ids)
	}))
}
