package tracker_test

import (
	"fmt"
	"log/slog"
	"net/http"
	"strings"
	"testing"

	"example.com/laneway/internal/server"
	"example.com/laneway/internal/testkit"
	"example.com/laneway/internal/testkit/fakegithub"
)

func TestConnectingRefusesWhatCannotWork(t *testing.T) {
	r := newFixture(t)
	for code, mistakes := range map[string][]JSON{
		"github_refused": {{"token": "wrong"}, {"repository": "acme/unknown"}},
		"invalid": {
			{"repository": "acme/.."}, {"repository": "acme/website?x"}, {"repository": "website"}, {"token": "two\nlines"},
			{"open_column_id": r.board.Done}, {"closed_column_id": r.board.Doing}, {"open_column_id": r.owner.NewBoard("Other").Todo},
		},
	} {
		for _, mistake := range mistakes {
			r.connect(mistake).Refused(http.StatusUnprocessableEntity, code)
		}
	}
	testkit.Equal(t, "tracker", r.status(), nil)
	r.owner.Do(r.route("POST", "/sync"), nil).Refused(http.StatusNotFound, "not_found")
}

func TestAPrivateGitHubMustBeAllowed(t *testing.T) {
	r := newFixture(t, func(c *server.Config) { c.Outbound.Allow = nil })
	problem := r.connect(nil).Refused(http.StatusBadGateway, "github_unavailable")
	testkit.Equal(t, "names the flag", strings.Contains(problem.Detail, "--allow-outbound"), true)
	testkit.Equal(t, "requests", r.github.TakeRequests(), nil)
}

func TestOnlyCardsAddedAfterTurningItOnBecomeIssues(t *testing.T) {
	r := newFixture(t)
	r.connect(nil).OK()
	r.owner.NewCard(r.board.Todo, "Private")
	r.settle()
	r.owner.Do(r.route("PATCH", ""), JSON{"create_issues": true}).OK()
	r.owner.NewCard(r.board.Todo, "Public")
	r.settle()
	testkit.Equal(t, "issues", []any{len(r.github.Issues()), r.github.Issue(1).Title}, []any{1, "Public"})
}

func TestConnectingAgainMakesNoTwins(t *testing.T) {
	r := connected(t, Issue{Title: "First"})
	r.owner.Do(r.route("DELETE", ""), nil).OK()
	r.edit(r.cardOf(1).ID, "title", "Edited meanwhile")
	testkit.Equal(t, "issue while disconnected", r.issueOf(r.cardOf(1).ID).Issue, nil)
	r.connect(JSON{"create_issues": true}).OK()
	r.settle()
	testkit.Equal(t, "cards and issues", []any{r.count("cards"), len(r.github.Issues()), r.github.Issue(1).Title}, []any{1, 1, "Edited meanwhile"})

	r.owner.Do(fmt.Sprintf("POST /boards/%d/archive", r.board.ID), nil).OK()
	r.wait()
	testkit.Equal(t, "an archived board syncs", r.syncOnce(t.Context()), false)
	r.owner.Do(fmt.Sprintf("DELETE /boards/%d", r.board.ID), nil).OK()
}

func TestTheTokenIsSealed(t *testing.T) {
	var log strings.Builder
	r := newFixture(t, func(c *server.Config) { c.EncryptionKey = strings.Repeat("k", 32) })
	replies := string(r.connect(nil).OK().Body) + string(r.owner.Do(r.route("GET", ""), nil).Body)
	stored := testkit.Value[string](r.app.SQL, "SELECT t::text || encode(sealed_token, 'escape') FROM trackers t")

	r.config.Log = slog.New(slog.NewTextHandler(&log, nil))
	r.startWorker()
	r.github.SetFault(func(http.ResponseWriter, *http.Request, func(http.ResponseWriter)) { panic(http.ErrAbortHandler) })
	r.poll()
	testkit.Equal(t, "the failure is logged", strings.Contains(log.String(), "cannot reach GitHub"), true)
	testkit.Equal(t, "the token shows", strings.Contains(replies+stored+log.String(), fakegithub.Token), false)

	r.config.EncryptionKey = ""
	r.startWorker()
	r.poll()
	testkit.Equal(t, "the database alone cannot open it", strings.Contains(r.status().Problem, "cannot be read"), true)
}

func TestATokenOutlastsTheFirstKey(t *testing.T) {
	r, key := connected(t), strings.Repeat("k", 32)
	r.app.Sibling(func(c *server.Config) { *c = r.config; c.EncryptionKey = key }).Stop()
	r.poll()
	testkit.Equal(t, "the database alone cannot open it", strings.Contains(r.status().Problem, "cannot be read"), true)

	r.config.EncryptionKey = key
	r.startWorker()
	r.poll()
	testkit.Equal(t, "the problem, with the key", r.status().Problem, "")
}

