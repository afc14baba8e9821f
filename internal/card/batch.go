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
		return h.batch(ctx, in.ID, in.Body.CardIDs, in.Body.on(ctx, in.Body.CardIDs...))
	})
	api.Register(to, "POST /boards/{id}/batch/archive", api.Doc{
		ID: "archiveCards", Tag: batchTag, Summary: "Archive many cards", Description: allOrNothing,
	}, func(ctx context.Context, in *batchInput[Selection]) (*batchOutput, error) {
		return h.batch(ctx, in.ID, in.Body.CardIDs, archiveCards(ctx, in.Body.CardIDs))
	})
	api.Register(to, "POST /boards/{id}/batch/restore", api.Doc{
		ID: "restoreCards", Tag: batchTag, Summary: "Restore many cards", Description: allOrNothing,
	}, func(ctx context.Context, in *batchInput[Selection]) (*batchOutput, error) {
		return h.batch(ctx, in.ID, in.Body.CardIDs, restoreCards(ctx, in.Body.CardIDs))
	})
}

func (h handlers) moveMany(ctx context.Context, in *batchInput[BatchMoves]) (*batchOutput, error) {
	var ids, columns, parents []int64
	var steps []postgres.Step
	trees := false
	for _, move := range in.Body.Moves {
		if move.ColumnID == 0 && (move.Lane == nil || move.Anchor != api.Anchor{}) {
			return nil, api.Invalid("A move needs a column_id, unless it only changes lanes.")
		}
		ids = append(ids, move.CardID)
		if move.ColumnID != 0 {
			columns = append(columns, move.ColumnID)
			steps = append(steps, moveCard(ctx, move.CardID, Destination{Anchor: move.Anchor, ColumnID: move.ColumnID}))
		}
		if move.Lane != nil {
			steps = append(steps, move.Lane.on(ctx, move.CardID))
			if move.Lane.Kind == "parent" {
				parents, trees = append(parents, listOf(move.Lane.To)...), true
			}
		}
	}
	touches := api.Touches(ctx, "cards", ids...).And("columns", columns...).And("cards", parents...).WithTrees(trees)
	return h.batchTouching(ctx, in.ID, ids, touches, steps...)
}

// batch runs a step on a board's cards, and answers with those still on the board.
func (h handlers) batch(ctx context.Context, boardID int64, ids []int64, step postgres.Step) (*batchOutput, error) {
	return h.batchTouching(ctx, boardID, ids, api.Touches(ctx, "cards", ids...), step)
}

func (h handlers) batchTouching(
	ctx context.Context, boardID int64, ids []int64, touches postgres.Touches, steps ...postgres.Step,
) (*batchOutput, error) {
	authorize := postgres.Statement((*dbgen.Queries).CardAuthorizeBatch,
		dbgen.CardAuthorizeBatchParams{Actor: touches.Actor, BoardID: boardID, CardIDs: ids})
	var set api.CardSet
	var read postgres.Command = func(ctx context.Context, q *dbgen.Queries) error {
		rev, err := api.RequireBoard(ctx, q, boardID)
		if err == nil {
			set, err = ReadSet(ctx, q, boardID, rev, ids)
		}
		return err
	}
	touches.Last = true // the reply holds the board's counts at its revision
	err := postgres.Run(ctx, h.db, touches, slices.Concat([]postgres.Step{authorize}, steps, []postgres.Step{read})...)
	return api.Answer(set, err)
}
