package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
)

type createInput struct {
	onBoard
	Title string `json:"title"`
	cardFields
	repeatable

	Column    string   `json:"column,omitempty" jsonschema:"A column's name; by default the board's first"`
	Labels    []string `json:"labels,omitempty" jsonschema:"Names of the board's labels"`
	Assignees []string `json:"assignees,omitempty" jsonschema:"Members' handles or names, or me"`
}

func (t toolbox) addCreate() {
	addTool(t, "create_card", adds, "Add a card at the end of a column, with any of its fields. The result has its key.", createCard)
}

func createCard(ctx context.Context, c *client, in createInput) (cardDetail, error) {
	b, err := c.boardNamed(ctx, in.Board)
	if err != nil {
		return cardDetail{}, err
	}
	if len(b.Columns) == 0 {
		return cardDetail{}, errors.New("the board has no columns")
	}
	body, err := in.body(ctx, c, b)
	if err != nil {
		return cardDetail{}, err
	}
	var errs [2]error
	body["title"] = in.Title
	body["label_ids"], errs[0] = b.labelIDs(in.Labels)
	body["assignee_ids"], errs[1] = c.memberIDs(ctx, b, in.Assignees)
	columnID, err := b.columnID(in.Column)
	if err := cmp.Or(err, errs[0], errs[1]); err != nil {
		return cardDetail{}, err
	}
	return c.once(in.repeatable).writeCard(ctx, b, http.MethodPost, fmt.Sprintf("/columns/%d/cards", cmp.Or(columnID, b.Columns[0].ID)), body)
}
