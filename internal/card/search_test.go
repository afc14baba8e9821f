package card_test

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/card"
	"example.com/laneway/internal/testkit"
)

func search(c *testkit.Client, query string) []string {
	c.T.Helper()
	return titlesOfLocated(testkit.Call[card.SearchResults](c, "GET /search?q="+url.QueryEscape(query), nil).Cards)
}

func titlesOfLocated(cards []card.LocatedCard) []string {
	return api.Map(cards, func(c card.LocatedCard) string { return c.Title })
}

func TestSearchInAnyScriptAndCase(t *testing.T) {
	_, owner, board := testkit.StartWithBoard(t)
	found := map[string][]string{
		"请在周五之前更新看板":           {"看板", "周五之前", "请"},
		"ログイン画面を直す":            {"ログイン", "ﾛｸﾞｲﾝ"},
		"แก้ไขหน้าเข้าสู่ระบบ": {"เข้าสู่"},
		"Проверить ОТЧЁТ":      {"отчёт", "ПРОВЕР", "отчет"},
		"ΟΔΟΣ ΕΡΜΟΥ":           {"οδός"},
		"Große Straße":         {"STRASSE", "große"},
		"İSTANBUL ışık":        {"istanbul", "IŞIK"},
		"Café crème":           {"CAFE", "cre\u0300me café"},
		"100% d'accord":        {"%", "0% d'", "'"},
		`snake_case C:\x`:      {"_", `\`},
		`ship "it" 🚀`:          {"🚀", `"it"`},
	}
	for title := range found {
		owner.NewCard(board.Todo, title)
	}
	for title, queries := range found {
		for _, query := range queries {
			testkit.Equal(t, "search for "+query, search(owner, query), []string{title})
			testkit.Equal(t, "filter by "+query, testkit.TitlesOf(owner.Cards(board.Todo, "q="+url.QueryEscape(query))), []string{title})
		}
	}
	for _, query := range []string{"", "  ", "%%", "' OR true --", "$1", "%s", "\u0301"} {
		testkit.Equal(t, "search for "+query, search(owner, query), nil)
	}
}

// Normalized in one piece, this text would keep PostgreSQL busy for most of an hour.
func TestAHeapOfAccentsIsStillSearchable(t *testing.T) {
	_, owner, board := testkit.StartWithBoard(t)
	description := "a" + strings.Repeat("\u0301\u0323", 240_000) + " " + strings.Repeat("ﾛｸﾞ", 200)
	owner.Do(fmt.Sprintf("POST /columns/%d/cards", board.Todo), JSON{"title": "heap", "description": description}).OK()
	testkit.Equal(t, "found", search(owner, strings.Repeat("ログ", 100)), []string{"heap"})
}

func TestSearchRanksAndStaysOnTheCallersBoards(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	owner.NewCards(board.Todo, "first", "second", "room 2")
	owner.Do(fmt.Sprintf("POST /columns/%d/cards", board.Todo), JSON{"title": "described", "description": "see 2"}).OK()
	owner.NewCard(owner.NewBoard("Other").Done, "2 elsewhere")
	stranger := app.User("Stranger")
	stranger.NewCard(stranger.NewBoard("Private").Todo, "secret 2")

	testkit.Equal(t, "by number, title, description", search(owner, "2"), []string{"second", "2 elsewhere", "room 2", "described"})
	testkit.Equal(t, "by number alone", search(owner, "#2"), []string{"second"})

	owner.Edit(1, JSON{"version": 1, "title": "renamed"})
	testkit.Equal(t, "old title", search(owner, "first"), nil)
	testkit.Equal(t, "new title", search(owner, "renamed"), []string{"renamed"})
}

func TestSearchCanUseTheTrigramIndex(t *testing.T) {
	app, _, board := testkit.StartFreshWithBoard(t)
	addFillers(app, board)
	planner := testkit.Connect(t, app.DatabaseURL+"&enable_seqscan=off")

	for _, query := range []string{"needle", "更新看板"} {
		condition := testkit.Value[string](planner, "SELECT text_condition('{1, 2}', 'c.id', $1)", query)
		plan := strings.Join(testkit.Column[string](planner, "EXPLAIN SELECT FROM cards c WHERE "+condition), "\n")
		if !strings.Contains(plan, "card_texts_trigrams") || testkit.Value[int](planner, "SELECT cardinality(show_trgm($1))", query) == 0 {
			t.Errorf("%s is not served by the index:\n%s", query, plan)
		}
	}
}

func TestMyCardsSpanBoards(t *testing.T) {
	_, owner, board := testkit.StartWithBoard(t)
	other := owner.NewBoard("Other")
	for _, c := range []struct {
		column int64
		title  string
		due    any
	}{{board.Done, "done", "2020-01-01"}, {board.Todo, "undated", nil}, {other.Doing, "later", "2030-02-01"}, {board.Todo, "sooner", "2030-01-01"}} {
		id := owner.NewCard(c.column, c.title).ID
		owner.Edit(id, JSON{"due_date": c.due})
		owner.Do(fmt.Sprintf("PUT /cards/%d/assignees/%d", id, owner.ID), nil).OK()
	}
	owner.NewCard(board.Todo, "not mine")

	var titles []string
	for cursor := new(""); cursor != nil; {
		page := testkit.Call[card.AssignedPage](owner, "GET /me/cards?limit=1&cursor="+*cursor, nil)
		titles, cursor = append(titles, titlesOfLocated(page.Cards)...), page.NextCursor
	}
	testkit.Equal(t, "order", titles, []string{"sooner", "later", "undated", "done"})
}

func TestAFoundCardSaysThatItsColumnIsArchived(t *testing.T) {
	_, owner, board := testkit.StartWithBoard(t)
	owner.NewCard(board.Todo, "fox in sight")
	owner.NewCard(board.Done, "fox put away")
	owner.Do(fmt.Sprintf("POST /columns/%d/archive", board.Done), nil).OK()

	found := testkit.Call[card.SearchResults](owner, "GET /search?q=fox", nil).Cards
	testkit.Equal(t, "archived", api.Map(found, func(c card.LocatedCard) bool { return c.ColumnArchived }), []bool{true, false})
	testkit.Equal(t, "the board's day", found[0].BoardToday, board.Today)
}
