package card_test

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/card"
	"example.com/laneway/internal/testkit"
)

func TestABatchMakesWhatSingleCreatesWould(t *testing.T) {
	app, owner, _ := testkit.StartWithBoard(t)
	bo := app.User("Bo")
	// build returns all that shows of a board that was filled in one way or the other.
	build := func(atOnce bool) (seen []string) {
		board := owner.NewBoard("Twin")
		owner.Add(board, bo, "editor")
		bug := owner.NewLabel(board, "Bug")
		_, size := owner.NewField(board, "Size", "multi_select", "S", "L")
		_, cost := owner.NewField(board, "Cost", "number")
		epic := owner.NewCard(board.Todo, "epic").ID
		template := testkit.Call[struct{ ID int64 }](owner, fmt.Sprintf("POST /boards/%d/card-templates", board.ID),
			JSON{"name": "Chore", "priority": "low", "estimate": 1, "label_ids": []int64{bug}, "fields": JSON{cost: 5}}).ID
		cards := []JSON{
			{
				"column_id": board.Todo, "title": "full", "description": "- [x] ask @bo", "priority": "high", "start_date": "2027-03-01", "due_date": "2027-03-12",
				"estimate": 2.5, "blocked_reason": "Legal", "label_ids": []int64{bug, bug}, "assignee_ids": []int64{bo.ID}, "parent_id": epic,
				"fields": JSON{size: []string{"l", "S"}, cost: 7},
			},
			{"column_id": board.Done, "title": "child", "parent_id": epic, "share": 80, "fields": JSON{size: []string{"S"}, cost: nil}},
			{"column_id": board.Todo, "title": "first", "before_id": epic},
			{"column_id": board.Todo, "title": "chore", "template_id": template, "estimate": 3, "label_ids": []int64{bug}},
		}
		if atOnce {
			socket, rev := owner.Watch(board.ID)
			keyed, route := owner.With("Idempotency-Key", "k"), fmt.Sprintf("POST /boards/%d/batch/create", board.ID)
			made := testkit.Call[api.CardSet](keyed, route, JSON{"cards": cards})
			testkit.Equal(t, "reply", testkit.TitlesOf(made.Cards), []string{"full", "child", "first", "chore"})
			testkit.Equal(t, "revision", []int64{made.Rev, socket.Expect("changed").Rev}, []int64{rev + 1, rev + 1})
			testkit.Equal(t, "repeat", testkit.IDsOf(testkit.Call[api.CardSet](keyed, route, JSON{"cards": cards}).Cards), testkit.IDsOf(made.Cards))
			testkit.Equal(t, "values", testkit.FieldsOf(t, made.Cards[0]), JSON{size: []any{"S", "L"}, cost: 7.0})
			testkit.Equal(t, "filtered", testkit.TitlesOf(owner.Cards(board.Todo, "field="+cost+":1..6")), []string{"chore"})
			testkit.Equal(t, "order", owner.Titles(board.Todo), []string{"first", "epic", "full", "chore"})
			testkit.Equal(t, "the parent's progress", owner.Card(epic).Progress, 80)
			var history []string
			for _, event := range testkit.Call[card.HistoryPage](owner, fmt.Sprintf("GET /cards/%d/history", made.Cards[3].ID), nil).Events {
				history = append(history, event.Field)
			}
			testkit.Equal(t, "history", history, []string{"label", "custom", "priority", "estimate", "created"})
		} else {
			for _, c := range cards {
				route := fmt.Sprintf("POST /columns/%d/cards", c["column_id"])
				delete(c, "column_id")
				owner.Do(route, c).OK()
			}
		}
		app.SQL.NotifyWatchers()
		return testkit.Column[string](app.SQL, `
			SELECT concat_ws(' ', number, title, position, priority, start_date, due_date, estimate, blocked, blocked_reason, tasks_done, share, progress,
				cardinality(label_ids), assignee_ids,
				ARRAY(SELECT field || '=' || new_value FROM changes WHERE card_id = s.id AND field NOT IN ('parent_id', 'derived') ORDER BY id),
				ARRAY(SELECT user_id FROM card_watches WHERE card_id = s.id ORDER BY 1), ARRAY(SELECT kind FROM inbox_items WHERE card_id = s.id ORDER BY 1))
			FROM card_summaries s WHERE board_id = $1 ORDER BY number`, board.ID)
	}
	testkit.Equal(t, "cards", build(true), build(false))
}

