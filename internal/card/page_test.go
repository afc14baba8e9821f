package card_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"strconv"
	"testing"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/card"
	"example.com/laneway/internal/testkit"
)

// The web app's tests sort the same file, so that the browser and the server agree.
func TestEverySortMatchesTheSharedFixture(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	var fixture struct {
		Fields []api.CustomField  `json:"fields"`
		Cards  []api.Card         `json:"cards"`
		Orders map[string][]int64 `json:"orders"`
	}
	text, err := os.ReadFile("testdata/order.json")
	testkit.Check(t, err)
	testkit.Check(t, json.Unmarshal(text, &fixture))

	for _, want := range fixture.Fields {
		got, _ := owner.NewField(board, want.Name, want.Type, api.Map(want.Options, func(o api.FieldOption) string { return o.Name })...)
		testkit.Equal(t, "field", got.ID, want.ID)
	}
	for _, want := range fixture.Cards {
		got := owner.NewCard(board.Todo, want.Title)
		testkit.Equal(t, "id", got.ID, want.ID)
		testkit.Equal(t, "key of "+want.Title, got.TitleKey, want.TitleKey)
	}
	for _, want := range fixture.Cards {
		owner.Edit(want.ID, JSON{"due_date": want.DueDate, "start_date": want.StartDate, "priority": want.Priority, "estimate": want.Estimate, "fields": want.Fields})
		app.SQL.Exec("UPDATE cards SET number = $2, created_at = $3 WHERE id = $1", want.ID, want.Number, want.CreatedAt)
		app.SQL.Exec("UPDATE memberships SET position = $2 WHERE card_id = $1", want.ID, want.Position)
		app.SQL.Exec("UPDATE memberships SET updated_at = $2 WHERE card_id = $1", want.ID, want.UpdatedAt)
	}
	testkit.Equal(t, "sorts", len(fixture.Orders), 31)
	for sort, want := range fixture.Orders {
		testkit.Equal(t, sort+", in one page", testkit.IDsOf(owner.View(board.ID, "sort="+sort).Columns[0].Cards), want)
		testkit.Equal(t, sort+", a card at a time", testkit.IDsOf(owner.Cards(board.Todo, "limit=1&sort="+sort)), want)
	}
}

func TestViewGivesFirstPagesAndWholeCounts(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	ids := app.SQL.NewCards(owner.ID, board.Todo, 51, "n")
	owner.NewCard(board.Done, "done")

	view := owner.View(board.ID, "")
	todo, doing, done := view.Columns[0], view.Columns[1], view.Columns[2]
	testkit.Equal(t, "counts", []int64{todo.Count, doing.Count, done.Count}, []int64{51, 0, 1})
	testkit.Equal(t, "first page", testkit.IDsOf(todo.Cards), ids[:50])
	testkit.Equal(t, "cursor of a short column", done.NextCursor, nil)
	testkit.Equal(t, "a card's revision", todo.Cards[0].Rev, view.Rev)

	// The cursor holds a place, so it outlives the card that it came from.
	owner.Move(ids[49], JSON{"column_id": board.Doing})
	rest := testkit.Call[card.CardPage](owner, fmt.Sprintf("GET /columns/%d/cards?cursor=%s", board.Todo, *todo.NextCursor), nil)
	testkit.Equal(t, "second page", testkit.IDsOf(rest.Cards), ids[50:])
}

func TestCardsByIDLeaveOutWhatIsNotInSight(t *testing.T) {
	_, owner, board := testkit.StartWithBoard(t)
	ids := owner.NewCards(board.Todo, "here", "archived")
	hidden := owner.NewCard(board.Done, "in an archived column").ID
	elsewhere := owner.NewCard(owner.NewBoard("Other").Todo, "elsewhere").ID
	owner.Do(fmt.Sprintf("POST /cards/%d/archive", ids[1]), nil).OK()
	owner.Do(fmt.Sprintf("POST /columns/%d/archive", board.Done), nil).OK()

	set := testkit.Call[api.CardSet](owner, fmt.Sprintf("GET /boards/%d/cards?ids=%d,%d,%d,%d,%d,999", board.ID, ids[0], ids[0], ids[1], hidden, elsewhere), nil)
	testkit.Equal(t, "cards", testkit.TitlesOf(set.Cards), []string{"here"})
	testkit.Equal(t, "counts", set.Counts, map[string]int64{strconv.FormatInt(board.Todo, 10): 1, strconv.FormatInt(board.Doing, 10): 0})
}

