package card_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/testkit"
)

func TestTwentyTicksOfOneChecklistAllHold(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	clients := []*testkit.Client{owner, owner.On(app.Sibling())}
	const item = "- [ ] the same words\n"
	card := owner.Edit(owner.NewCard(board.Todo, "a").ID, JSON{"version": 1, "description": strings.Repeat(item, 20)})
	testkit.Equal(t, "tasks", []int32{card.TasksDone, card.TasksTotal}, []int32{0, 20})

	testkit.Concurrently(20, func(i int) api.CardDetail {
		ticked := strings.Repeat(item, i) + "- [x] the same words\n" + strings.Repeat(item, 19-i)
		return clients[i%2].Edit(card.ID, JSON{"version": card.Version, "merge": true, "description": ticked})
	})
	card = owner.Card(card.ID)
	testkit.Equal(t, "tasks", []int32{card.TasksDone, card.TasksTotal}, []int32{20, 20})
}

func TestTitleMergesAsOneBlock(t *testing.T) {
	_, owner, board := testkit.StartWithBoard(t)
	id := owner.NewCard(board.Todo, "base").ID
	owner.Edit(id, JSON{"version": 1, "title": "theirs"})

	merged := owner.Edit(id, JSON{"version": 1, "merge": true, "title": "base", "description": "mine", "estimate": 2})
	testkit.Equal(t, "merged", []any{merged.Title, merged.Description, merged.Estimate}, []any{"theirs", "mine", new(2.0)})
	testkit.Equal(t, "the same change again", owner.Edit(id, JSON{"version": 1, "merge": true, "title": "theirs"}).Version, merged.Version)
	testkit.Equal(t, "clearing what was empty", owner.Edit(id, JSON{"version": 1, "merge": true, "description": nil}).Description, "mine")

	before := owner.Card(id)
	problem := owner.Do(fmt.Sprintf("PATCH /cards/%d", id), JSON{"version": 1, "merge": true, "title": "mine", "estimate": 5}).Refused(http.StatusConflict, "clash")
	testkit.Equal(t, "clashes", problem.Clashes, []api.Clash{{Field: "title", Base: "base", Mine: "mine", Theirs: "theirs"}})
	testkit.Equal(t, "current", problem.Current, &before)
	testkit.Equal(t, "stored", owner.Card(id), before)
}

func TestWhatCountsAsATask(t *testing.T) {
	_, owner, board := testkit.StartWithBoard(t)
	card := owner.NewCard(board.Todo, "a")

	for _, tc := range []struct {
		text        string
		done, total int32
	}{
		{"- [ ] a\r\n* [x] b\r\n+ [X] c", 2, 3},
		{"1. [x] a\n   - [ ] nested\n\n> - [ ] quoted\n\n- - [x] twice", 2, 4},
		{"```md\n- [x] code\n~~~\n- [x] still code\n````\n- [ ] after", 0, 1},
		{"```not a fence``` here\n\n- [x] a", 1, 1},
		{"[x] bare\n\n- [x](link)\n- a [ ] b\n\n-[x] tight", 0, 0},
		{"text\n\n    - [x] indented code\n\n<!--\n- [x] hidden\n-->\n- [ ] a\n    - [x] nested", 1, 2},
		{"~~~ a`b\n- [x] code\n~~~\n- [ ] a\n  ```\n  - [x] never closed\n- [x] b", 1, 2},
		{"", 0, 0},
	} {
		card = owner.Edit(card.ID, JSON{"version": card.Version, "description": tc.text})
		testkit.Equal(t, tc.text, []int32{card.TasksDone, card.TasksTotal}, []int32{tc.done, tc.total})
	}
}

func TestAMergeHoldsUpNoOtherWrite(t *testing.T) {
	for _, kind := range []string{"card", "note"} {
		t.Run(kind, func(t *testing.T) {
			app, owner, board := testkit.StartWithBoard(t)
			id := owner.NewCard(board.Todo, "a").ID
			route, field, save := fmt.Sprintf("PATCH /cards/%d", id), "description", JSON{"version": 1, "merge": true}
			if kind == "note" {
				note := testkit.Call[struct{ ID int64 }](owner, fmt.Sprintf("POST /boards/%d/notes", board.ID), JSON{"title": "a"})
				route, field, save = fmt.Sprintf("PUT /notes/%d", note.ID), "body", JSON{"version": 1}
			}
			owner.Do(route, JSON{"version": 1, "title": "theirs"}).OK()
			save[field] = "mine"

			// The merge is made slow by keeping it from the revision that it starts from.
			blocker, err := app.SQL.Pool.Begin(t.Context())
			testkit.Check(t, err)
			defer blocker.Rollback(t.Context()) //nolint:errcheck // it has usually ended
			_, err = blocker.Exec(t.Context(), "LOCK revisions")
			testkit.Check(t, err)
			saved := make(chan testkit.Reply, 1)
			go func() { saved <- owner.Do(route, save) }()
			const here = "database = (SELECT oid FROM pg_database WHERE datname = current_database())"
			testkit.Eventually(t, "the merge has begun", func() bool {
				return testkit.Value[bool](app.SQL, "SELECT EXISTS (SELECT FROM pg_locks WHERE NOT granted AND relation = 'revisions'::regclass AND "+here+")")
			})

			owner.Move(id, JSON{"column_id": board.Doing})
			testkit.Check(t, blocker.Rollback(t.Context()))
			merged := testkit.Decode[JSON](<-saved)
			testkit.Equal(t, "merged", []any{merged["title"], merged[field]}, []any{"theirs", "mine"})
		})
	}
}
