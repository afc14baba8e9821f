package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"example.com/laneway/internal/cardfield"
)

// boardOrCard is in the arguments of a tool that is about either.
type boardOrCard struct {
	Board string `json:"board,omitempty" jsonschema:"A board's key or name"`
	Card  string `json:"card,omitempty" jsonschema:"A card's key, in place of board"`
}

// path is where the API has that board or card.
func (in boardOrCard) path(ctx context.Context, c *client) (string, error) {
	if (in.Board == "") == (in.Card == "") {
		return "", errors.New("give either a board or a card")
	}
	if in.Card != "" {
		card, err := c.card(ctx, in.Card)
		return fmt.Sprintf("/cards/%d", card.ID), err
	}
	b, err := c.boardNamed(ctx, in.Board)
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("/boards/%d", b.ID), nil
}

type activityInput struct {
	boardOrCard
	paging
}

// An eventPage is the part of the API's reply that agents get, for a board's activity and for a card's history.
type eventPage struct {
	Events     []event `json:"events"`
	NextCursor string  `json:"next_cursor,omitempty"`
}

// An event of a board lists its changes, and one of a card is a change.
type event struct {
	At        time.Time `json:"at"`
	ActorName string    `json:"actor_name,omitempty"`
	Via       string    `json:"via,omitempty"`
	Type      string    `json:"type,omitempty"`
	CardKey   string    `json:"card_key,omitempty"`
	CardTitle string    `json:"card_title,omitempty"`
	Changes   []change  `json:"changes,omitempty"`
	change
}

type change struct {
	Field     string `json:"field,omitempty"`
	FieldName string `json:"field_name,omitempty"`
	From      string `json:"from,omitempty"`
	To        string `json:"to,omitempty"`
}

func (t toolbox) addActivity() {
	addTool(t, "read_activity", reads, "List who changed what on a board or on one card, latest first. via names the API token that someone acted through.", readActivity)
}

func readActivity(ctx context.Context, c *client, in activityInput) (eventPage, error) {
	path, err := in.path(ctx, c)
	if err != nil {
		return eventPage{}, err
	}
	if in.Card != "" {
		path += "/history"
	} else {
		path += "/activity"
	}
	page, err := get[eventPage](ctx, c, path, in.query())
	if err != nil {
		return eventPage{}, err
	}
	return page, c.replaceCardIDs(ctx, page.Events)
}

// replaceCardIDs puts keys where the API gives a parent or a linked card by id.
func (c *client) replaceCardIDs(ctx context.Context, events []event) error {
	var values []*string
	var ids []int64
	note := func(ch *change) {
		if ch.Field != "parent" && !slices.Contains(cardfield.LinkKinds, ch.Field) {
			return
		}
		for _, value := range []*string{&ch.From, &ch.To} {
			if id, err := strconv.ParseInt(*value, 10, 64); err == nil {
				values, ids = append(values, value), append(ids, id)
			}
		}
	}
	for i := range events {
		note(&events[i].change)
		for j := range events[i].Changes {
			note(&events[i].Changes[j])
		}
	}
	keys, err := c.keysOf(ctx, ids)
	for i, value := range values {
		*value = cmp.Or(keys[ids[i]], hiddenCard)
	}
	return err
}
