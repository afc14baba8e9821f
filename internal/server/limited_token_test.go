package server_test

import (
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"example.com/laneway/internal/account"
	"example.com/laneway/internal/testkit"
	"example.com/laneway/internal/testkit/fakegithub"
)

// What a limited token may call although it is about no one board. The replies hold only the token's boards.
var listsForLimitedTokens = []string{"getMe", "listBoards", "lookUpCards", "lookUpKeys", "listMyCards", "listInbox", "listInboxGroups", "searchCards", "listTimeZones",
	"listAllCards", "getAllCardsRevision", "listAllCardsLabels"}

func TestEveryOperationByALimitedToken(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t, fakegithub.Start(t).Configure, testkit.StartMailServer(t, testkit.NoTLS).Configure)
	maker, caller := app.Admin("Bystander"), app.Admin("Caller")
	limitedTo := func(boardIDs ...any) *testkit.Client {
		client := *caller
		client.Token = testkit.Call[account.CreatedToken](caller, "POST /tokens", JSON{"name": "Script", "scope": "write", "board_ids": boardIDs}).Secret
		return &client
	}
	elsewhere := limitedTo(caller.NewBoard("Own").ID)

	// A world serves until a write succeeds.
	var (
		w    world
		here *testkit.Client
	)
	for _, id := range slices.Sorted(maps.Keys(accessByOperation)) {
		rule := accessByOperation[id]
		if rule.needs <= visitor {
			continue
		}
		if here == nil {
			// A user can have only so many tokens.
			app.SQL.Exec("DELETE FROM credentials WHERE kind <> 'session' AND id > (SELECT min(id) FROM credentials WHERE kind = 'write')")
			w = newWorld(app, maker, caller.ID, owner)
			here = limitedTo(w.ids["board"], w.ids["archivedBoard"])
		}
		w = w.readyFor(id)
		request, body, before := w.fill(rule.request), []byte(w.fill(rule.body)), fingerprint(app)

		reply := elsewhere.Do(request, body)
		testkit.Equal(t, "boards after "+id+" by another board's token", fingerprint(app), before)
		if strings.Contains(string(reply.Body), "Secret") {
			t.Errorf("%s shows another board: %s", id, reply.Body)
		}

		switch onBoard := rule.needs >= viewer && rule.needs <= owner; {
		case slices.Contains(listsForLimitedTokens, id):
			reply.OK()
		case !onBoard || slices.Contains(sessionOnly, id):
			testkit.Equal(t, id+" by its board's token", here.Do(request, body).Status, http.StatusForbidden)
		default:
			reply.Refused(http.StatusNotFound, "not_found")
			if here.Do(request, body).OK(); !strings.HasPrefix(request, "GET ") {
				here = nil
			}
		}
	}
}
