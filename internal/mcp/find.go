package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"

	"example.com/laneway/internal/api"
)

type findInput struct {
	paging

	Board      string     `json:"board,omitempty" jsonschema:"A board's key or name. Leave it out to look on all your boards."`
	Query      string     `json:"query,omitempty" jsonschema:"Words that must all be in the title or description"`
	Column     string     `json:"column,omitempty" jsonschema:"A column's name. Needs board."`
	Labels     []string   `json:"labels,omitempty" jsonschema:"Cards with any of these labels"`
	Assignee   string     `json:"assignee,omitempty" jsonschema:"me, none or, with board, a member's handle or name"`
	Priorities []priority `json:"priorities,omitempty" jsonschema:"Cards with any of these priorities"`
	Due        string     `json:"due,omitempty" jsonschema:"overdue, today, week, none or any"`
	State      string     `json:"state,omitempty" jsonschema:"open or finished"`
	Blocked    *bool      `json:"blocked,omitempty" jsonschema:"Whether the card is marked as blocked, or waits for an open blocker"`
	Sort       string     `json:"sort,omitempty" jsonschema:"due, priority, created, updated or title; a leading minus reverses it. One column comes in the board's order by default."`
}

// cardPage is the API's reply to any listing of cards.
type cardPage struct {
	Cards      []api.Card `json:"cards"`
	NextCursor string     `json:"next_cursor"`
}

type foundCards struct {
	Cards      []cardSummary `json:"cards"`
	NextCursor string        `json:"next_cursor,omitempty"`
}

func (t toolbox) addFind() {
	addTool(t, "find_cards", reads, "Search or list cards, on one board or on all. A card must pass every filter given. "+
		"Archived cards and descriptions are left out: read_card gives those.", findCards)
}

func findCards(ctx context.Context, c *client, in findInput) (foundCards, error) {
	path, filter, err := in.listing(ctx, c)
	if err != nil {
		return foundCards{}, err
	}
	maps.Copy(filter, in.query())
	maps.Copy(filter, query{"q": in.Query, "priority": in.Priorities, "due": in.Due, "state": in.State, "blocked": in.Blocked, "sort": in.Sort})
	page, err := get[cardPage](ctx, c, path, filter)
	if err != nil {
		return foundCards{}, err
	}
	cards, err := mapAll(page.Cards, func(card api.Card) (cardSummary, error) {
		b, err := c.board(ctx, card.BoardID)
		if err != nil {
			return cardSummary{}, err
		}
		return b.summarize(card), nil
	})
	return foundCards{Cards: cards, NextCursor: page.NextCursor}, err
}

// listing chooses the operation, and gives the filters that depend on a board's names.
func (in findInput) listing(ctx context.Context, c *client) (path string, filter query, err error) {
	namesMember := in.Assignee != "" && in.Assignee != "me" && in.Assignee != "none"
	if in.Board == "" {
		if namesMember || in.Column != "" {
			return "", nil, errors.New("give a board, to filter by a column or by a member")
		}
		labels := api.Map(in.Labels, func(name string) string { return strings.ReplaceAll(name, ",", " ") }) // as label_name takes them
		return "/all-cards", query{"assignee": in.Assignee, "label_name": labels}, nil
	}

	b, err := c.boardNamed(ctx, in.Board)
	if err != nil {
		return "", nil, err
	}
	columnID, columnErr := b.columnID(in.Column)
	labelIDs, labelErr := b.labelIDs(in.Labels)
	path, filter = fmt.Sprintf("/boards/%d/list", b.ID), query{"assignee": in.Assignee, "label": labelIDs}
	if columnID != 0 {
		path = fmt.Sprintf("/columns/%d/cards", columnID)
	}
	if namesMember {
		filter["assignee"], err = c.memberID(ctx, b, in.Assignee)
	}
	return path, filter, cmp.Or(columnErr, labelErr, err)
}
