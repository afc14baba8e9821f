package mcp_test

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/testkit"
)

func TestACardsWholeLifeAcrossTwoInstances(t *testing.T) {
	app, owner, board := startWithWeb(t)
	owner.Add(board, app.User("Bo Chen"), "editor")
	owner.NewLabel(board, "Bug")
	owner.NewField(board, "Size", "select", "S", "L")
	owner.NewBoard("Ops")
	epic := owner.NewCard(board.Doing, "Epic")
	bot := newAgent(t, owner, writer("Bot"), app, app.Sibling())
	socket, _ := owner.Watch(board.ID)

	testkit.Equal(t, "boards", each(bot.call("list_boards", nil)["boards"], "key"), []any{"OPS", "WEB"})
	names := bot.call("read_board", JSON{"board": "web"})
	expect(t, names, `{"labels": ["Bug"], "fields": [{"name": "Size", "type": "select", "options": ["S", "L"]}]}`)
	testkit.Equal(t, "columns", each(names["columns"], "name"), []any{"To do", "Doing", "Done"})

	create := JSON{
		"board": "WEB", "title": "Fix login", "description": "One.\n\nTwo.", "priority": "high", "due_date": "2999-03-12", "estimate": 3,
		"labels": []string{"bug"}, "assignees": []string{"Bo Chen"}, "fields": JSON{"size": "l"}, "parent": "web-1", "idempotency_key": "k",
	}
	bot.call("create_card", create)
	socket.Expect("changed")
	expect(t, bot.call("create_card", create), `{"key": "WEB-2", "column": "To do", "priority": "high", "due_date": "2999-03-12", "estimate": 3,
		"labels": ["Bug"], "assignees": ["bo-chen"], "fields": {"Size": "L"}, "version": 1}`)
	id := owner.Cards(board.Todo, "")[0].ID

	owner.Edit(id, JSON{"version": 1, "description": "One, by hand.\n\nTwo."})
	expect(t, bot.call("edit_card", JSON{
		"card": "WEB-2", "version": 1, "description": "One.\n\nTwo, by the bot.", "clear": []string{"due_date"}, "remove_assignees": []string{"@bo-chen"},
	}), `{"description": "One, by hand.\n\nTwo, by the bot.", "due_date": null, "assignees": null, "priority": "high"}`)
	bot.refused("edit_card", JSON{"card": "WEB-2", "version": 1, "description": "One, otherwise.\n\nTwo."}, "One, by hand.")

	link := JSON{"card": "WEB-2", "kind": "blocked_by", "other": "WEB-1"}
	bot.call("link_cards", JSON{"card": "WEB-2", "kind": "related", "other": "WEB-1"})
	expect(t, bot.call("link_cards", link), `{"open_blockers": 1}`)
	expect(t, bot.call("take_next_card", JSON{"board": "WEB"}), `{"card": null}`)
	link["remove"] = true
	bot.call("link_cards", link)
	expect(t, bot.call("take_next_card", JSON{"board": "WEB", "to": "doing", "labels": []string{"Bug"}})["card"],
		`{"key": "WEB-2", "column": "Doing", "assignees": ["owner"]}`)

	bot.call("comment_on_card", JSON{"card": "WEB-2", "body": "On it."})
	bot.call("comment_on_card", JSON{"card": "WEB-2", "body": "Fixed."})
	whole := bot.call("read_card", JSON{"card": "WEB-2"})
	expect(t, whole, fmt.Sprintf(`{"parent": "WEB-1", "links": {"related": [{"key": "WEB-1", "title": "Epic", "column_name": "Doing"}]},
		"url": "%s/boards/%d?card=WEB-2"}`, app.URL, board.ID))
	testkit.Equal(t, "comments", each(whole["comments"], "body"), []any{"On it.", "Fixed."})
	testkit.Equal(t, "children", each(bot.call("read_card", JSON{"card": epic.Key})["children"], "key"), []any{"WEB-2"})
	expect(t, bot.call("forecast", JSON{"card": epic.Key}), `{"cards": 1, "odds": []}`)

	bot.call("move_card", JSON{"card": "WEB-2", "column": "Doing", "before": "WEB-1"})
	testkit.Equal(t, "order", owner.Titles(board.Doing), []string{"Fix login", "Epic"})
	bot.call("move_card", JSON{"card": "WEB-2", "column": "Done"})
	flow := bot.call("read_flow", JSON{"board": "WEB"})
	expect(t, flow, `{"finished": 1, "in_progress": 1}`)
	testkit.Equal(t, "in progress", each(flow["aging"], "key"), []any{"WEB-1"})

	bot.call("edit_card", JSON{"card": "WEB-2", "clear": []string{"parent"}})
	expect(t, bot.call("read_activity", JSON{"card": "WEB-2", "limit": 1})["events"].([]any)[0],
		`{"actor_name": "Owner", "via": "API token “Bot”", "field": "parent", "from": "WEB-1", "to": null}`)
	expect(t, bot.call("archive_card", JSON{"card": "WEB-2"}), `{"archived": true}`)
	expect(t, bot.call("read_activity", JSON{"board": "WEB"})["events"].([]any)[0], `{"type": "card.archived", "card_key": "WEB-2", "via": "API token “Bot”"}`)
	expect(t, bot.call("archive_card", JSON{"card": "WEB-2", "restore": true}), `{"archived": null, "column": "Done"}`)
	expect(t, bot.call("move_card", JSON{"card": "WEB-2", "board": "Ops", "column": "To do"}), `{"key": "OPS-1", "column": "To do", "labels": null}`)
}

