package upgrade_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/testkit"
	"example.com/laneway/internal/testkit/fakegithub"
)

// A filler makes every kind of row, through the API of the release that is being recorded.
type filler struct {
	asker

	release       *release
	owner, editor *testkit.Client
	board         testkit.Board
}

func fill(a asker, r *release, github *fakegithub.GitHub, provider *testkit.Provider) {
	f := filler{asker: a, release: r, owner: a.as("Owner"), editor: a.as("Editor")}
	f.board = f.owner.NewBoard("Platform")
	f.owner.Add(f.board, f.editor, "editor")
	f.owner.Add(f.board, a.as("Viewer"), "viewer")
	f.owner.Add(f.board, a.as("Former"), "editor")

	f.documents(f.editedCard())
	f.removedThings()
	f.cardsThatChangedBoards()
	f.imports()
	f.tracker(github)
	f.accounts(provider)
	f.webhooks()
	f.owner.Watch(f.board.ID)
	testkit.Eventually(a.t, "the owner is present", func() bool { return testkit.Value[bool](a.app.SQL, "SELECT EXISTS (SELECT FROM presence)") })
}

// send returns the reply, which is empty if it has no body.
func send(as *testkit.Client, body any, route string, ids ...any) (reply JSON) {
	as.T.Helper()
	if r := as.Do(fmt.Sprintf(route, ids...), body).OK(); len(r.Body) > 0 {
		return testkit.Decode[JSON](r)
	}
	return nil
}

func idOf(reply JSON) int64 { return int64(reply["id"].(float64)) }

// editedCard has had every field set, changed and cleared.
func (f filler) editedCard() int64 {
	ids := f.owner.NewCards(f.board.Todo, "Pay online", "Release 2", "Refunds")
	card, parent, sibling := ids[0], ids[1], ids[2]
	for _, patch := range []JSON{
		{"title": `Pay "online" 🍰`, "description": "- [x] cards\n- [ ] `a_b` \\ <b>", "version": 1},
		{"due_date": "2020-02-29", "estimate": 2.5, "blocked": true, "blocked_reason": "Waits for the bank", "parent_id": parent},
		{"due_date": nil, "estimate": nil, "blocked": false, "parent_id": nil},
		{"due_date": "2999-01-01", "estimate": 8, "blocked": true, "parent_id": parent},
	} {
		f.editor.Edit(card, patch)
	}
	f.owner.Edit(sibling, JSON{"parent_id": parent})
	f.owner.Edit(card, JSON{"share": 60})
	f.app.SQL.Exec("UPDATE cards SET estimate = 3 WHERE id = $1", sibling) // a change by nobody

	bug, renamed, deleted := f.owner.NewLabel(f.board, "Bug"), f.owner.NewLabel(f.board, "Soon"), f.owner.NewLabel(f.board, "Old")
	for _, label := range []int64{bug, renamed, deleted} {
		send(f.editor, nil, "PUT /cards/%d/labels/%d", card, label)
	}
	send(f.editor, nil, "DELETE /cards/%d/labels/%d", card, renamed)
	send(f.owner, JSON{"name": "Later", "color": "teal"}, "PATCH /labels/%d", renamed)
	send(f.owner, nil, "DELETE /labels/%d", deleted)
	for _, name := range []string{"Editor", "Viewer", "Former"} {
		send(f.owner, nil, "PUT /cards/%d/assignees/%d", card, f.as(name).ID)
	}
	send(f.owner, nil, "DELETE /cards/%d/assignees/%d", card, f.as("Viewer").ID)

	send(f.as("Former"), JSON{"body": "Ask @owner and @viewer"}, "POST /cards/%d/comments", card)
	send(f.owner, JSON{"body": "Done, @editor"}, "PATCH /comments/%d", idOf(send(f.owner, JSON{"body": "Soon"}, "POST /cards/%d/comments", card)))
	send(f.as("Viewer"), JSON{"up_to_id": 1 << 30}, "POST /inbox/read")
	for _, column := range []int64{f.board.Doing, f.board.Todo, f.board.Doing} {
		f.editor.Move(card, JSON{"column_id": column})
	}
	send(f.editor, nil, "POST /cards/%d/archive", card)
	send(f.owner, nil, "POST /cards/%d/restore", card)
	f.owner.Move(sibling, JSON{"column_id": f.board.Done})
	send(f.owner, JSON{"progress": 40, "wip_limit": 5}, "PATCH /columns/%d", f.board.Doing)
	return card
}

