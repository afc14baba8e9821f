package board

import (
	"context"
	"net/http"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

type ColumnMove struct {
	api.Anchor

	Undoable bool          `json:"undoable,omitempty" doc:"Answer with undo: a body for this same route that puts the column back"`
	Revert   *ColumnRevert `json:"revert,omitempty" doc:"Only as it came in undo"`
}

type ColumnRevert struct {
	FromIDs []int64 `json:"from_ids" minItems:"1" maxItems:"10000" doc:"The order that the columns must still be in"`
	ToIDs   []int64 `json:"to_ids" minItems:"1" maxItems:"10000"`
}

type MovedColumn struct {
	api.Column

	Undo *ColumnMove `json:"undo,omitempty" doc:"With undoable. It gets 409 once someone has reordered the columns."`
}

type moveColumnInput struct {
	api.PathID

	Body ColumnMove
}

var errRevertWithAnchor = api.NewProblem(http.StatusUnprocessableEntity, "invalid", "Give revert or an anchor, not both.")

func (h handlers) moveColumn(ctx context.Context, in *moveColumnInput) (*api.Reply[MovedColumn], error) {
	if in.Body.Revert != nil && in.Body.Anchor != (api.Anchor{}) {
		return nil, errRevertWithAnchor
	}
	move := func(ctx context.Context, q *dbgen.Queries) (moved MovedColumn, err error) {
		var revert ColumnRevert
		if revert.ToIDs, err = q.ColumnListOrder(ctx, in.ID); err != nil {
			return moved, err
		}
		if err = in.Body.apply(ctx, q, in.ID); err != nil {
			return moved, err
		}
		if in.Body.Undoable {
			if revert.FromIDs, err = q.ColumnListOrder(ctx, in.ID); err != nil {
				return moved, err
			}
			moved.Undo = &ColumnMove{Revert: &revert}
		}
		moved.Column, err = readColumn(ctx, q, in.ID)
		return moved, err
	}
	return api.Answer(postgres.Write(ctx, h.db, api.Touches(ctx, "columns", in.ID), move))
}

func (m ColumnMove) apply(ctx context.Context, q *dbgen.Queries, id int64) error {
	actor := api.UserID(ctx)
	if m.Revert != nil {
		return q.ColumnRevertMove(ctx, dbgen.ColumnRevertMoveParams{Actor: actor, ColumnID: id, FromOrder: m.Revert.FromIDs, ToOrder: m.Revert.ToIDs})
	}
	return q.ColumnMove(ctx, dbgen.ColumnMoveParams{Actor: actor, ColumnID: id, BeforeID: m.BeforeID, AfterID: m.AfterID})
}
