package card

import (
	"context"
	"errors"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

type Destination struct {
	api.Anchor

	ColumnID int64   `json:"column_id" example:"2"`
	Undoable bool    `json:"undoable,omitempty" doc:"Answer with undo: a body for this same route that puts the card back"`
	Revert   *Revert `json:"revert,omitempty" doc:"Only as it came in undo"`
}

type MovedCard struct {
	api.CardDetail

	Undo *Destination `json:"undo,omitempty" doc:"With undoable. It gets 409 once someone has moved the card to another column or archived it."`
}

type Move struct {
	api.Anchor

	CardID   int64       `json:"card_id" example:"7"`
	ColumnID int64       `json:"column_id,omitempty" example:"2" doc:"With a lane, leave it out to keep the card's place"`
	Lane     *LaneChange `json:"lane,omitempty"`
	Revert   *Revert     `json:"revert,omitempty" doc:"Only as it came in undo"`
}

// A LaneChange is what dragging a card from one swimlane to another does to it.
type LaneChange struct {
	Kind  api.Lanes `json:"kind"`
	From  *int64    `json:"from" required:"false" doc:"The label, assignee or multi-select's option to take off. The card's others stay."`
	To    *int64    `json:"to" required:"false" doc:"The label, assignee, parent or option to give it. For a parent or a select, null clears."`
	Value string    `json:"value,omitempty" enum:"urgent,high,medium,low,true,false" doc:"In place of those: true or false for blocked or a checkbox, or a priority, which is cleared if there is none"`
}

// Resolve is called by huma on each change that it has read.
func (c *LaneChange) Resolve(huma.Context) []error {
	byID, yesOrNo := c.From != nil || c.To != nil, c.Value == "true" || c.Value == "false"
	suits := c.Value == ""
	switch {
	case c.Kind == "priority":
		suits = !byID && !yesOrNo
	case c.Kind == "blocked", strings.HasPrefix(string(c.Kind), "field:") && c.Value != "":
		suits = !byID && yesOrNo
	}
	if !suits {
		return []error{errors.New("a lane of priority, blocked or a checkbox takes a value of its own kind, and other lanes take ids")}
	}
	return nil
}

type moveInput struct {
	api.PathID

	Body Destination
}

type moveOutput struct {
	ETag string `header:"ETag" doc:"The version, for If-Match"`
	Body MovedCard
}

func (h handlers) registerMove(to *api.API) {
	api.Register(to, "POST /cards/{id}/move", api.Doc{
		ID: "moveCard", Tag: tag, Conditional: true, Summary: "Move a card",
		Description: "The last move wins, and no move makes an edit stale. The column may be on another board where the caller " +
			"is an editor: the card then takes a new number, and keeps only the labels and assignees that are there too: previewMove names the rest.",
	}, h.move)
}

func (h handlers) move(ctx context.Context, in *moveInput) (*moveOutput, error) {
	to, actor := in.Body, api.UserID(ctx)
	moves := []Move{{Anchor: to.Anchor, CardID: in.ID, ColumnID: to.ColumnID, Revert: to.Revert}}
	if err := moves[0].checkRevert(); err != nil {
		return nil, err
	}

	var moved MovedCard
	var step postgres.Step
	if to.Undoable || to.Revert != nil {
		step = applyMoves(ctx, moves, to.Undoable, func(undo []Move) {
			moved.Undo = &Destination{ColumnID: undo[0].ColumnID, Revert: undo[0].Revert}
		})
	} else { // the commonest write of all, with no JSON and no round trip of its own
		params := dbgen.CardMoveParams{Actor: actor, CardID: in.ID, ColumnID: to.ColumnID, BeforeID: to.BeforeID, AfterID: to.AfterID}
		step = postgres.Statement((*dbgen.Queries).CardMove, params)
		if to.BeforeID == nil || to.AfterID == nil {
			step = moveJoiner.Or(step, params)
		}
	}
	err := postgres.Run(ctx, h.db, touchesMoves(ctx, moves).WithBrief(to.Revert == nil),
		append(ifMatching(ctx, in.ID, step), cardLoader.Load(&cardKey{in.ID, actor}, &moved.CardDetail), postgres.Reply(&moved))...)
	return &moveOutput{ETag: etagOf(moved.Version), Body: moved}, api.OrNotFound(err, "card")
}

func (m Move) checkRevert() error {
	if m.Revert != nil && (m.Lane != nil || m.Anchor != api.Anchor{} || (m.Revert.Place == nil) != (m.ColumnID == 0)) {
		return api.Invalid("Send an undo as it was given.")
	}
	return nil
}

func touchesMoves(ctx context.Context, moves []Move) postgres.Touches {
	var cards, columns []int64
	trees := false
	for _, move := range moves {
		cards = append(cards, move.CardID)
		if move.ColumnID != 0 {
			columns = append(columns, move.ColumnID)
		}
		switch {
		case move.Lane != nil && move.Lane.Kind == "parent":
			cards, trees = append(cards, listOf(move.Lane.To)...), true
		case move.Revert != nil && move.Revert.Parent != nil:
			cards, trees = append(cards, listOf(move.Revert.Parent.To)...), true
		}
	}
	return api.Touches(ctx, "cards", cards...).And("columns", columns...).WithTrees(trees)
}

func listOf(id *int64) []int64 {
	if id == nil {
		return nil
	}
	return []int64{*id}
}