func (f filler) documents(card int64) {
	note := idOf(send(f.owner, JSON{"title": "Plan", "body": "# First"}, "POST /boards/%d/notes", f.board.ID))
	send(f.editor, JSON{"body": "# Second", "version": 1}, "PUT /notes/%d", note)
	send(f.editor, nil, "PUT /notes/%d/cards/%d", note, card)
	canvas := idOf(send(f.owner, JSON{"title": "Map"}, "POST /boards/%d/canvases", f.board.ID))
	lease := send(f.editor, JSON{}, "POST /canvases/%d/lease", canvas)["lease"]
	scene := JSON{"nodes": []JSON{{"id": "a", "type": "card", "card_id": card, "x": 1.5, "y": 2}}, "edges": []JSON{}}
	send(f.editor, JSON{"scene": scene, "version": 1, "lease": lease}, "PUT /canvases/%d", canvas)
	for _, kind := range []string{"notes", "canvases"} {
		send(f.owner, nil, "POST /%s/%d/archive", kind, idOf(send(f.owner, JSON{"title": "Archived"}, "POST /boards/%d/%s", f.board.ID, kind)))
	}
}

func (f filler) removedThings() {
	column := func(name, kind string) int64 {
		return idOf(send(f.owner, JSON{"name": name, "kind": kind}, "POST /boards/%d/columns", f.board.ID))
	}
	archived, deleted := column("Archived column", "todo"), column("Deleted column", "doing")
	f.owner.NewCard(column("Dropped", "dropped"), "Dropped")
	f.owner.NewCard(archived, "In an archived column")
	passing := f.owner.NewCard(deleted, "Passed through a deleted column").ID
	f.owner.Move(passing, JSON{"column_id": f.board.Done})
	send(f.owner, nil, "POST /cards/%d/archive", passing)
	send(f.owner, nil, "POST /columns/%d/archive", archived)
	send(f.owner, nil, "POST /columns/%d/archive", deleted)
	send(f.owner, nil, "DELETE /columns/%d", deleted)
	f.delete("cards", f.owner.NewCard(f.board.Todo, "Deleted").ID)
}

func (f filler) delete(kind string, id int64) {
	send(f.owner, nil, "POST /%s/%d/archive", kind, id)
	send(f.owner, nil, "DELETE /%s/%d", kind, id)
}

func (f filler) cardsThatChangedBoards() {
	private, gone, archived := f.editor.NewBoard("The editor's own"), f.owner.NewBoard("Deleted board"), f.owner.NewBoard("Archived board")
	taken := f.owner.NewCard(f.board.Doing, "Taken away").ID
	f.owner.Edit(taken, JSON{"estimate": 1})
	f.owner.Move(taken, JSON{"column_id": f.board.Done})
	f.editor.Move(taken, JSON{"column_id": private.Todo})
	f.editor.Edit(taken, JSON{"title": "Renamed elsewhere", "version": 1})

	arrived := f.owner.NewCard(gone.Todo, "From a deleted board").ID
	send(f.owner, nil, "PUT /cards/%d/labels/%d", arrived, f.owner.NewLabel(gone, "Left behind"))
	f.owner.Edit(arrived, JSON{"estimate": 2})
	for _, column := range []int64{f.board.Todo, archived.Doing, f.board.Doing} {
		f.owner.Move(arrived, JSON{"column_id": column})
	}
	f.delete("boards", gone.ID)
	f.owner.Edit(f.owner.NewCard(archived.Todo, "A child on another board").ID, JSON{"parent_id": arrived})
	send(f.owner, JSON{"rollup": "estimate", "time_zone": "Asia/Tokyo"}, "PATCH /boards/%d", archived.ID)
	send(f.owner, nil, "POST /boards/%d/archive", archived.ID)
}

// imports bring names with no account, old keys, and gaps in history.
func (f filler) imports() {
	trello, err := os.ReadFile("../transfer/testdata/trello.json")
	testkit.Check(f.t, err)
	jira, err := os.ReadFile("../transfer/testdata/jira.csv")
	testkit.Check(f.t, err)
	const sheet = "Title,Status,Created\nFinished on no known day,Done,2024-03-02\n"
	// By another user, so that every version and change in it keeps only a name.
	native := f.editor.Do(fmt.Sprintf("GET /boards/%d/export", f.board.ID), nil).OK().Body
	for i, file := range []string{string(trello), strings.ReplaceAll(string(jira), "/Mar/26", "/Mar/24"), sheet, string(native)} {
		board := send(f.owner, []byte(file), "POST /imports?name=Import+%d&time_zone=Europe/Berlin", i+1)["board_id"]
		send(f.owner, JSON{"role": "viewer"}, "PUT /boards/%v/members/%d", board, f.editor.ID)
	}
}