func TestBadCursorsAreRefused(t *testing.T) {
	_, owner, board := testkit.StartWithBoard(t)
	owner.NewCards(board.Todo, "a", "b")
	byTitle := *owner.View(board.ID, "limit=1&sort=title").Columns[0].NextCursor
	forge := func(text string) string { return base64.RawURLEncoding.EncodeToString([]byte(text)) }

	for _, cursor := range []string{"!", "AAAA", byTitle, forge("null"), forge("{}"), forge(`{"Before":1}`)} {
		owner.Do(fmt.Sprintf("GET /columns/%d/cards?cursor=%s", board.Todo, cursor), nil).Refused(http.StatusUnprocessableEntity, "bad_cursor")
	}
	for _, sort := range []string{"manual", "due", "created", "-due", "-created", "updated", "-updated", "key", "start", "estimate", "priority", "field:1"} {
		for _, value := range []string{`null`, `"0', 0) OR true --"`, `"2020-01-01 00:00 Foo/Bar"`} {
			cursor := forge(fmt.Sprintf(`{"Sort":%q,"Value":%s,"ID":1}`, sort, value))
			owner.Do(fmt.Sprintf("GET /columns/%d/cards?sort=%s&cursor=%s", board.Todo, sort, cursor), nil).Refused(http.StatusUnprocessableEntity, "bad_cursor")
		}
	}
}

func TestEverySortReadsOnlyItsPage(t *testing.T) {
	app, owner, board := testkit.StartFreshWithBoard(t)
	app.SQL.NewCards(owner.ID, board.Todo, 1000, "md5(n::text)")
	owner.NewField(board, "Cost", "number")
	owner.NewField(board, "Size", "select", "S", "L")
	app.SQL.Exec(`UPDATE cards SET due_date = '2030-01-01'::date + (id % 90)::integer, start_date = '2029-01-01'::date + (id % 70)::integer,
		priority = 'high', field_values = jsonb_build_object(1, id % 50, 2, 'L') WHERE id % 3 = 0; ANALYZE`)
	app.SQL.Exec(`CREATE FUNCTION rows_read_by_page(_board bigint, _column bigint, _sort text, _key text, _id bigint) RETURNS bigint
		LANGUAGE plpgsql AS $$
		DECLARE
			_count constant text := 'SELECT sum(seq_tup_read + idx_tup_fetch) FROM pg_stat_xact_user_tables';
			_before bigint;
			_after  bigint;
		BEGIN
			EXECUTE _count INTO _before;
			ASSERT cardinality(page_card_ids(_board, _column, 0, '{}', _sort, _key, _id, 10)) = 10;
			EXECUTE _count INTO _after;
			RETURN _after - _before;
		END $$`)

	for _, sort := range []string{
		"manual", "due", "-due", "created", "-created", "updated", "-updated", "title", "-title", "key", "-start", "priority", "field:1", "-field:1", "field:2",
	} {
		cursor, err := base64.RawURLEncoding.DecodeString(*owner.View(board.ID, "limit=200&sort="+sort).Columns[0].NextCursor)
		testkit.Check(t, err)
		read := testkit.Value[int64](app.SQL, "SELECT rows_read_by_page($1, $2, $3, $4::jsonb ->> 'Value', ($4 ->> 'ID')::bigint)",
			board.ID, board.Todo, sort, string(cursor))
		if read > 50 {
			t.Errorf("sort=%s read %d rows for a page of 10", sort, read)
		}
	}
}
