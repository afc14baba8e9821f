package main

import (
	"context"
	"fmt"
	"net/http"
	"slices"
)

const pageSize = 50

type page struct {
	Count      int    `json:"count"`
	Cards      []card `json:"cards"`
	NextCursor string `json:"next_cursor"`
}

type view struct {
	Columns []page `json:"columns"`
}

func measureOpen(ctx context.Context, env *environment) ([]measure, error) {
	large, err := env.largeBoard(ctx)
	if err != nil {
		return nil, err
	}
	boards, err := env.seedBoards(ctx, cardsPerBoard)
	if err != nil {
		return nil, err
	}
	small := boards[0]
	owner, err := env.serveOwner(ctx)
	if err != nil {
		return nil, err
	}

	var measures []measure
	for _, sort := range []string{"manual", "due", "created", "title", "-due", "-created", "-updated"} {
		opening := trial{name: sprintf("open %d cards, sort=%s", len(large.cards), sort), probe: open(owner, large, "sort="+sort, len(large.cards))}
		if sort == "manual" {
			opening.target = atMost(2)
		}
		compared, err := env.compare(trial{name: sprintf("%d cards", len(small.cards)), probe: open(owner, small, "sort="+sort, len(small.cards))}, opening)
		if err != nil {
			return nil, err
		}
		measures = append(measures, compared...)
	}
	deep, err := env.compareDeepPage(ctx, owner, large.columns[0])
	return append(measures, deep...), err
}

// open is a probe that expects so many cards to be counted, and each first page to be as full as it can be.
func open(c *client, b *board, query string, matching int) probe {
	return openAfresh(c, b, query, hasFullPages(b, matching))
}

// openAfresh is a probe of an open that the server has to read for.
func openAfresh(c *client, b *board, query string, check func(view) error) probe {
	return after(b.touch, get(c, fmt.Sprintf("/boards/%d/view?%s", b.id, query), check))
}

func hasFullPages(b *board, matching int) func(view) error {
	return func(v view) error {
		counted := 0
		for _, column := range v.Columns {
			if len(column.Cards) != min(column.Count, pageSize) {
				return fmt.Errorf("a column of %d cards has %d on its first page", column.Count, len(column.Cards))
			}
			counted += column.Count
		}
		if counted != matching || len(v.Columns) != len(b.columns) {
			return fmt.Errorf("%d cards in %d columns, want %d in %d", counted, len(v.Columns), matching, len(b.columns))
		}
		return nil
	}
}

// compareDeepPage pages nine tenths of the way down a column, and times the page that follows.
func (env *environment) compareDeepPage(ctx context.Context, c *client, column int64) ([]measure, error) {
	order, err := list[int64](ctx, env, "SELECT card_id FROM memberships WHERE column_id = $1 AND left_at IS NULL ORDER BY position", column)
	if err != nil {
		return nil, err
	}
	path := fmt.Sprintf("/columns/%d/cards?cursor=", column)
	var last page
	depth := 0
	for ; depth < len(order)*9/10; depth += pageSize {
		if _, err := c.call(http.MethodGet, path+last.NextCursor, nil, &last); err != nil {
			return nil, err
		}
	}

	pageAt := func(cursor string, depth int) probe {
		return get(c, path+cursor, func(p page) error {
			if !slices.EqualFunc(p.Cards, order[depth:depth+pageSize], func(c card, id int64) bool { return c.ID == id }) {
				return fmt.Errorf("these are not the %d cards after the first %d", pageSize, depth)
			}
			return nil
		})
	}
	return env.compare(
		trial{name: "first page", probe: pageAt("", 0)},
		trial{name: sprintf("page after %d cards", depth), probe: pageAt(last.NextCursor, depth)},
	)
}