func TestCardsAreFoundByNames(t *testing.T) {
	app, owner, board := startWithWeb(t)
	bo := owner.Add(board, app.User("Bo"), "editor")
	bug, ids := owner.NewLabel(board, "Bug, bad"), owner.NewCards(board.Todo, "Login", "Logout")
	owner.Edit(ids[0], JSON{"add_label_ids": []int64{bug}, "add_assignee_ids": []int64{bo.ID}, "priority": "low"})
	owner.Edit(ids[1], JSON{"blocked": true})
	owner.Move(ids[1], JSON{"column_id": board.Todo, "before_id": ids[0]})
	owner.NewCard(owner.NewBoard("Ops").Done, "Logs")
	bot := newAgent(t, owner, writer("Bot"), app)

	for _, test := range []struct {
		filter JSON
		want   []any
	}{
		{JSON{"query": "log", "sort": "-title"}, []any{"OPS-1", "WEB-2", "WEB-1"}},
		{JSON{"state": "finished"}, []any{"OPS-1"}},
		{JSON{"labels": []string{"bug, bad"}}, []any{"WEB-1"}},
		{JSON{"board": "WEB", "labels": []string{"bug, bad"}}, []any{"WEB-1"}},
		{JSON{"board": "WEB", "column": "to do"}, []any{"WEB-2", "WEB-1"}},
		{JSON{"board": "WEB", "assignee": "bo"}, []any{"WEB-1"}},
		{JSON{"board": "WEB", "assignee": "none"}, []any{"WEB-2"}},
		{JSON{"board": "WEB", "blocked": false}, []any{"WEB-1"}},
		{JSON{"board": "WEB", "priorities": []string{"high", "low"}}, []any{"WEB-1"}},
	} {
		testkit.Equal(t, fmt.Sprint(test.filter), each(bot.call("find_cards", test.filter)["cards"], "key"), test.want)
	}
	cursor := bot.call("find_cards", JSON{"board": "WEB", "limit": 1})["next_cursor"]
	testkit.Equal(t, "the second page", each(bot.call("find_cards", JSON{"board": "WEB", "cursor": cursor})["cards"], "key"), []any{"WEB-2"})
}

func TestForecastsGiveTheOddsOfTheAPI(t *testing.T) {
	app, owner, board := startWithWeb(t)
	for _, id := range owner.NewCards(board.Todo, "a", "b", "c", "d", "e", "f") {
		owner.Move(id, JSON{"column_id": board.Done})
	}
	app.SQL.Exec("UPDATE memberships SET entered_at = entered_at - interval '10 days', left_at = left_at - interval '10 days'")
	want := testkit.Call[struct{ When struct{ Odds []any } }](owner, fmt.Sprintf("GET /boards/%d/forecast?cards=3", board.ID), nil).When.Odds
	testkit.Equal(t, "levels of confidence", len(want), 3)
	testkit.Equal[any](t, "when", newAgent(t, owner, writer("Bot"), app).call("forecast", JSON{"board": "WEB", "cards": 3})["when"], JSON{"odds": want})
}

func TestTwoAgentsNeverTakeTheSameCard(t *testing.T) {
	app, owner, board := startWithWeb(t)
	other, bo := app.Sibling(), owner.Add(board, app.User("Bo"), "editor")
	want := map[any]int{nil: 4}
	for range 20 {
		want[owner.NewCard(board.Todo, "Work").Key] = 1
	}
	agents := []*agent{newAgent(t, owner, writer("One"), app, other), newAgent(t, bo, writer("Two"), other, app)}

	taken := testkit.Concurrently(24, func(i int) any {
		card, _ := agents[i%2].call("take_next_card", JSON{"board": "WEB"})["card"].(JSON)
		return card["key"]
	})
	testkit.Equal(t, "times taken", testkit.Tally(taken), want)
}

