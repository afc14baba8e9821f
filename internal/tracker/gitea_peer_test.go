//go:build peers

package tracker_test

import (
	"fmt"
	"maps"
	"net/http"
	"strings"
	"testing"

	"example.com/laneway/internal/server"
	"example.com/laneway/internal/testkit"
	"example.com/laneway/internal/testkit/fakegithub"
)

func (g *giteaRemote) settings(more JSON) JSON {
	settings := JSON{"provider": "gitea", "server_url": g.gate + "/", "repository": g.name, "token": g.Token}
	maps.Copy(settings, more)
	return settings
}

func TestPeerGitea(t *testing.T) {
	gitea := testkit.StartGitea(t, fakegithub.TokenHolder)

	t.Run("simulation", func(t *testing.T) {
		r, g := newFixture(t), newGiteaRemote(t, gitea, "simulation", false)
		g.call("POST", "/admin/users", JSON{"username": visitor, "email": "visitor@example.com", "password": g.Token, "must_change_password": false}, nil)
		r.connect(g.settings(JSON{"create_issues": true, "sync_comments": true, "pull_requests": true})).OK()
		simulate(r, g, *seeds, 30) // one run, so here -seeds only chooses which
		r.expectRestWith(g.TakeRequests, "GET")
	})
	t.Run("issues", func(t *testing.T) { checkGiteaIssues(t, newGiteaRemote(t, gitea, "issues", false)) })
	t.Run("pull requests", func(t *testing.T) { checkGiteaPullRequests(t, newGiteaRemote(t, gitea, "pulls", true)) })
}

func checkGiteaIssues(t *testing.T, g *giteaRemote) {
	r := newFixture(t)
	r.connect(g.settings(JSON{"token": "wrong"})).Refused(http.StatusUnprocessableEntity, "tracker_refused")
	for n := range 8 {
		g.Add(Issue{Title: fmt.Sprint(n + 1)})
	}
	r.limit(r.board.Todo, 7)
	r.connect(g.settings(JSON{"provider": "forgejo", "create_issues": true})).OK()
	r.settle()
	r.limit(r.board.Todo, 9)
	r.poll()
	testkit.Equal(t, "oldest first, with the one that waited", strings.Join(r.owner.Titles(r.board.Todo), ""), "12345678")
	id := r.cardOf(1).ID
	testkit.Equal(t, "issue", []string{r.issueOf(id).Issue.Provider, r.issueOf(id).Issue.URL}, []string{"forgejo", g.gate + "/holder/issues/issues/1"})

	title := strings.Repeat("語", 300)
	g.SetFault(fakegithub.On("PATCH", fakegithub.LoseReply))
	r.edit(id, "title", title)
	r.label(id, "🔥")
	r.settle()
	g.SetFault(nil)
	r.poll()
	testkit.Equal(t, "a long title stays whole", []any{r.cardOf(1).Title, r.clashes(id), g.Issues()[0].Labels}, []any{title, []string(nil), []string{"🔥"}})

	g.call("POST", g.at("/issues/1/dependencies"), JSON{"owner": fakegithub.TokenHolder, "repo": "issues", "index": 2}, nil)
	r.owner.Move(id, JSON{"column_id": r.board.Done})
	r.settle()
	testkit.Equal(t, "refusal", r.issueOf(id).Problem, "Forgejo does not close an issue that depends on an open one.")

	g.call("PATCH", g.at(), JSON{"name": "renamed"}, nil)
	g.name = "holder/renamed"
	usurper := newGiteaRemote(t, g.Gitea, "issues", false)
	r.owner.NewCard(r.board.Doing, "New")
	r.app.Sibling(func(c *server.Config) { *c = r.config; c.EncryptionKey = strings.Repeat("k", 32) }).Stop()
	r.config.EncryptionKey = strings.Repeat("k", 32)
	r.startWorker()
	r.poll()
	testkit.Equal(t, "after a renaming and a new key", []any{r.status().Repository, len(g.Issues()), len(usurper.Issues())}, []any{g.name, 9, 0})

	g.call("PATCH", g.at(), JSON{"archived": true}, nil)
	late := r.owner.NewCard(r.board.Doing, "Too late")
	r.settle()
	testkit.Equal(t, "archived", r.issueOf(late.ID).Problem, "The repository is archived, so Forgejo takes no changes.")
	g.call("PATCH", g.at(), JSON{"archived": false}, nil)

	g.call("PATCH", g.at(), JSON{"has_issues": false}, nil)
	r.poll()
	testkit.Equal(t, "the board says", r.readBoard().SyncProblem, "Issues are turned off in this repository's settings.")
}

func checkGiteaPullRequests(t *testing.T, g *giteaRemote) {
	r, id, other := following(t)
	r.connect(g.settings(JSON{"sync_issues": false, "pull_requests": true, "review_column_id": r.board.Doing, "merged_column_id": r.board.Done})).OK()
	r.settle()
	g.call("POST", g.at("/hooks"), JSON{"type": "gitea", "active": true, "events": []string{"create"}, "config": JSON{
		"content_type": "json", "secret": r.status().WebhookSecret, "url": fmt.Sprintf("%s/api/v1/boards/%d/tracker/events", r.app.URL, r.board.ID),
	}}, nil)

	name := r.pullRequests(id).BranchName
	g.call("POST", g.at("/contents/certificate"), JSON{"content": "bmV3", "new_branch": name}, nil)
	testkit.Within(t, testkit.GiteaPatience, "Gitea's webhook asks for a poll", func() bool { return r.status().Syncing })
	r.settle()
	testkit.Equal(t, "branches", len(r.pullRequests(id).Branches), 1)

	g.call("POST", g.at("/pulls"), JSON{"head": name, "base": "main", "title": "WIP: Renew"}, nil)
	r.expectCard("as a draft", id, r.board.Todo, "draft")
	g.call("PATCH", g.at("/pulls/1"), JSON{"title": "Renew"}, nil)
	r.expectCard("when it is ready", id, r.board.Doing, "open")
	testkit.Within(t, testkit.GiteaPatience, "Gitea has checked it, and merges it", func() bool {
		status, _ := g.send("POST", g.at("/pulls/1/merge"), JSON{"Do": "merge", "delete_branch_after_merge": true})
		return status != http.StatusMethodNotAllowed
	})
	r.expectCard("when it is merged", id, r.board.Done, "merged")
	shown := r.pullRequests(id)
	testkit.Equal(t, "branches", []any{len(shown.Branches), shown.PullRequests[0].Branch}, []any{0, name})

	g.pushForReview("WEB-2 from a passer-by")
	r.expectCard("one that any reader could have pushed", other, r.board.Todo, "open")
}
