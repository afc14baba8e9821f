package card

import (
	"context"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

const (
	batchTag     = "Many cards at once"
	allOrNothing = "One transaction: if any card is refused, none changes, and `errors` names it. The cards must be on this board."
)

// mostBatchValues bounds how long one batch keeps its board's other writes waiting.
const mostBatchValues = 2_000

type Selection struct {
	CardIDs []int64 `json:"card_ids" minItems:"1" maxItems:"1000"`
}

type BatchTags struct {
	Selection
	Tags
}

type BatchEdit struct {
	Selection
	ShortFields
}

type BatchMoves struct {
	Moves    []Move `json:"moves" minItems:"1" maxItems:"1000" doc:"Made in order, so each can name the card before it as after_id"`
	Undoable bool   `json:"undoable,omitempty" doc:"Answer with undo: a body for this same route that puts the cards back"`
}

type MovedCards struct {
	api.CardSet

	Undo *BatchMoves `json:"undo,omitempty" doc:"With undoable. It gets 409 once someone has moved any of the cards to another column or archived it."`
}

type batchInput[Body any] struct {
	api.PathID

	Body Body
}

type batchOutput = api.Reply[api.CardSet]

func (h handlers) registerBatches(to *api.API) {
	api.Register(to, "POST /boards/{id}/batch/move", api.Doc{
		ID: "moveCards", Tag: batchTag, Summary: "Move many cards", Description: allOrNothing,
	}, h.moveMany)
	api.Register(to, "POST /boards/{id}/batch/tag", api.Doc{
		ID: "tagCards", Tag: batchTag, Summary: "Label or assign many cards", Description: allOrNothing,
	}, func(ctx context.Context, in *batchInput[BatchTags]) (*batchOutput, error) {
		return h.batch(ctx, in.ID, in.Body.CardIDs, func(ids []int64) postgres.Step { return in.Body.on(ctx, ids...) })
	})
	api.Register(to, "POST /boards/{id}/batch/edit", api.Doc{
		ID: "editCards", Tag: batchTag, Summary: "Set short fields on many cards",
		Description: allOrNothing + " Omitted fields are left alone, and null clears.",
	}, h.editMany)
	api.Register(to, "POST /boards/{id}/batch/archive", api.Doc{
		ID: "archiveCards", Tag: batchTag, Summary: "Archive many cards", Description: allOrNothing,
	}, func(ctx context.Context, in *batchInput[Selection]) (*batchOutput, error) {
		return h.batch(ctx, in.ID, in.Body.CardIDs, func(ids []int64) postgres.Step { return archiveCards(ctx, ids) })
	})
	api.Register(to, "POST /boards/{id}/batch/restore", api.Doc{
		ID: "restoreCards", Tag: batchTag, Summary: "Restore many cards", Description: allOrNothing,
	}, func(ctx context.Context, in *batchInput[Selection]) (*batchOutput, error) {
		return h.batch(ctx, in.ID, in.Body.CardIDs, func(ids []int64) postgres.Step { return restoreCards(ctx, ids) })
	})
}

func (h handlers) moveMany(ctx context.Context, in *batchInput[BatchMoves]) (*api.Reply[MovedCards], error) {
	moves := in.Body.Moves
	for i, move := range moves {
		err := move.checkRevert()
		if move.Revert == nil && move.ColumnID == 0 && (move.Lane == nil || move.Anchor != api.Anchor{}) {
			err = api.Invalid("A move needs a column_id, unless it only changes lanes.")
		}
		if err != nil {
			return nil, &postgres.ItemError{List: "moves", Index: i, Err: err}
		}
	}

	var moved MovedCards
	move := func(moves []Move) []postgres.Step {
		var onBoard []int64
		for _, move := range moves {
			if move.Revert == nil { // or the card may be on its way back from another board
				onBoard = append(onBoard, move.CardID)
			}
		}
		return []postgres.Step{
			authorizeBatch(ctx, in.ID, onBoard),
			applyMoves(ctx, moves, in.Body.Undoable, func(undo []Move) { moved.Undo = &BatchMoves{Moves: undo} }),
		}
	}
	ids := api.Map(moves, func(move Move) int64 { return move.CardID })
	touches := touchesMoves(ctx, moves)
	touches.Last = true
	err := postgres.Run(ctx, h.db, touches,
		authorizeBatch(ctx, in.ID, nil), postgres.Items("moves", moves, move), readBatch(in.ID, &ids, &moved.CardSet), postgres.Reply(&moved))
	return api.Answer(moved, err)
}

func (h handlers) editMany(ctx context.Context, in *batchInput[BatchEdit]) (*batchOutput, error) {
	ids := in.Body.CardIDs
	if len(ids)*len(in.Body.Fields) > mostBatchValues {
		return nil, api.Invalid("A batch sets at most 2,000 values of custom fields: its cards times its fields.")
	}
	return h.batch(ctx, in.ID, ids, func(ids []int64) postgres.Step {
		return postgres.Statement((*dbgen.Queries).CardEditMany,
			dbgen.CardEditManyParams{Actor: api.UserID(ctx), CardIDs: ids, Patch: api.JSON(in.Body.ShortFields)})
	})
}

// batch runs a step on a board's cards.
func (h handlers) batch(ctx context.Context, boardID int64, ids []int64, step func([]int64) postgres.Step) (*batchOutput, error) {
	each := postgres.Items("card_ids", ids, func(ids []int64) []postgres.Step {
		return []postgres.Step{authorizeBatch(ctx, boardID, ids), step(ids)}
	})
	var set api.CardSet
	touches := api.Touches(ctx, "cards", ids...)
	touches.Last = true
	err := postgres.Run(ctx, h.db, touches, authorizeBatch(ctx, boardID, nil), each, readBatch(boardID, &ids, &set), postgres.Reply(&set))
	return api.Answer(set, err)
}

// authorizeBatch comes first with no cards, so that a refusal of the whole board is not blamed on one.
func authorizeBatch(ctx context.Context, boardID int64, ids []int64) postgres.Step {
	return postgres.Statement((*dbgen.Queries).CardAuthorizeBatch,
		dbgen.CardAuthorizeBatchParams{Actor: api.UserID(ctx), BoardID: boardID, CardIDs: ids})
}

// readBatch reads the cards that are still on the board, with its counts. Those are of its revision only in a write that is Last.
func readBatch(boardID int64, ids *[]int64, set *api.CardSet) postgres.Command {
	return func(ctx context.Context, q *dbgen.Queries) error {
		rev, err := api.RequireBoard(ctx, q, boardID)
		if err == nil {
			*set, err = ReadSet(ctx, q, boardID, rev, *ids)
		}
		return err
	}
}