func TestOnePersonsAgentsMayChooseTheSameKey(t *testing.T) {
	app, owner, board := startWithWeb(t)
	owner.NewCards(board.Todo, "a", "b", "c")
	one, two := newAgent(t, owner, writer("One"), app), newAgent(t, owner, writer("Two"), app)
	taken := api.Map([]*agent{one, two, one}, func(bot *agent) any {
		return bot.call("take_next_card", JSON{"board": "WEB", "idempotency_key": "take-1"})["card"].(JSON)["key"]
	})
	testkit.Equal(t, "taken", taken, []any{"WEB-1", "WEB-2", "WEB-1"})
}

func TestMistakesAreExplained(t *testing.T) {
	app, owner, board := startWithWeb(t)
	owner.NewCard(board.Todo, "a")
	twin := owner.NewBoard("Twin")
	owner.NewBoard("Twin")
	bot := newAgent(t, owner, writer("Bot"), app)
	before := owner.View(board.ID, "").Rev

	bot.refused("move_card", JSON{"card": "WEB-1", "column": "Review"}, `no column "Review"; the choices are ["To do" "Doing" "Done"]`)
	bot.refused("read_board", JSON{"board": "twin"}, `more than one board is called "twin": ["`+twin.Key)
	for _, key := range []string{"WEB-9", "", "..", "../me", "WEB-1?x=1"} {
		bot.refused("read_card", JSON{"card": key}, "there is no card")
	}
	bot.refused("edit_card", JSON{"card": "WEB-1", "title": "b"}, "version_required")
	bot.refused("edit_card", JSON{"card": "WEB-1", "priority": "high", "add_labels": []string{"Nope"}}, `no label "Nope"`)
	bot.refused("edit_card", JSON{"card": "WEB-1", "colour": "red"}, "colour")
	bot.refused("edit_card", JSON{"card": "WEB-1", "priority": "low", "estimate": nil}, "estimate")
	bot.refused("edit_card", JSON{"card": "WEB-1", "version": 1, "due_date": ""}, "name it in clear")
	bot.refused("edit_card", JSON{"card": "WEB-1", "priority": "low", "clear": []string{"priority"}}, "both given a value and cleared")
	bot.refused("create_card", JSON{"board": "WEB", "title": "b", "due_date": "Friday"}, "due_date")
	bot.refused("find_cards", JSON{"column": "Doing"}, "give a board")
	bot.refused("read_activity", JSON{}, "either a board or a card")
	testkit.Equal(t, "revision", owner.View(board.ID, "").Rev, before)
}

func TestAModelReadsTextAsItWasWritten(t *testing.T) {
	app, owner, board := startWithWeb(t)
	owner.NewField(board, "Team", "text")
	text, _ := newAgent(t, owner, writer("Bot"), app).try("create_card", JSON{
		"board": "WEB", "title": "a", "description": "> if a < b && c", "fields": JSON{"team": "R&D"}, "assignees": []string{"Me"},
	})
	for _, want := range []string{`"> if a < b && c"`, `"R&D"`, `"assignees":["owner"]`} {
		if !strings.Contains(text, want) {
			t.Errorf("no %s in %s", want, text)
		}
	}
}

// Gemini refuses every request while any tool has an argument with a list of types.
func TestEachArgumentHasOneType(t *testing.T) {
	app, owner, _ := startWithWeb(t)
	list, err := newAgent(t, owner, writer("Bot"), app).session.ListTools(t.Context(), nil)
	testkit.Check(t, err)
	for _, tool := range list.Tools {
		if schema := string(api.JSON(tool.InputSchema)); strings.Contains(schema, `"type":[`) || strings.Contains(schema, `"null"`) {
			t.Errorf("%s takes %s", tool.Name, schema)
		}
	}
}

func TestTheManualListsEveryTool(t *testing.T) {
	app, owner, _ := startWithWeb(t)
	list, err := newAgent(t, owner, writer("Bot"), app).session.ListTools(t.Context(), nil)
	testkit.Check(t, err)
	manual, err := os.ReadFile("../../docs/mcp.md")
	testkit.Check(t, err)

	listed := api.Map(regexp.MustCompile("(?m)^\\| `(\\w+)`").FindAllSubmatch(manual, -1), func(row [][]byte) string { return string(row[1]) })
	slices.Sort(listed)
	testkit.Equal(t, "tools", listed, api.Map(list.Tools, func(tool *sdk.Tool) string { return tool.Name }))
}
