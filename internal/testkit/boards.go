package testkit

import (
	"encoding/json"
	"fmt"
	"testing"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/card"
)

// Board is a board with the three default columns.
type Board struct {
	api.Board

	Todo, Doing, Done int64
}

// NewBoard creates a board that the client owns.
func (c *Client) NewBoard(name string) Board {
	c.T.Helper()
	b := Call[api.Board](c, "POST /boards", JSON{"name": name})
	return Board{Board: b, Todo: b.Columns[0].ID, Doing: b.Columns[1].ID, Done: b.Columns[2].ID}
}

// Add makes user a member, and returns user.
func (c *Client) Add(board Board, user *Client, role string) *Client {
	c.T.Helper()
	c.Do(fmt.Sprintf("PUT /boards/%d/members/%d", board.ID, user.ID), JSON{"role": role}).OK()
	return user
}

func (c *Client) NewCard(columnID int64, title string) api.CardDetail {
	c.T.Helper()
	return Call[api.CardDetail](c, fmt.Sprintf("POST /columns/%d/cards", columnID), JSON{"title": title})
}

// NewCards returns the cards' ids.
func (c *Client) NewCards(columnID int64, titles ...string) []int64 {
	c.T.Helper()
	return api.Map(titles, func(title string) int64 { return c.NewCard(columnID, title).ID })
}

func (c *Client) NewLabel(board Board, name string) int64 {
	c.T.Helper()
	return Call[api.Label](c, fmt.Sprintf("POST /boards/%d/labels", board.ID), JSON{"name": name}).ID
}

// NewField returns the field, and its key in a card's values.
func (c *Client) NewField(board Board, name, kind string, options ...string) (api.CustomField, string) {
	c.T.Helper()
	field := Call[api.CustomField](c, fmt.Sprintf("POST /boards/%d/fields", board.ID), JSON{"name": name, "type": kind, "options": append([]string{}, options...)})
	return field, fmt.Sprint(field.ID)
}

// FieldsOf decodes a card's custom fields.
func FieldsOf(t testing.TB, card api.Card) (values JSON) {
	t.Helper()
	Check(t, json.Unmarshal(card.Fields.RawMessage, &values))
	return values
}

func (c *Client) Card(id int64) api.CardDetail {
	c.T.Helper()
	return Call[api.CardDetail](c, fmt.Sprintf("GET /cards/%d", id), nil)
}

func (c *Client) Edit(id int64, patch JSON) api.CardDetail {
	c.T.Helper()
	return Call[api.CardDetail](c, fmt.Sprintf("PATCH /cards/%d", id), patch)
}

func (c *Client) Move(id int64, to JSON) api.CardDetail {
	c.T.Helper()
	return Call[api.CardDetail](c, fmt.Sprintf("POST /cards/%d/move", id), to)
}

// View opens a board. query is "" or parameters such as "sort=title".
func (c *Client) View(boardID int64, query string) card.BoardView {
	c.T.Helper()
	return Call[card.BoardView](c, fmt.Sprintf("GET /boards/%d/view?%s", boardID, query), nil)
}

// Cards pages through a whole column.
func (c *Client) Cards(columnID int64, query string) []api.Card {
	c.T.Helper()
	var cards []api.Card
	for cursor := new(""); cursor != nil; {
		page := Call[card.CardPage](c, fmt.Sprintf("GET /columns/%d/cards?cursor=%s&%s", columnID, *cursor, query), nil)
		cards, cursor = append(cards, page.Cards...), page.NextCursor
	}
	return cards
}

// Titles lists a column's cards in their manual order.
func (c *Client) Titles(columnID int64) []string {
	c.T.Helper()
	return TitlesOf(c.Cards(columnID, ""))
}

func TitlesOf(cards []api.Card) []string {
	return api.Map(cards, func(c api.Card) string { return c.Title })
}

func IDsOf(cards []api.Card) []int64 { return api.Map(cards, func(c api.Card) int64 { return c.ID }) }

// StartWithBoard gives a parallel test an instance, and an owner with a new board.
// The invariants are checked when the test ends.
func StartWithBoard(t *testing.T, options ...Option) (*Instance, *Client, Board) {
	t.Helper()
	t.Parallel()
	return Start(t, options...).WithBoard()
}

// StartFreshWithBoard is to StartWithBoard as StartFresh is to Start.
func StartFreshWithBoard(t *testing.T) (*Instance, *Client, Board) {
	t.Helper()
	t.Parallel()
	return StartFresh(t).WithBoard()
}

// WithBoard is the rest of StartWithBoard.
func (i *Instance) WithBoard() (*Instance, *Client, Board) {
	i.t.Helper()
	i.t.Cleanup(i.SQL.CheckInvariants)
	owner := i.User("Owner")
	return i, owner, owner.NewBoard("Board")
}
