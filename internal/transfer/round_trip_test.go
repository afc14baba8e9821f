package transfer_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/testkit"
)

// checkRoundTrip returns the copy. A file holds no database ids, so the two must be equal to the byte,
// but for the keys that the original still has.
func checkRoundTrip(as *testkit.Client, boardID int64) api.Board {
	as.T.Helper()
	first := exportBoard(as, boardID, "json")
	_, again := importBoard(as, "", first)
	lines := func(file []byte) []string { return strings.Split(boardKeys.ReplaceAllString(string(file), "$1"), "\n") }
	testkit.Equal(as.T, "exported again", lines(exportBoard(as, again.ID, "json")), lines(first))
	return again
}

var boardKeys = regexp.MustCompile(`^(.*?),"key":"\w+"(,"former_keys":\[.*?\])?`)

// What a board holds, read without the exporter, so that something it forgets cannot go unnoticed.
const contents = `
	SELECT (c.number, c.title, c.description, c.version, c.due_date, c.estimate::float8, c.blocked, c.blocked_reason, c.comment_count,
	        c.tasks_total, c.created_at, c.archived_at, p.number, s.child_count, s.children_done, (SELECT name FROM columns WHERE id = s.column_id),
	        cardinality(s.label_ids), cardinality(s.assignee_ids) + cardinality(c.old_assignees),
	        (SELECT share FROM child_links WHERE card_id = c.id AND share_pinned),
	        c.open_blockers, ARRAY(SELECT (kind, o.number) FROM card_links JOIN cards o ON o.id = other_id WHERE card_id = c.id ORDER BY 1),
	        (SELECT count(*) FROM card_notes WHERE card_id = c.id),
	        ARRAY(SELECT (entered_at, left_at) FROM memberships WHERE card_id = c.id ORDER BY id),
	        ARRAY(SELECT (field, at) FROM changes ch WHERE card_id = c.id AND in_history(field, change_type(ch))
	                -- A file cannot name a card that has been deleted.
	                AND (field NOT IN ('parent_id', 'blocked_by', 'related', 'duplicate_of')
	                     OR EXISTS (SELECT FROM card_summaries WHERE board_id = $1 AND id::text IN (old_value, new_value)))
	              ORDER BY at, id),
	        ARRAY(SELECT (body, created_at, edited_at) FROM comments WHERE card_id = c.id ORDER BY id))::text
	FROM cards c JOIN card_summaries s USING (id) LEFT JOIN cards p ON p.id = c.parent_id WHERE c.board_id = $1
	UNION ALL
	SELECT (kind, version, set_aside, title, coalesce(u.name, saved_by_name), saved_at, CASE WHEN kind <> 'canvas' THEN body ELSE
	        (SELECT number::text FROM cards WHERE board_id = $1 AND to_jsonb(id) = body::jsonb #> '{nodes,0,card_id}') END)::text
	FROM all_revisions LEFT JOIN users u ON u.id = saved_by WHERE board_id = $1
	UNION ALL
	SELECT (name, kind, progress, card_count, wip_limit, wip_mode, waiting, archived_at, deleted_at)::text FROM counted_columns WHERE board_id = $1
	UNION ALL
	SELECT (name, time_zone, rollup, last_card_number)::text FROM boards WHERE id = $1
	ORDER BY 1`

func TestAnyBoardSurvivesExportAndImport(t *testing.T) {
	app, owner := start(t)
	editor := app.User("Editor")
	succeeded := map[string]bool{}
	for seed := range uint64(3) {
		w := workshop{random: rand.New(rand.NewPCG(seed, 7)), board: owner.NewBoard("Busy"), sql: app.SQL}
		people := []*testkit.Client{owner, owner.Add(w.board, editor, "editor")}
		for range 250 {
			name, reply := w.act(people[w.random.IntN(2)])
			succeeded[name] = succeeded[name] || reply.Status < http.StatusBadRequest
		}
		again := checkRoundTrip(owner, w.board.ID)
		testkit.Equal(t, fmt.Sprint("the copy, with seed ", seed), testkit.Column[string](app.SQL, contents, again.ID), testkit.Column[string](app.SQL, contents, w.board.ID))
	}
	for name, ever := range succeeded {
		testkit.Equal(t, name+" was ever accepted", ever, true)
	}
}

// A workshop changes a board at random. The server refuses some of the changes, as it should.
type workshop struct {
	random *rand.Rand
	board  testkit.Board
	sql    testkit.SQL
}

func pick[T any](w workshop, choices ...T) T { return choices[w.random.IntN(len(choices))] }

// one returns the id of one of the board's rows or, now and then, of none.
func (w workshop) one(table, id string) int64 {
	return pick(w, append(testkit.Column[int64](w.sql, fmt.Sprintf("SELECT %s FROM %s WHERE board_id = $1 ORDER BY 1", id, table), w.board.ID), 1<<40)...)
}

func (w workshop) version(table string, id int64) int64 {
	return testkit.Value[int64](w.sql, fmt.Sprintf("SELECT coalesce(max(version), 1) FROM %s WHERE id = $1", table), id)
}

