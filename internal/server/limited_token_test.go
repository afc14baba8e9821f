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
	"listAllCards", "listAllCardsLabels", "getOverview"}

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

	var (
		w    world
		here *testkit.Client
	)
	renew := func() {
		// A user can have only so many tokens.
		app.SQL.Exec("DELETE FROM credentials WHERE kind <> 'session' AND id > (SELECT min(id) FROM credentials WHERE kind = 'write')")
		w = newWorld(app, maker, caller.ID, owner)
		here = limitedTo(w.ids["board"], w.ids["archivedBoard"])
	}
	send := func(client *testkit.Client, id string) testkit.Reply {
		return client.Do(w.fill(accessByOperation[id].request), []byte(w.fill(accessByOperation[id].body)))
	}
	sendFromElsewhere := func(id string) testkit.Reply {
		w = w.readyFor(id)
		before := fingerprint(app)
		reply := send(elsewhere, id)
		testkit.Equal(t, "boards after "+id+" by another board's token", fingerprint(app), before)
		if strings.Contains(string(reply.Body), "Secret") {
			t.Errorf("%s shows another board: %s", id, reply.Body)
		}
		return reply
	}

	// All that leaves the world whole comes first.
	renew()
	var writes []string
	for _, id := range slices.Sorted(maps.Keys(accessByOperation)) {
		rule := accessByOperation[id]
		switch onBoard := rule.needs >= viewer && rule.needs <= owner; {
		case rule.needs <= visitor:
		case slices.Contains(listsForLimitedTokens, id):
			sendFromElsewhere(id).OK()
		case !onBoard || slices.Contains(sessionOnly, id):
			sendFromElsewhere(id)
			testkit.Equal(t, id+" by its board's token", send(here, id).Status, http.StatusForbidden)
		case strings.HasPrefix(rule.request, "GET "):
			sendFromElsewhere(id).Refused(http.StatusNotFound, "not_found")
			send(here, id).OK()
		default:
			writes = append(writes, id)
			continue
		}
		if beforeOperation[id] != nil {
			renew()
		}
	}

	// A refusal counts once the other token has succeeded in the same world. If earlier writes prevent that, it is renewed.
	for _, id := range writes {
		if beforeOperation[id] == nil {
			sendFromElsewhere(id).Refused(http.StatusNotFound, "not_found")
			if send(here, id).Status/100 == 2 {
				continue
			}
		}
		renew()
		sendFromElsewhere(id).Refused(http.StatusNotFound, "not_found")
		send(here, id).OK()
	}
}
