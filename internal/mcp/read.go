package mcp

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"example.com/laneway/internal/api"
)

// mostRelatives bounds the children, and the comments, that come with a card.
const mostRelatives = 50

type onCard struct {
	Card string `json:"card" jsonschema:"The card's key, such as WEB-12"`
}

type wholeCard struct {
	cardDetail

	Parent       string                  `json:"parent,omitempty"`
	ChildCount   int32                   `json:"child_count,omitempty"`
	Children     []linkedCard            `json:"children,omitempty"`
	Links        map[string][]linkedCard `json:"links,omitempty"` // by kind
	CommentCount int32                   `json:"comment_count,omitempty"`
	Comments     []comment               `json:"comments,omitempty"`
}

type linkedCard struct {
	Key        string `json:"key"`
	Title      string `json:"title,omitempty"`
	ColumnName string `json:"column_name,omitempty"`
}

// A relative is a child or a link, as the API lists them.
type relative struct {
	Kind string     `json:"kind"`
	Card linkedCard `json:"card"`
}

func (r relative) card() linkedCard { return cmp.Or(r.Card, linkedCard{Key: hiddenCard}) }

type comment struct {
	AuthorName string    `json:"author_name"`
	CreatedAt  time.Time `json:"created_at"`
	Body       string    `json:"body"`
}

func (t toolbox) addRead() {
	addTool(t, "read_card", reads, "Read one card: its fields, its Markdown description, the version that edit_card needs, "+
		"its parent, blockers and other links, its first 50 children and its last 50 comments.", readCard)
}

func readCard(ctx context.Context, c *client, in onCard) (wholeCard, error) {
	card, b, err := c.cardAndBoard(ctx, in.Card)
	if err != nil {
		return wholeCard{}, err
	}
	whole := wholeCard{cardDetail: c.detail(b, card), ChildCount: card.ChildCount, CommentCount: card.CommentCount}
	var errs [4]error
	whole.Parent, errs[0] = c.parentKey(ctx, card.Card)
	whole.Children, errs[1] = c.children(ctx, card.ID)
	whole.Links, errs[2] = c.links(ctx, card.ID)
	whole.Comments, errs[3] = c.lastComments(ctx, card.ID)
	return whole, cmp.Or(errs[:]...)
}

func (c *client) parentKey(ctx context.Context, card api.Card) (string, error) {
	if card.ParentID == nil {
		return "", nil
	}
	keys, err := c.keysOf(ctx, []int64{*card.ParentID})
	return cmp.Or(keys[*card.ParentID], hiddenCard), err
}

func (c *client) children(ctx context.Context, cardID int64) ([]linkedCard, error) {
	page, err := get[struct{ Children []relative }](ctx, c, fmt.Sprintf("/cards/%d/children", cardID), query{"limit": mostRelatives})
	return api.Map(page.Children, relative.card), err
}

func (c *client) links(ctx context.Context, cardID int64) (map[string][]linkedCard, error) {
	list, err := get[struct{ Links []relative }](ctx, c, fmt.Sprintf("/cards/%d/links", cardID), nil)
	byKind := map[string][]linkedCard{}
	for _, link := range list.Links {
		byKind[link.Kind] = append(byKind[link.Kind], link.card())
	}
	return byKind, err
}

func (c *client) lastComments(ctx context.Context, cardID int64) ([]comment, error) {
	page, err := get[struct{ Comments []comment }](ctx, c, fmt.Sprintf("/cards/%d/comments", cardID), query{"order": "latest", "limit": mostRelatives})
	slices.Reverse(page.Comments)
	return page.Comments, err
}