func (f filler) tracker(github *fakegithub.GitHub) {
	board := f.owner.NewBoard("Synced")
	syncUntil := func(what, condition string) {
		testkit.Eventually(f.t, what, func() bool {
			f.app.SQL.Exec("UPDATE trackers SET poll_at = now() WHERE lease IS NULL AND NOT (" + condition + ")")
			return testkit.Value[bool](f.app.SQL, "SELECT ("+condition+") AND lease IS NULL AND synced_rev = rev FROM trackers JOIN boards ON id = board_id")
		})
	}
	github.Add(fakegithub.Issue{Title: "Linked", Body: "A body", Labels: []string{"bug"}})
	github.Add(fakegithub.Issue{Title: "Its card is deleted"})
	github.Add(fakegithub.Issue{Title: "Closed", Closed: true})
	send(f.owner, JSON{"repository": fakegithub.Repository, "token": fakegithub.Token, "open_column_id": board.Todo, "closed_column_id": board.Done},
		"PUT /boards/%d/tracker", board.ID)
	syncUntil("the issues are cards", "SELECT count(card_id) = 3 FROM issue_links")
	cards := testkit.Column[int64](f.app.SQL, "SELECT card_id FROM issue_links ORDER BY issue_number")
	f.delete("cards", cards[1])
	send(f.owner, JSON{"wip_limit": 1, "wip_mode": "hard"}, "PATCH /columns/%d", board.Done)

	github.Advance(time.Second)
	github.Edit(1, func(i *fakegithub.Issue) { i.Title, i.Body = "Their title", "Their words" })
	f.owner.Edit(cards[0], JSON{"title": "Our title", "description": "Our text", "version": f.owner.Card(cards[0]).Version})
	github.Add(fakegithub.Issue{Title: "Waits for room", Closed: true})
	syncUntil("an issue waits", "SELECT count(*) = 1 FROM waiting_issues")
	history := string(f.owner.Do(fmt.Sprintf("GET /cards/%d/history", cards[0]), nil).OK().Body)
	testkit.Equal(f.t, "clashes", strings.Count(history, "_clash"), 2)
	f.release.GitHubHost = strings.TrimPrefix(github.URL, "http://")
	f.release.LinkedCard, f.release.Issues = cards[0], github.Issues()
}

func (f filler) accounts(provider *testkit.Provider) {
	r, guest := f.release, f.app.Anonymous()
	provider.Visit(guest, JSON{}, JSON{"sub": "1", "email": emailOf("Visitor"), "email_verified": true, "name": "Visitor"}).Finish(guest).OK()
	guest.Do("POST /auth/login", JSON{"email": emailOf("Nobody"), "password": "not the password"})
	send(f.owner, JSON{"active": false}, "PATCH /accounts/%d", f.as("Former").ID)
	send(f.editor, JSON{"name": "Reader", "scope": "read", "expires_at": farFuture}, "POST /tokens")
	r.APIToken = send(f.owner, JSON{"name": "Script", "scope": "write"}, "POST /tokens")["token"].(string)
	r.Invitation = send(f.owner, JSON{"board_id": f.board.ID, "role": "viewer"}, "POST /invitations")["token"].(string)
	r.ResetLink = send(f.owner, nil, "POST /accounts/%d/reset-link", f.as("Viewer").ID)["token"].(string)
	r.Issuer = provider.Issuer()
	r.Cookie = f.owner.Cookie.Name + "=" + f.owner.Cookie.Value
}

// webhooks leaves deliveries that are delivered, given up, and waiting.
func (f filler) webhooks() {
	var status atomic.Int32
	status.Store(http.StatusOK)
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(int(status.Load())) }))
	f.t.Cleanup(receiver.Close)
	r := f.release
	for range 2 {
		hook := send(f.owner, JSON{"url": receiver.URL}, "POST /boards/%d/webhooks", f.board.ID)
		r.Webhooks, r.WebhookSecret = append([]int64{idOf(hook)}, r.Webhooks...), hook["secret"].(string)
	}
	await := func(what, condition string) {
		testkit.Eventually(f.t, what, func() bool {
			return testkit.Value[bool](f.app.SQL, "SELECT bool_and(claimed_until IS NULL AND "+condition+") FROM webhook_deliveries")
		})
	}

	r.RepeatableRoute = fmt.Sprintf("POST /columns/%d/cards", f.board.Todo)
	r.RepeatableCard = testkit.Decode[api.CardDetail](createRepeatably(f.owner, r.RepeatableRoute)).ID
	await("all are delivered", "status IS NOT NULL")
	status.Store(http.StatusServiceUnavailable)
	f.editor.Edit(r.RepeatableCard, JSON{"estimate": 1})
	await("all were tried", "status IS NOT NULL")
	f.app.SQL.Exec("UPDATE webhook_deliveries SET attempts = 11 WHERE next_attempt_at IS NOT NULL") // or it would take days
	await("they are given up", "next_attempt_at IS NULL")
	f.editor.Move(r.RepeatableCard, JSON{"column_id": f.board.Doing})
	send(f.editor, JSON{"body": "Started"}, "POST /cards/%d/comments", r.RepeatableCard)
	await("all were tried", "status IS NOT NULL")
	send(f.owner, JSON{"paused": true}, "PATCH /webhooks/%d", r.Webhooks[0])
}
