package card_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"example.com/laneway/internal/card"
	"example.com/laneway/internal/testkit"
)

// hitsFor reads every page, and gives each hit as "kind: title | excerpt", with the matches in brackets.
func hitsFor(c *testkit.Client, query string) (hits []string) {
	c.T.Helper()
	for cursor := new(""); cursor != nil; {
		page := testkit.Call[card.SearchPage](c, "GET /search?in=card,comment,note,file&limit=2&q="+url.QueryEscape(query)+"&cursor="+*cursor, nil)
		for _, hit := range page.Hits {
			hits = append(hits, fmt.Sprintf("%s: %s | %s", hit.Kind, bracketed(hit.Title), bracketed(hit.Excerpt)))
		}
		cursor = page.NextCursor
	}
	return hits
}

func bracketed(marked card.MarkedText) (out string) {
	text, from := []rune(marked.Text), 0
	for _, r := range marked.Ranges {
		out, from = out+string(text[from:r.Start])+"["+string(text[r.Start:r.End])+"]", r.End
	}
	return out + string(text[from:])
}

func postTo(c *testkit.Client, route string, parent int64, body JSON) int64 {
	c.T.Helper()
	return testkit.Call[struct{ ID int64 }](c, fmt.Sprintf(route, parent), body).ID
}

func TestSearchFindsCommentsNotesAndFiles(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	exact := owner.NewCard(board.Todo, "Straße").ID
	owner.NewCard(board.Todo, "🚀 Hauptstrasse")
	filler := strings.Repeat("größer ", 3000)
	postTo(owner, "POST /columns/%d/cards", board.Todo, JSON{"title": "Long", "description": filler + "**die** STRASSE"})
	postTo(owner, "POST /boards/%d/notes", board.ID, JSON{"title": "Plan", "body": "See [the map](https://example.com/strasse)"})
	postTo(owner, "POST /boards/%d/notes", board.ID, JSON{"title": "strasse"})
	comment := postTo(owner, "POST /cards/%d/comments", exact, JSON{"body": "`<b>` Stra\u0301sse\u0301 & 看板"})
	file := owner.Attach(exact, "_strasse_.txt", []byte("content")).ID
	stranger := app.User("Stranger")
	hidden := stranger.NewCard(stranger.NewBoard("Private").Todo, "hidden").ID
	postTo(stranger, "POST /cards/%d/comments", hidden, JSON{"body": "strasse 看板"})
	stranger.Attach(hidden, "strasse.txt", []byte("content"))

	testkit.Equal(t, "hits", hitsFor(owner, "strasse"), []string{
		"card: [Straße] | ",
		"note: [strasse] | ",
		"card: 🚀 Haupt[strasse] | ",
		"file: [Straße] | _[strasse]_.txt",
		"card: Long | …größer größer größer die [STRASSE]",
		"note: Plan | …map](https://example.com/[strasse])",
		"comment: [Straße] | <b> [Stra\u0301sse\u0301] & 看板",
	})
	testkit.Equal(t, "without in", search(owner, "strasse"), []string{"Straße", "🚀 Hauptstrasse", "Long"})
	testkit.Equal(t, "two characters", hitsFor(owner, "看板"), []string{"comment: Straße | <b> Stra\u0301sse\u0301 & [看板]"})
	testkit.Equal(t, "the stranger's", len(hitsFor(stranger, "strasse")), 2)
	owner.Do("GET /search?q=a&cursor=nonsense", nil).Refused(http.StatusUnprocessableEntity, "bad_cursor")
	owner.Do("GET /search?q=a&in=canvas", nil).Refused(http.StatusUnprocessableEntity, "invalid")

	owner.Do(fmt.Sprint("PATCH /comments/", comment), JSON{"body": "reworded"}).OK()
	testkit.Equal(t, "edited", []int{len(hitsFor(owner, "看板")), len(hitsFor(owner, "reworded"))}, []int{0, 1})
	owner.Do(fmt.Sprint("DELETE /comments/", comment), nil).OK()
	owner.Do(fmt.Sprint("DELETE /attachments/", file), nil).OK()
	testkit.Equal(t, "deleted and removed", append(hitsFor(owner, "reworded"), hitsFor(owner, ".txt")...), nil)
}