func TestATokenIsNotUsedAfterItsOwnerLeaves(t *testing.T) {
	for how, statement := range map[string]string{
		"removed":     "DELETE FROM members WHERE user_id = $1",
		"demoted":     "UPDATE members SET role = 'editor' WHERE user_id = $1",
		"deactivated": "UPDATE users SET deactivated_at = now() WHERE id = $1",
	} {
		t.Run(how, func(t *testing.T) {
			r := connected(t)
			leaver := r.owner
			r.owner = leaver.Add(r.board, r.app.User("Second Owner"), "owner")
			r.app.SQL.Exec(statement, leaver.ID)
			r.owner.NewCard(r.board.Todo, "Afterwards")
			r.poll()
			testkit.Equal(t, "requests", r.github.TakeRequests(), nil)
			testkit.Equal(t, "says why", strings.Contains(r.status().Problem, "no longer an owner"), true)

			r.owner.Do(r.route("PATCH", ""), JSON{"token": fakegithub.Token}).OK()
			r.settle()
			testkit.Equal(t, "problem and issues", []any{r.status().Problem, len(r.github.Issues())}, []any{"", 1})
		})
	}
}

func TestSyncResumesWhenItsOwnerIsReactivated(t *testing.T) {
	r := connected(t)
	r.owner.NewCard(r.board.Todo, "Beforehand")
	r.app.SQL.Exec("UPDATE users SET deactivated_at = now()")
	r.poll()
	testkit.Equal(t, "issues while deactivated", len(r.github.Issues()), 0)

	r.app.SQL.Exec("UPDATE users SET deactivated_at = NULL")
	r.poll()
	testkit.Equal(t, "problem and issues", []any{testkit.Value[string](r.app.SQL, "SELECT problem FROM trackers"), len(r.github.Issues())}, []any{"", 1})
}

func TestOnlyASignedEventPromptsAPoll(t *testing.T) {
	r := connected(t)
	r.deliver("wrong", "{}").Refused(http.StatusForbidden, "bad_signature")
	r.app.Anonymous().Do(r.route("POST", "/events"), JSON{}).Refused(http.StatusForbidden, "bad_signature")
	testkit.Equal(t, "due", r.syncOnce(t.Context()), false)
	r.deliver(r.status().WebhookSecret, "{}").OK()
	testkit.Equal(t, "due", r.syncOnce(t.Context()), true)
}

func TestSettingsThatCannotWorkAreRefused(t *testing.T) {
	r := connected(t)
	for _, mistake := range []JSON{
		{"sync_issues": false},
		{"sync_issues": false, "pull_requests": true, "sync_comments": true},
		{"review_column_id": r.owner.NewBoard("Other").Todo},
		{"server_url": "https://git.example.com"},
		{"provider": "gitea"},
		{"provider": "gitea", "server_url": "ftp://git.example.com"},
		{"provider": "forgejo", "server_url": "https://user@git.example.com"},
		{"provider": "forgejo", "server_url": "https://git.example.com/?"},
	} {
		r.connect(mistake).Refused(http.StatusUnprocessableEntity, "invalid")
	}
	r.owner.Do(r.route("PUT", ""), JSON{"repository": fakegithub.Repository, "token": fakegithub.Token}).Refused(http.StatusUnprocessableEntity, "invalid")
}

func TestAGiteaAddressGoesThroughTheGuard(t *testing.T) {
	r := newFixture(t, func(c *server.Config) { c.Outbound.Allow = nil })
	problem := r.connect(JSON{"provider": "gitea", "server_url": r.github.URL}).Refused(http.StatusBadGateway, "tracker_unavailable")
	testkit.Equal(t, "problem", problem.Detail, "Gitea's address is not public. The server's operator must list it in --allow-outbound.")
	testkit.Equal(t, "requests", r.github.TakeRequests(), nil)
}

func TestAGiteaCannotRedirectTheToken(t *testing.T) {
	r, elsewhere := newFixture(t), fakegithub.Start(t)
	r.github.SetFault(func(w http.ResponseWriter, request *http.Request, _ func(http.ResponseWriter)) {
		http.Redirect(w, request, elsewhere.URL, http.StatusFound)
	})
	r.connect(JSON{"provider": "forgejo", "server_url": r.github.URL}).Refused(http.StatusUnprocessableEntity, "tracker_refused")
	testkit.Equal(t, "requests elsewhere", elsewhere.TakeRequests(), nil)
}
