package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"

	"example.com/laneway/internal/api"
)

type moveInput struct {
	onCard

	Column string `json:"column" jsonschema:"The name of the column to go to"`
	Board  string `json:"board,omitempty" jsonschema:"The key or name of that column's board, if it is another"`
	Before string `json:"before,omitempty" jsonschema:"The key of the card to go just above"`
	After  string `json:"after,omitempty" jsonschema:"The key of the card to go just below"`
}

type takeInput struct {
	onBoard
	repeatable

	From   string   `json:"from,omitempty" jsonschema:"The column to take from. By default the todo columns, last first."`
	To     string   `json:"to,omitempty" jsonschema:"A column to move the card to in the same step, such as Doing"`
	Labels []string `json:"labels,omitempty" jsonschema:"Only a card with any of these labels"`
}

type takenCard struct {
	Card *cardDetail `json:"card"`
}

type archiveInput struct {
	onCard

	Restore bool `json:"restore,omitempty" jsonschema:"Bring an archived card back instead"`
}

func (t toolbox) addMoves() {
	addTool(t, "move_card", changes, "Move a card to a column, at its end unless you name a neighbour. To finish a card, move it to a done column. "+
		"On another board it gets a new key, and keeps only the labels and assignees that are there too.", moveCard)
	addTool(t, "take_next_card", adds, "Assign yourself the top card that is waiting, unassigned and not blocked. This is atomic, "+
		"so two agents never get the same card: prefer it to finding a card and then editing it. The result's card is null if none is waiting.", takeNextCard)
	addTool(t, "archive_card", changes, "Take a card off its board, keeping its history, or restore it. No tool deletes a card.", archiveCard)
}

func moveCard(ctx context.Context, c *client, in moveInput) (cardDetail, error) {
	if in.Column == "" {
		return cardDetail{}, errors.New("name the column to go to")
	}
	card, b, err := c.cardAndBoard(ctx, in.Card)
	if err == nil && in.Board != "" {
		b, err = c.boardNamed(ctx, in.Board)
	}
	if err != nil {
		return cardDetail{}, err
	}
	var to struct {
		api.Anchor

		ColumnID int64 `json:"column_id"`
	}
	var errs [3]error
	to.ColumnID, errs[0] = b.columnID(in.Column)
	to.BeforeID, errs[1] = c.optionalCardID(ctx, in.Before)
	to.AfterID, errs[2] = c.optionalCardID(ctx, in.After)
	if err := cmp.Or(errs[:]...); err != nil {
		return cardDetail{}, err
	}
	return c.writeCard(ctx, b, http.MethodPost, fmt.Sprintf("/cards/%d/move", card.ID), to)
}

func takeNextCard(ctx context.Context, c *client, in takeInput) (takenCard, error) {
	b, err := c.boardNamed(ctx, in.Board)
	if err != nil {
		return takenCard{}, err
	}
	var wanted struct {
		From   int64   `json:"from_column_id,omitempty"`
		To     int64   `json:"to_column_id,omitempty"`
		Labels []int64 `json:"label_ids"`
	}
	var errs [3]error
	wanted.From, errs[0] = b.columnID(in.From)
	wanted.To, errs[1] = b.columnID(in.To)
	wanted.Labels, errs[2] = b.labelIDs(in.Labels)
	if err := cmp.Or(errs[:]...); err != nil {
		return takenCard{}, err
	}
	next, err := send[struct{ Card *api.CardDetail }](ctx, c.once(in.repeatable), http.MethodPost, fmt.Sprintf("/boards/%d/next-card", b.ID), wanted)
	if next.Card == nil {
		return takenCard{}, err
	}
	return takenCard{Card: new(c.detail(b, *next.Card))}, nil
}

func archiveCard(ctx context.Context, c *client, in archiveInput) (cardDetail, error) {
	card, b, err := c.cardAndBoard(ctx, in.Card)
	if err != nil {
		return cardDetail{}, err
	}
	action := "archive"
	if in.Restore {
		action = "restore"
	}
	return c.writeCard(ctx, b, http.MethodPost, fmt.Sprintf("/cards/%d/%s", card.ID, action), nil)
}
