package mcp

import (
	"context"
	"fmt"
	"net/http"
)

var linkPaths = map[linkKind]string{"blocked_by": "blockers", "related": "related", "duplicate_of": "duplicate-of"}

type linkInput struct {
	onCard

	Kind   linkKind `json:"kind" jsonschema:"What the card is to the other"`
	Other  string   `json:"other" jsonschema:"The other card's key. It may be on any board."`
	Remove bool     `json:"remove,omitempty" jsonschema:"Remove the link instead"`
}

func (t toolbox) addLink() {
	addTool(t, "link_cards", changes, "Say that a card is blocked by another, related to it, or a duplicate of it. "+
		"A card counts as blocked until its blockers are finished.", linkCards)
}

func linkCards(ctx context.Context, c *client, in linkInput) (cardDetail, error) {
	card, b, err := c.cardAndBoard(ctx, in.Card)
	if err != nil {
		return cardDetail{}, err
	}
	other, err := c.card(ctx, in.Other)
	if err != nil {
		return cardDetail{}, err
	}
	method := http.MethodPut
	if in.Remove {
		method = http.MethodDelete
	}
	return c.writeCard(ctx, b, method, fmt.Sprintf("/cards/%d/%s/%d", card.ID, linkPaths[in.Kind], other.ID), nil)
}
