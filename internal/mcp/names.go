package mcp

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"example.com/laneway/internal/api"
)

// mostChoices bounds the names that an error lists.
const mostChoices = 50

// pick finds the one item with a name, in any letter case. Each way of naming items is tried in turn.
func pick[T any](noun, name string, items []T, namings ...func(T) string) (found T, err error) {
	for _, nameOf := range namings {
		matches := slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !strings.EqualFold(nameOf(item), name) })
		if len(matches) == 1 {
			return matches[0], nil
		}
		if len(matches) > 1 {
			return found, fmt.Errorf("more than one %s is called %q: %s", noun, name, listChoices(matches, namings[0]))
		}
	}
	return found, fmt.Errorf("there is no %s %q; the choices are %s", noun, name, listChoices(items, namings[0]))
}

func listChoices[T any](items []T, nameOf func(T) string) string {
	names := fmt.Sprintf("%q", api.Map(items[:min(len(items), mostChoices)], nameOf))
	if len(items) > mostChoices {
		names += " and more"
	}
	return names
}

// mapAll is api.Map for a conversion that can fail.
func mapAll[From, To any](items []From, convert func(From) (To, error)) (converted []To, err error) {
	converted = make([]To, len(items))
	for i, item := range items {
		if converted[i], err = convert(item); err != nil {
			return nil, err
		}
	}
	return converted, nil
}

// A board knows the names of what is on it.
type board struct{ api.Board }

func (c *client) boardNamed(ctx context.Context, name string) (*board, error) {
	list, err := get[boardList](ctx, c, "/boards", nil)
	if err != nil {
		return nil, err
	}
	found, err := pick("board", name, list.Boards, func(b listedBoard) string { return b.Key }, func(b listedBoard) string { return b.Name })
	if err != nil {
		return nil, err
	}
	return c.board(ctx, found.ID)
}

func (c *client) board(ctx context.Context, id int64) (*board, error) {
	if c.boards[id] == nil {
		found, err := get[board](ctx, c, fmt.Sprintf("/boards/%d", id), nil)
		if err != nil {
			return nil, err
		}
		c.boards[id] = &found
	}
	return c.boards[id], nil
}

func (c *client) card(ctx context.Context, key string) (api.CardDetail, error) {
	unknown := fmt.Errorf("there is no card %q; a key looks like WEB-12", key)
	if strings.Trim(key, "./") == "" { // which would be read as another path
		return api.CardDetail{}, unknown
	}
	card, err := get[api.CardDetail](ctx, c, "/keys/"+url.PathEscape(key), nil)
	if refusal, ok := errors.AsType[*refusalError](err); ok && refusal.problem.Status == http.StatusNotFound {
		return card, unknown
	}
	return card, err
}

func (c *client) cardAndBoard(ctx context.Context, key string) (api.CardDetail, *board, error) {
	card, err := c.card(ctx, key)
	if err != nil {
		return card, nil, err
	}
	b, err := c.board(ctx, card.BoardID)
	return card, b, err
}

// optionalCardID gives nil for no key.
func (c *client) optionalCardID(ctx context.Context, key string) (*int64, error) {
	if key == "" {
		return nil, nil
	}
	card, err := c.card(ctx, key)
	return &card.ID, err
}

// hiddenCard stands for the key of a card that is deleted, or on a board that the agent cannot see.
const hiddenCard = "(hidden)"

// keysOf has the keys of those cards that the agent can see.
func (c *client) keysOf(ctx context.Context, ids []int64) (map[int64]string, error) {
	const mostIDs = 200 // in one request
	keys := map[int64]string{}
	for some := range slices.Chunk(ids, mostIDs) {
		found, err := get[cardPage](ctx, c, "/cards", query{"ids": some})
		if err != nil {
			return nil, err
		}
		for _, card := range found.Cards {
			keys[card.ID] = card.Key
		}
	}
	return keys, nil
}

func (c *client) memberIDs(ctx context.Context, b *board, names []string) ([]int64, error) {
	return mapAll(names, func(name string) (int64, error) { return c.memberID(ctx, b, name) })
}

func (c *client) memberID(ctx context.Context, b *board, name string) (int64, error) {
	if strings.EqualFold(name, "me") {
		me, err := get[api.Person](ctx, c, "/me", nil)
		return me.ID, err
	}
	member, err := pick("member", strings.TrimPrefix(name, "@"), b.Members,
		func(m api.Member) string { return m.Handle }, func(m api.Member) string { return m.Name })
	return member.ID, err
}

// columnID gives 0 for no name.
func (b *board) columnID(name string) (int64, error) {
	if name == "" {
		return 0, nil
	}
	column, err := pick("column", name, b.Columns, func(c api.Column) string { return c.Name })
	return column.ID, err
}

func (b *board) labelIDs(names []string) ([]int64, error) {
	return mapAll(names, func(name string) (int64, error) {
		label, err := pick("label", name, b.Labels, func(l api.Label) string { return l.Name })
		return label.ID, err
	})
}

// valuesByID takes custom fields' values by name, and gives them as the API takes them.
func (b *board) valuesByID(byName map[string]any) (map[string]any, error) {
	byID := make(map[string]any, len(byName))
	for name, value := range byName {
		field, err := pick("custom field", name, b.Fields, func(f api.CustomField) string { return f.Name })
		if err != nil {
			return nil, err
		}
		byID[strconv.FormatInt(field.ID, 10)] = value
	}
	return byID, nil
}

func (b *board) columnName(id int64) string {
	for _, column := range slices.Concat(b.Columns, b.ArchivedColumns) {
		if column.ID == id {
			return column.Name
		}
	}
	return ""
}
