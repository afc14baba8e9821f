package mcp_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"example.com/laneway/internal/activity"
	"example.com/laneway/internal/api"
	"example.com/laneway/internal/card"
	"example.com/laneway/internal/server"
	"example.com/laneway/internal/testkit"
)

func TestAnAgentHasItsTokensLimits(t *testing.T) {
	app, owner, board := startWithWeb(t)
	secret := owner.NewCard(owner.NewBoard("Pay").Todo, "Salaries")
	ids := owner.NewCards(board.Todo, "a", "b")
	owner.Edit(ids[0], JSON{"parent_id": secret.ID})
	owner.Do(fmt.Sprintf("PUT /cards/%d/related/%d", ids[0], secret.ID), nil).OK()
	reader := newAgent(t, owner, JSON{"name": "Reader", "scope": "read"}, app)
	viewer := newAgent(t, owner.Add(board, app.User("Viewer"), "viewer"), writer("Viewer"), app)
	limited := newAgent(t, owner, JSON{"name": "Limited", "scope": "write", "board_ids": []int64{board.ID}}, app)

	writes := map[string]JSON{
		"create_card":     {"board": "WEB", "title": "c"},
		"edit_card":       {"card": "WEB-1", "priority": "low"},
		"move_card":       {"card": "WEB-1", "column": "Done"},
		"take_next_card":  {"board": "WEB"},
		"comment_on_card": {"card": "WEB-1", "body": "Hello"},
		"link_cards":      {"card": "WEB-1", "kind": "duplicate_of", "other": "WEB-2"},
		"archive_card":    {"card": "WEB-1", "restore": true},
	}
	for tool, err := range reader.session.Tools(t.Context(), nil) {
		testkit.Check(t, err)
		arguments, isWrite := writes[tool.Name]
		testkit.Equal(t, tool.Name+" is marked as only reading", tool.Annotations.ReadOnlyHint, !isWrite)
		if isWrite {
			reader.refused(tool.Name, arguments, "read_only")
			viewer.refused(tool.Name, arguments, "forbidden")
			limited.call(tool.Name, arguments)
		}
	}
	expect(t, reader.call("read_card", JSON{"card": "WEB-1"}), `{"parent": "PAY-1"}`)

	testkit.Equal(t, "boards", each(limited.call("list_boards", nil)["boards"], "key"), []any{"WEB"})
	expect(t, limited.call("find_cards", JSON{"query": "Salaries"}), `{"cards": []}`)
	limited.refused("read_card", JSON{"card": secret.Key}, "there is no card")
	limited.refused("move_card", JSON{"card": "WEB-1", "board": "PAY", "column": "Done"}, `the choices are ["WEB"]`)
	for _, tool := range []string{"read_card", "read_activity"} {
		if text, _ := limited.try(tool, JSON{"card": "WEB-1"}); !strings.Contains(text, "(hidden)") || strings.Contains(text, secret.Key) {
			t.Errorf("%s does not hide the other board's card: %s", tool, text)
		}
	}
}

func TestTheEndpointTakesPlainJSONWithAToken(t *testing.T) {
	app, owner, _ := startWithWeb(t)
	token := testkit.Call[struct {
		ID    int64
		Token string
	}](owner, "POST /tokens", writer("Bot"))
	stranger := app.Anonymous().With("Accept", "application/json, text/event-stream")
	bot := stranger.With("Authorization", "Bearer "+token.Token)
	call := JSON{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": JSON{"name": "list_boards"}}

	reply := bot.DoAtRoot("POST /mcp", call).OK()
	testkit.Equal(t, "session", reply.Header.Get("Mcp-Session-Id"), "")
	result := testkit.Decode[struct {
		Result struct{ StructuredContent JSON }
	}](reply).Result
	testkit.Equal(t, "boards", each(result.StructuredContent["boards"], "key"), []any{"WEB"})

	testkit.Equal(t, "a stream", bot.DoAtRoot("GET /mcp", nil).Status, http.StatusMethodNotAllowed)
	bot.DoAtRoot("POST /mcp", []JSON{call, call}).Refused(http.StatusBadRequest, "malformed")
	bot.With("Origin", "https://elsewhere.example").DoAtRoot("POST /mcp", call).Refused(http.StatusForbidden, "cross_origin")
	stranger.DoAtRoot("POST /mcp", call).Refused(http.StatusUnauthorized, "unauthenticated")
	owner.Do(fmt.Sprintf("DELETE /tokens/%d", token.ID), nil).OK()
	bot.DoAtRoot("POST /mcp", call).Refused(http.StatusUnauthorized, "unauthenticated")
}

func TestAnAgentHasItsUsersRate(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t, func(c *server.Config) { c.HTTPRate = 0.001 })
	bot := app.User("Owner").With("Accept", "application/json, text/event-stream")
	ping := JSON{"jsonrpc": "2.0", "id": 1, "method": "ping"}
	bot.DoAtRoot("POST /mcp", ping)
	bot.DoAtRoot("POST /mcp", ping).Refused(http.StatusTooManyRequests, "rate_limited")
}

func TestWhatAToolReadsCountsTowardsItsUsersMemory(t *testing.T) {
	_, owner, board := startWithWeb(t, func(c *server.Config) { c.Requests.Bytes = 200_000 })
	id, text := owner.NewCard(board.Todo, "Long").ID, strings.Repeat("a", 60_000)
	bot := owner.With("Accept", "application/json, text/event-stream")
	read := JSON{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": JSON{"name": "read_card", "arguments": JSON{"card": "WEB-1"}}}

	owner.Edit(id, JSON{"version": 1, "description": text})
	testkit.Equal(t, "the description is read", strings.Contains(string(bot.DoAtRoot("POST /mcp", read).OK().Body), text), true)
	owner.Do(fmt.Sprintf("POST /cards/%d/comments", id), JSON{"body": text}).OK()
	testkit.Equal(t, "with a comment too", strings.Contains(string(bot.DoAtRoot("POST /mcp", read).Body), "rate_limited"), true)
}

func TestHistoryNamesOnlyTheTokenThatActed(t *testing.T) {
	app, owner, board := startWithWeb(t)
	bots := []*agent{newAgent(t, owner, writer("0"), app), newAgent(t, owner, writer("1"), app)}
	want := map[string]string{}
	for i := range 30 {
		want[owner.NewCard(board.Todo, "Work").Key] = []string{"API token “0”", "API token “1”", ""}[i%3]
	}
	cards := owner.Cards(board.Todo, "")

	testkit.Concurrently(len(cards), func(i int) any { // so that the writes share commits
		if i%3 == 2 {
			return owner.Move(cards[i].ID, JSON{"column_id": board.Done})
		}
		return bots[i%3].call("move_card", JSON{"card": cards[i].Key, "column": "Done"})
	})
	got := map[string]string{}
	for _, event := range testkit.Call[activity.ActivityPage](owner, fmt.Sprintf("GET /boards/%d/activity?type=card.moved", board.ID), nil).Events {
		got[event.CardKey] = event.Via
	}
	testkit.Equal(t, "moves", got, want)

	bots[0].call("edit_card", JSON{"card": cards[2].Key, "priority": "low"})
	history := testkit.Call[card.HistoryPage](owner, fmt.Sprintf("GET /cards/%d/history", cards[2].ID), nil).Events
	testkit.Equal(t, "history", api.Map(history, func(e card.HistoryEvent) []string { return []string{e.Field, e.ActorName, e.Via} }),
		[][]string{{"priority", "Owner", "API token “0”"}, {"column", "Owner", ""}, {"created", "Owner", ""}})
}