func TestARefusedBatchNamesItsFirstWrongItem(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	other := owner.NewBoard("Other")
	_, cost := owner.NewField(board, "Cost", "number")
	owner.Do(fmt.Sprintf("PATCH /columns/%d", board.Doing), JSON{"wip_limit": 1, "wip_mode": "hard"}).OK()
	ids := append(owner.NewCards(board.Todo, "a", "b"), owner.NewCard(board.Doing, "c").ID)
	before := owner.View(board.ID, "")
	refused := func(action string, body JSON, status int, code, at string) api.Problem {
		t.Helper()
		problem := owner.Do(fmt.Sprintf("POST /boards/%d/batch/%s", board.ID, action), body).Refused(status, code)
		testkit.Equal(t, "where "+problem.Detail, problem.Errors[0].Location, at)
		return problem
	}

	for i, each := range []struct {
		wrong       JSON
		status      int
		code, field string
	}{
		{JSON{"title": " "}, 422, "invalid", ""},
		{JSON{"title": "a\x00"}, 422, "invalid", ""},
		{JSON{"priority": "soon"}, 422, "invalid", ".priority"},
		{JSON{"description": strings.Repeat(">", 200)}, 422, "invalid", ""},
		{JSON{"label_ids": []int64{owner.NewLabel(other, "Theirs")}}, 422, "invalid", ""},
		{JSON{"fields": JSON{cost: "much"}}, 422, "invalid", ".fields." + cost},
		{JSON{"column_id": other.Todo}, 404, "not_found", ""},
		{JSON{"parent_id": 999}, 404, "not_found", ""},
		{JSON{"column_id": board.Doing}, 409, "wip_limit", ""},
	} {
		cards := slices.Repeat([]JSON{{"column_id": board.Todo, "title": "Fine"}}, 10)
		cards[9] = JSON{"column_id": board.Todo, "title": "Wrong too", "estimate": 0.001}
		cards[i] = maps.Clone(cards[i])
		maps.Copy(cards[i], each.wrong)
		refused("create", JSON{"cards": cards}, each.status, each.code, fmt.Sprintf("body.cards[%d]%s", i, each.field))
	}
	refused("move", JSON{"moves": []JSON{{"card_id": ids[0], "column_id": board.Done}, {"card_id": ids[1], "column_id": board.Doing}}}, 409, "wip_limit", "body.moves[1]")
	refused("archive", JSON{"card_ids": append(ids, 999)}, 404, "not_found", "body.card_ids[3]")
	first := JSON{"id": ids[0], "title": "new", "version": 1}
	refused("update", JSON{"cards": []JSON{first, first}}, 422, "invalid", "body.cards[1]")
	refused("update", JSON{"cards": []JSON{first, {"id": ids[1], "title": "new"}}}, 428, "version_required", "body.cards[1]")
	stale := refused("update", JSON{"cards": []JSON{first, {"id": ids[1], "title": "new", "version": 7}}}, 409, "stale_version", "body.cards[1]")
	testkit.Equal(t, "current", stale.Current.Title, "b")

	route := fmt.Sprintf("POST /boards/%d/batch/create", board.ID)
	for _, cutInHalf := range []string{`\ud83d`, "\xc3"} {
		detail := owner.Do(route, []byte(`{"cards": [{"title": "a"}, {"column_id": 1, "title": "b`+cutInHalf+`"}]}`)).Refused(400, "malformed").Detail
		testkit.Equal(t, "the item named in "+detail, strings.Contains(detail, "body.cards[1].title"), true)
	}
	heavy := JSON{"column_id": board.Todo, "title": "a", "label_ids": make([]int64, 1000)}
	testkit.Equal(t, "items blamed for the size", owner.Do(route, JSON{"cards": slices.Repeat([]JSON{heavy}, 21)}).Refused(422, "invalid").Errors, nil)
	viewer := owner.Add(board, app.User("Viewer"), "viewer")
	testkit.Equal(t, "items blamed for a role", viewer.Do(route, JSON{"cards": []JSON{heavy}}).Refused(http.StatusForbidden, "forbidden").Errors, nil)
	testkit.Equal(t, "cards", owner.View(board.ID, "").Columns[0].Cards[0].Title, "a")
	testkit.Equal(t, "revisions since, with the viewer's", owner.View(board.ID, "").Rev, before.Rev+1)
}

func TestAThousandCardsAreMadeUpdatedAndListed(t *testing.T) {
	_, owner, board := testkit.StartWithBoard(t)
	labels := []int64{owner.NewLabel(board, "Even"), owner.NewLabel(board, "Odd")}
	var cards, updates []JSON
	for i := range 1000 {
		cards = append(cards, JSON{"column_id": board.Todo, "title": fmt.Sprint(i), "description": fmt.Sprint("About ", i)})
	}
	made := testkit.Call[api.CardSet](owner, fmt.Sprintf("POST /boards/%d/batch/create", board.ID), JSON{"cards": cards}).Cards
	for i, c := range made[:3] {
		updates = append(updates, JSON{"id": c.ID, "version": 1, "title": fmt.Sprint("New ", i), "add_label_ids": labels[i%2 : i%2+1], "parent_id": made[9].ID})
	}
	owner.Do(fmt.Sprintf("POST /boards/%d/batch/update", board.ID), JSON{"cards": updates}).OK()
	testkit.Equal(t, "children", owner.Card(made[9].ID).ChildCount, 3)

	list := func(query string) card.CardSetWithLanes {
		return testkit.Call[card.CardSetWithLanes](owner, fmt.Sprintf("GET /boards/%d/cards?%s", board.ID, query), nil)
	}
	seen := 0
	for cursor := new(""); cursor != nil; {
		page := list("limit=200&descriptions=true&cursor=" + *cursor)
		for _, c := range page.Cards {
			testkit.Equal(t, "card", []any{c.ID, *c.Description}, []any{made[seen].ID, fmt.Sprint("About ", seen)})
			seen++
		}
		cursor = page.NextCursor
	}
	testkit.Equal(t, "cards listed", seen, 1000)
	testkit.Equal(t, "pages", []int{len(list("").Cards), len(list("limit=0").Cards), len(list("ids=").Cards)}, []int{50, 0, 0})

	repeated := list(fmt.Sprintf("label=%d&label=%d", labels[0], labels[1]))
	testkit.Equal(t, "by two labels", api.Map(repeated.Cards, func(c card.ListedCard) string { return c.Title }), []string{"New 0", "New 1", "New 2"})
	owner.Do(fmt.Sprintf("GET /boards/%d/cards?q=a&q=b", board.ID), nil).Refused(http.StatusUnprocessableEntity, "invalid")
}
