package card

import (
	"context"
	"encoding/json"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

// A Revert is what an undo carries beside its column: see db/functions/cards/reverse_move.sql.
// It is written by the server, and comes back from the client.
type Revert struct {
	Place             *OldPlace      `json:"place,omitempty"`
	Parent            *OldParent     `json:"parent,omitempty"`
	Value             *OldValue      `json:"value,omitempty"`
	AddLabelIDs       []int64        `json:"add_label_ids,omitempty" maxItems:"1000"`
	RemoveLabelIDs    []int64        `json:"remove_label_ids,omitempty" maxItems:"1000"`
	AddAssigneeIDs    []int64        `json:"add_assignee_ids,omitempty" maxItems:"5000"`
	RemoveAssigneeIDs []int64        `json:"remove_assignee_ids,omitempty" maxItems:"5000"`
	FieldValues       map[string]any `json:"field_values,omitempty" maxProperties:"50" doc:"Those that the other board could not take"`
	AddNoteIDs        []int64        `json:"add_note_ids,omitempty" maxItems:"5000"`
}

type OldPlace struct {
	FromColumnID int64  `json:"from_column_id" doc:"Where the card must still be"`
	MembershipID int64  `json:"membership_id" doc:"Nobody else may have moved the card since this stay began"`
	ChangeID     *int64 `json:"change_id,omitempty" doc:"For a move within a column: nobody else may have reordered the card after this change"`
	Position     int64  `json:"position" minimum:"-9007199254740991" maximum:"9007199254740991"`
	AboveID      *int64 `json:"above_id,omitempty"`
	BelowID      *int64 `json:"below_id,omitempty"`
	Number       *int64 `json:"number,omitempty" minimum:"1" doc:"On the board that it left"`
}

type OldParent struct {
	From   *int64     `json:"from,omitempty" doc:"The parent that it must still have"`
	To     *int64     `json:"to,omitempty"`
	Shares []OldShare `json:"shares,omitempty" maxItems:"1000"`
}

// An OldValue is what a card had before it was dragged to another lane of priority, blocked or a field.
type OldValue struct {
	Kind api.Lanes `json:"kind"`
	From any       `json:"from,omitempty" doc:"The value that it must still have"`
	To   any       `json:"to,omitempty"`
}

type OldShare struct {
	CardID int64  `json:"card_id"`
	From   *int16 `json:"from,omitempty"`
	To     int16  `json:"to" minimum:"0" maximum:"100"`
}

// applyMoves makes the moves in order. If they are undoable, it calls take with the moves that reverse them.
func applyMoves(ctx context.Context, moves []Move, undoable bool, take func(undo []Move)) postgres.Command {
	params := dbgen.CardApplyMovesParams{Actor: api.UserID(ctx), Moves: api.JSON(moves), Undoable: undoable}
	return func(ctx context.Context, q *dbgen.Queries) error {
		reversed, err := q.CardApplyMoves(ctx, params)
		if err != nil || !undoable {
			return err
		}
		var undo []Move
		if err := json.Unmarshal(reversed, &undo); err != nil {
			return err
		}
		take(undo)
		return nil
	}
}
