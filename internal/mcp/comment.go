package mcp

import (
	"context"
	"fmt"
	"net/http"
)

type commentInput struct {
	onCard
	repeatable

	Body string `json:"body" jsonschema:"GitHub-flavoured Markdown"`
}

func (t toolbox) addComment() {
	addTool(t, "comment_on_card", adds, "Add a comment to a card. Its watchers are told, and so is each member named as @handle.", commentOnCard)
}

func commentOnCard(ctx context.Context, c *client, in commentInput) (comment, error) {
	card, err := c.card(ctx, in.Card)
	if err != nil {
		return comment{}, err
	}
	return send[comment](ctx, c.once(in.repeatable), http.MethodPost, fmt.Sprintf("/cards/%d/comments", card.ID), map[string]string{"body": in.Body})
}
