package mcp

import (
	"context"
	"encoding/json"

	"example.com/laneway/internal/api"
)

// plainFields go to the API as they are.
type plainFields struct {
	Description   *string  `json:"description,omitempty" jsonschema:"GitHub-flavoured Markdown"`
	Priority      priority `json:"priority,omitempty"`
	StartDate     string   `json:"start_date,omitempty" jsonschema:"Such as 2027-03-08"`
	DueDate       string   `json:"due_date,omitempty" jsonschema:"Such as 2027-03-12"`
	Estimate      *float64 `json:"estimate,omitempty"`
	Blocked       *bool    `json:"blocked,omitempty" jsonschema:"Marks the card as blocked. For waiting on another card, use link_cards."`
	BlockedReason string   `json:"blocked_reason,omitempty" jsonschema:"Why it is blocked. This also marks it."`
}

// cardFields are the arguments that creating and editing share.
type cardFields struct {
	plainFields

	Parent string         `json:"parent,omitempty" jsonschema:"The key of the card that this is a part of"`
	Fields map[string]any `json:"fields,omitempty" jsonschema:"Custom fields' values, by name. Options go by name too, and null clears."`
}

// A cardBody is the body of a request to create or edit a card.
type cardBody map[string]any

func (f cardFields) body(ctx context.Context, c *client, b *board) (body cardBody, err error) {
	if err := json.Unmarshal(api.JSON(f.plainFields), &body); err != nil {
		return nil, err
	}
	if len(f.Fields) > 0 {
		if body["fields"], err = b.valuesByID(f.Fields); err != nil {
			return nil, err
		}
	}
	if f.Parent != "" {
		body["parent_id"], err = c.optionalCardID(ctx, f.Parent)
	}
	return body, err
}

// writeCard calls an operation that answers with a card, which is then on board b.
func (c *client) writeCard(ctx context.Context, b *board, method, path string, body any) (cardDetail, error) {
	card, err := send[api.CardDetail](ctx, c, method, path, body)
	return c.detail(b, card), err
}