func (w workshop) act(as *testkit.Client) (name string, reply testkit.Reply) {
	text := pick(w, "Plain", "=1+1", `"Quoted", <b>`, "Café 🍰", "- [x] done\n- [ ] not", `back\slash`) + fmt.Sprint(" ", w.random.IntN(1000))
	title, _, _ := strings.Cut(text, "\n")
	card, column, note, canvas := w.one("cards", "id"), w.one("columns", "id"), w.one("notes", "id"), w.one("canvases", "id")
	type action struct {
		route string
		id    int64
		body  JSON
	}
	create := action{"POST /columns/%d/cards", column, JSON{"title": title, "description": text}}
	move := action{"POST /cards/%d/move", card, JSON{"column_id": column}}
	adopt := action{"PATCH /cards/%d", card, JSON{"parent_id": w.one("cards", "id")}}
	chosen := pick(w, create, create, move, move, move, adopt, adopt, adopt,
		action{"PATCH /cards/%d", card, JSON{"title": title, "description": text, "version": w.version("cards", card)}},
		action{"PATCH /cards/%d", card, JSON{"due_date": "2027-03-12", "estimate": float64(w.random.IntN(1000)) / 100}},
		action{"PATCH /cards/%d", card, JSON{"blocked": true, "blocked_reason": pick(w, "", title)}},
		action{"PUT /cards/%d/labels/" + fmt.Sprint(w.one("labels", "id")), card, nil},
		action{"PUT /cards/%d/assignees/" + fmt.Sprint(w.one("members", "user_id")), card, nil},
		action{"PUT /cards/%d/blockers/" + fmt.Sprint(w.one("cards", "id")), card, nil},
		action{pick(w, "PUT /cards/%d/related/", "PUT /cards/%d/duplicate-of/") + fmt.Sprint(w.one("cards", "id")), card, nil},
		action{"PATCH /cards/%d", testkit.Value[int64](w.sql, "SELECT coalesce(max(card_id), 1) FROM child_links"), JSON{"share": w.random.IntN(101)}},
		action{pick(w, "POST /cards/%d/archive", "POST /cards/%d/restore"), card, nil},
		action{"POST /cards/%d/comments", card, JSON{"body": text}},
		action{"PATCH /comments/%d", testkit.Value[int64](w.sql, "SELECT coalesce(max(id), 1) FROM comments"), JSON{"body": text}},
		action{"POST /boards/%d/labels", w.board.ID, JSON{"name": title, "color": "teal"}},
		action{"POST /boards/%d/columns", w.board.ID, JSON{"name": title, "kind": pick(w, "doing", "dropped")}},
		action{"PATCH /columns/%d", column, JSON{"progress": w.random.IntN(101), "wip_limit": 20, "wip_mode": pick(w, "soft", "hard")}},
		action{"PATCH /columns/%d", column, JSON{"waiting": true}},
		action{pick(w, "POST /columns/%d/move", "POST /columns/%d/archive", "POST /columns/%d/restore", "DELETE /columns/%d"), column, JSON{}},
		action{"PATCH /boards/%d", w.board.ID, JSON{"rollup": pick(w, "shares", "count", "estimate"), "time_zone": "Asia/Tokyo"}},
		action{"POST /boards/%d/notes", w.board.ID, JSON{"title": title, "body": text}},
		action{"PUT /notes/%d", note, JSON{"body": text, "version": w.version("notes", note), "set_aside": JSON{"body": "Not chosen"}}},
		action{"PUT /notes/%d/cards/" + fmt.Sprint(card), note, nil},
		action{"POST /boards/%d/canvases", w.board.ID, JSON{"title": title}},
		action{"PUT /canvases/%d", canvas, JSON{
			"version": w.version("canvases", canvas), "lease": "none",
			"scene": JSON{"nodes": []JSON{{"card_id": card, "text": text, "x": 1.5}}, "edges": []JSON{}},
		}},
	)
	switch chosen.route {
	case "DELETE /columns/%d":
		as.Do(fmt.Sprintf("POST /columns/%d/archive", column), nil)
	case "PUT /canvases/%d":
		w.sql.Exec("DELETE FROM leases")
		if lease := as.Do(fmt.Sprintf("POST /canvases/%d/lease", canvas), JSON{}); lease.Status == http.StatusOK {
			chosen.body["lease"] = testkit.Decode[JSON](lease)["lease"]
		}
	}
	var body any
	if chosen.body != nil {
		body = chosen.body
	}
	name = strings.TrimRight(chosen.route, "0123456789") + fmt.Sprint(slices.Sorted(maps.Keys(chosen.body)))
	return name, as.Do(fmt.Sprintf(chosen.route, chosen.id), body)
}

func TestAnotherImporterGetsNamesAndNoAccounts(t *testing.T) {
	app, owner := start(t)
	sample := testkit.Call[api.Board](owner, "POST /boards/sample", nil)
	_, board := importBoard(app.User("Other"), "", exportBoard(owner, sample.ID, "json"))

	testkit.Equal(t, "authors", testkit.Value[string](app.SQL,
		"SELECT format('%s %s', count(author_id), bool_or(author_name = 'Owner')) FROM comments m JOIN cards c ON c.id = card_id WHERE board_id = $1", board.ID), "0 t")
	checkRoundTrip(owner, sample.ID)
}
