package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
)

var clearableFields = []string{"priority", "start_date", "due_date", "estimate", "parent"}

type editInput struct {
	onCard
	Version int64  `json:"version,omitempty" jsonschema:"The version of the text that you started from, as read_card gave it. Title and description need it."`
	Title   string `json:"title,omitempty"`
	cardFields

	Clear           []clearableField `json:"clear,omitempty" jsonschema:"Fields to leave with no value"`
	AddLabels       []string         `json:"add_labels,omitempty" jsonschema:"Names of the board's labels"`
	RemoveLabels    []string         `json:"remove_labels,omitempty"`
	AddAssignees    []string         `json:"add_assignees,omitempty" jsonschema:"Members' handles or names, or me"`
	RemoveAssignees []string         `json:"remove_assignees,omitempty"`
}

func (t toolbox) addEdit() {
	addTool(t, "edit_card", changes, "Change a card's fields, labels or assignees, all at once. What you leave out stays, and clear empties a field. "+
		"Send a description whole, with the version that you read: what others have saved since is merged in, and if you both changed the same paragraph nothing is saved.", editCard)
}

func editCard(ctx context.Context, c *client, in editInput) (cardDetail, error) {
	card, b, err := c.cardAndBoard(ctx, in.Card)
	if err != nil {
		return cardDetail{}, err
	}
	body, err := in.body(ctx, c, b)
	if err != nil {
		return cardDetail{}, err
	}
	if in.Title != "" {
		body["title"] = in.Title
	}
	for _, field := range in.Clear {
		if field == "parent" {
			field = "parent_id"
		}
		if body[string(field)] != nil {
			return cardDetail{}, fmt.Errorf("%s is both given a value and cleared", strings.TrimSuffix(string(field), "_id"))
		}
		body[string(field)] = nil
	}
	if len(body)+len(in.AddLabels)+len(in.RemoveLabels)+len(in.AddAssignees)+len(in.RemoveAssignees) == 0 {
		return cardDetail{}, errors.New("nothing to change was given; to empty a field, name it in clear")
	}
	if in.Version != 0 {
		body["version"], body["merge"] = in.Version, true
	}
	var errs [4]error
	body["add_label_ids"], errs[0] = b.labelIDs(in.AddLabels)
	body["remove_label_ids"], errs[1] = b.labelIDs(in.RemoveLabels)
	body["add_assignee_ids"], errs[2] = c.memberIDs(ctx, b, in.AddAssignees)
	body["remove_assignee_ids"], errs[3] = c.memberIDs(ctx, b, in.RemoveAssignees)
	if err := cmp.Or(errs[:]...); err != nil {
		return cardDetail{}, err
	}
	return c.writeCard(ctx, b, http.MethodPatch, fmt.Sprintf("/cards/%d", card.ID), body)
}