// addFillers adds 4,000 cards, and indexes them.
func addFillers(app *testkit.Instance, board testkit.Board) {
	for first := 1; first < 4000; first += 400 { // few enough to be indexed at once, which leaves no dead rows to read
		app.SQL.Exec(`WITH added AS (INSERT INTO cards (board_id, number, title) SELECT $1, 10 + n, 'filler ' || n FROM generate_series($3::integer, $3 + 399) n RETURNING id)
			INSERT INTO memberships (board_id, column_id, card_id, position) SELECT $1, $2, id, id << 20 FROM added`, board.ID, board.Done, first)
	}
	app.SQL.Exec("VACUUM ANALYZE cards, card_texts")
}

func TestManyNewCardsAreFoundBeforeAndAfterTheyAreIndexed(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	app.SQL.Exec(`ALTER FUNCTION index_card_texts RENAME TO real_index_card_texts;
		CREATE FUNCTION index_card_texts() RETURNS boolean LANGUAGE sql AS 'SELECT false'`)
	cards := make([]JSON, 600)
	for i := range cards {
		cards[i] = JSON{"column_id": board.Todo, "title": fmt.Sprint("filler ", i)}
	}
	cards[1]["title"], cards[2]["description"] = "Zq needle", "the needle, zq"
	owner.Do(fmt.Sprintf("POST /boards/%d/batch/create", board.ID), JSON{"cards": cards}).OK()
	owner.Edit(4, JSON{"version": 1, "title": "edited needle zq"})
	waiting := func() int { return testkit.Value[int](app.SQL, "SELECT count(*) FROM card_texts WHERE NOT indexed") }
	check := func() {
		t.Helper()
		for _, query := range []string{"needle", "zq"} {
			testkit.Equal(t, "found by "+query, search(owner, query), []string{"edited needle zq", "Zq needle", "filler 2"})
			testkit.Equal(t, "filtered by "+query, len(owner.Cards(board.Todo, "q="+query)), 3)
		}
	}
	testkit.Equal(t, "waiting", waiting(), 600)
	check()

	app.SQL.Exec("CREATE OR REPLACE FUNCTION index_card_texts() RETURNS boolean LANGUAGE sql AS 'SELECT real_index_card_texts()'")
	app.SQL.Exec("SELECT enqueue_job('index_card_texts', '{}')")
	testkit.Eventually(t, "all are indexed", func() bool { return waiting() == 0 })
	check()
}

func TestShortSearchesDoNotReadEverything(t *testing.T) {
	app, owner, board := testkit.StartFreshWithBoard(t)
	first := owner.NewCard(board.Todo, `the oldest: zq 請求 c++ '\`).ID
	long := postTo(owner, "POST /columns/%d/cards", board.Todo, JSON{"title": "long", "description": strings.Repeat("a ", 11_000) + "zq"})
	postTo(owner, "POST /cards/%d/comments", first, JSON{"body": "quiz zq"})
	addFillers(app, board)
	app.SQL.Exec(`INSERT INTO comments (card_id, author_name, body) SELECT $1, 'Someone', 'filler ' || n FROM generate_series(1, 4000) n`, first)
	app.SQL.Exec("VACUUM ANALYZE comments")

	for query, want := range map[string][]int64{"zq": {first, long, 1}, "q": {first, long, 1}, "請求": {first}, "c++": {first}, `'\`: {first}, "qj": nil} {
		found := testkit.Column[int64](app.SQL, "SELECT id FROM search_hits($1, $2, '{card,comment}', 0, 0, 10)", owner.ID, query)
		testkit.Equal(t, "found by "+query, fmt.Sprint(found), fmt.Sprint(want))
	}
	for _, query := range []string{"zq", "q", "qj", "e", "quiz", "filler"} {
		for table, kind := range map[string]string{"cards": "card", "card_texts": "card", "comments": "comment"} {
			read := app.SQL.RowsRead(fmt.Sprintf("SELECT count(*) FROM search_hits(%d, '%s', '{%s}', 0, 0, 51)", owner.ID, query, kind), table)
			if read > 2200 {
				t.Errorf("a search for %q read %d of 4,000 %s", query, read, table)
			}
		}
	}
}
