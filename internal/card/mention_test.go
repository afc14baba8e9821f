package card_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/laneway/internal/card"
	"example.com/laneway/internal/testkit"
)

// mentionsOf reads a page for each place.
func mentionsOf(as *testkit.Client, id int64) (places []string) {
	as.T.Helper()
	for cursor := new(""); cursor != nil; {
		page := testkit.Call[card.MentionPage](as, fmt.Sprintf("GET /cards/%d/mentions?limit=1&cursor=%s", id, *cursor), nil)
		for _, m := range page.Mentions {
			places = append(places, strings.TrimSpace(m.Key+" "+m.Title))
		}
		cursor = page.NextCursor
	}
	return places
}

func TestATextFieldMentionsACardUntilItIsRemoved(t *testing.T) {
	_, owner, board := testkit.StartWithBoard(t)
	ids := owner.NewCards(board.Todo, "Target", "Edited")
	field := testkit.Call[struct{ ID int64 }](owner, fmt.Sprintf("POST /boards/%d/fields", board.ID), JSON{"name": "Cause", "type": "text"}).ID
	values := JSON{fmt.Sprint(field): "Since BOA-1"}
	owner.Edit(ids[1], JSON{"fields": values})
	owner.Do(fmt.Sprintf("POST /columns/%d/cards", board.Todo), JSON{"title": "Created", "fields": values}).OK()
	owner.Do(fmt.Sprintf("POST /columns/%d/cards", board.Todo), JSON{"title": "Also BOA-1", "fields": values}).OK()
	testkit.Equal(t, "at first", mentionsOf(owner, ids[0]), []string{"BOA-4 Also BOA-1", "BOA-3 Created", "BOA-2 Edited"})

	owner.Do(fmt.Sprintf("DELETE /fields/%d", field), nil).OK()
	testkit.Equal(t, "without the field", mentionsOf(owner, ids[0]), []string{"BOA-4 Also BOA-1"})
}

func TestACardListsTheMentionsThatItsReaderMaySee(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	viewer := owner.Add(board, app.User("Viewer"), "viewer")
	private := owner.NewBoard("Private")
	ids := owner.NewCards(board.Todo, "Target", "Described", "Commented")
	id, secret := ids[0], owner.NewCard(private.Todo, "Secret").ID
	testkit.Equal(t, "at first", mentionsOf(owner, id), nil)

	owner.Edit(id, JSON{"description": "This is BOA-1.", "version": 1})
	owner.Edit(ids[1], JSON{"description": "After BOA-1", "version": 1})
	setKey(owner, board, "WEB").OK()
	for _, on := range []int64{ids[2], ids[2], secret} {
		owner.Do(fmt.Sprintf("POST /cards/%d/comments", on), JSON{"body": "See WEB-1"}).OK()
	}
	for title, on := range map[string]testkit.Board{"Minutes": board, "Secret note": private} {
		body := fmt.Sprintf("%s/boards/%d?card=%d", app.URL, board.ID, id)
		owner.Do(fmt.Sprintf("POST /boards/%d/notes", on.ID), JSON{"title": title, "body": body}).OK()
	}
	testkit.Equal(t, "for a viewer", mentionsOf(viewer, id), []string{"WEB-3 Commented", "WEB-2 Described", "Minutes"})
	testkit.Equal(t, "for the owner", len(mentionsOf(owner, id)), 5)

	owner.Edit(ids[1], JSON{"description": "After `BOA-1`", "version": 2})
	owner.Move(ids[2], JSON{"column_id": private.Todo})
	testkit.Equal(t, "after an edit and a move", mentionsOf(viewer, id), []string{"Minutes"})
	owner.Move(id, JSON{"column_id": private.Todo})
	testkit.Equal(t, "once the card itself has moved", len(mentionsOf(owner, id)), 4)

	short := owner.NewCards(board.Todo, "Follows WEB-2", "Waiting")
	owner.Edit(short[1], JSON{"blocked": true, "blocked_reason": "Until WEB-2"})
	testkit.Equal(t, "in a title and a reason", mentionsOf(viewer, ids[1]), []string{"WEB-5 Waiting", "WEB-4 Follows WEB-2"})
	owner.Edit(short[1], JSON{"blocked": false})
	testkit.Equal(t, "once unblocked", mentionsOf(viewer, ids[1]), []string{"WEB-4 Follows WEB-2"})
}

func TestAnImportedKeyKeepsItsMeaningOnItsBoard(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	imported := owner.NewBoard("Imported")
	old := owner.NewCards(imported.Todo, "Old", "By key", "By address")
	app.SQL.Exec("UPDATE cards SET old_key = 'BOA-1' WHERE id = $1", old[0])
	native := owner.NewCards(board.Todo, "Native", "Its neighbour")
	for id, text := range map[int64]string{old[1]: "BOA-1", old[2]: fmt.Sprintf("%s/boards/%d?card=BOA-1", app.URL, board.ID), native[1]: "BOA-1"} {
		owner.Edit(id, JSON{"description": text, "version": 1})
	}

	for on, want := range map[int64]int64{imported.ID: old[0], board.ID: native[0], 0: native[0]} {
		found := testkit.Call[card.KeyedCards](owner, fmt.Sprintf("GET /keys?keys=BOA-1&board_id=%d", on), nil)
		testkit.Equal(t, fmt.Sprint("the card meant on board ", on), found.CardIDs["BOA-1"], want)
	}
	testkit.Equal(t, "mentions of the imported card", mentionsOf(owner, old[0]), []string{"IMP-2 By key"})
	testkit.Equal(t, "mentions of the other", mentionsOf(owner, native[0]), []string{"BOA-2 Its neighbour", "IMP-3 By address"})
}

func TestWhatNamesACard(t *testing.T) {
	t.Parallel()
	sql := testkit.Connect(t, testkit.Database(t))
	for text, want := range map[string]string{
		"(WEB-1), _WEB-2_/**A1-3**. 见WEB-4。":                                "A1-3 WEB-1 WEB-2 WEB-4",
		"web-1 xWEB-2 WEB-3x WEB-04 W-5 NO-WEB-6":                           "",
		"`WEB-1` ``WEB-2`` WEB-3":                                           "WEB-3",
		"WEB-1\n```go\nWEB-2\n```\nWEB-3\n> ~~~\n> WEB-4":                   "WEB-1 WEB-3",
		"<https://a.example/sub/boards/3?q=x&card=web-12>":                  "3:WEB-12",
		"    WEB-1\n\nWEB-2\n    WEB-3\n\n\tWEB-4\n\n    WEB-5\nWEB-6":      "WEB-2 WEB-3 WEB-6",
		"1. a\n\n    WEB-1\n    - WEB-2\n\n   b\n\n    WEB-3":               "WEB-1 WEB-2 WEB-3",
		"[WEB-1](https://a.example) [it](http://x/boards/3?card=2) [WEB-2]": "WEB-2",
		strings.Repeat("[a](WEB-1 [\n\n    b\n \n", 30_000):                 "WEB-1",
		"http://a.example/boards/3/flow?card=21.":                           "3:21",
		"https://a.example/browse/WEB-1 https://a.example?card=2":           "",
		strings.Repeat("`a WEB-1 http://x/boards/1 ``` \n", 30_000):         "",
		strings.Repeat("WEB-1 A-1-", 100_000):                               "WEB-1",
	} {
		got := testkit.Value[string](sql, "SELECT coalesce(array_to_string(card_names_in($1), ' '), '')", text)
		testkit.Equal(t, fmt.Sprintf("%.60q", text), got, want)
	}
}
