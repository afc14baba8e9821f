package card_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/card"
	"example.com/laneway/internal/testkit"
)

func TestABoardsCardsComeAsOneList(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	first, second := owner.NewCards(board.Doing, "d", "b"), owner.NewCards(board.Todo, "a", "c", "archived")
	d, b, a, c := first[0], first[1], second[0], second[1]
	owner.NewCard(board.Done, "in an archived column")
	owner.NewCard(owner.NewBoard("Other").Todo, "elsewhere")
	owner.Do(fmt.Sprintf("POST /cards/%d/archive", second[2]), nil).OK()
	owner.Do(fmt.Sprintf("POST /columns/%d/archive", board.Done), nil).OK()
	cost := testkit.Call[api.CustomField](owner, fmt.Sprintf("POST /boards/%d/fields", board.ID), JSON{"name": "Cost", "type": "number"}).ID

	route := fmt.Sprintf("GET /boards/%d/list?", board.ID)
	// walk gives the ids on each page.
	walk := func(query string) (pages [][]int64) {
		for cursor := new(""); cursor != nil; {
			page := testkit.Call[card.CardList](owner, route+query+"&cursor="+*cursor, nil)
			pages = append(pages, api.Map(page.Cards, func(c card.ListedCard) int64 { return c.ID }))
			cursor = page.NextCursor
		}
		return pages
	}

	edit := fmt.Sprintf("POST /boards/%d/batch/edit", board.ID)
	edited := testkit.Call[api.CardSet](owner, edit, JSON{"card_ids": []int64{b, c}, "priority": "high", "fields": JSON{fmt.Sprint(cost): 3}})
	testkit.Equal(t, "edited", testkit.IDsOf(edited.Cards), []int64{b, c})
	owner.Do(edit, JSON{"card_ids": []int64{a, second[2]}, "priority": "urgent"}).Refused(http.StatusConflict, "archived")
	owner.Do(edit, JSON{"card_ids": []int64{a}, "fields": JSON{fmt.Sprint(cost): "much"}}).Refused(http.StatusUnprocessableEntity, "invalid")
	app.SQL.Exec("UPDATE memberships SET updated_at = '2026-01-01'::timestamptz + array_position($1::bigint[], card_id) * interval '1 day' WHERE card_id = ANY ($1)",
		[]int64{a, d, c, b})

	for query, want := range map[string][][]int64{
		"limit=3":                {{d, b, a}, {c}},
		"limit=2&sort=title":     {{a, b}, {c, d}},
		"limit=3&sort=priority":  {{b, c, d}, {a}},
		"limit=1&sort=updated":   {{a}, {d}, {c}, {b}},
		"limit=3&sort=-updated":  {{b, c, d}, {a}},
		"sort=updated&q=c":       {{c}},
		"priority=high&limit=1":  {{b}, {c}},
		"q=no&descriptions=true": {{}},

		fmt.Sprintf("limit=3&sort=-field:%d", cost): {{c, b, a}, {d}},
	} {
		testkit.Equal(t, query, walk(query), want)
	}
	owner.Do(route+"sort=manual", nil).Refused(http.StatusUnprocessableEntity, "invalid")

	long := strings.Repeat("word ", 180_000)
	app.SQL.Exec("UPDATE cards SET description = $2 WHERE id = ANY ($1)", []int64{d, b, a}, long)
	testkit.Equal(t, "pages of long descriptions", walk("descriptions=true"), [][]int64{{d, b, a}, {c}})
	described := testkit.Call[card.CardList](owner, route+"descriptions=true&sort=-key&limit=2", nil).Cards
	testkit.Equal(t, "lengths", []int{len(*described[0].Description), len(*described[1].Description)}, []int{0, len(long)})
	testkit.Equal(t, "unasked", testkit.Call[card.CardList](owner, route+"limit=1", nil).Cards[0].Description, nil)
}
