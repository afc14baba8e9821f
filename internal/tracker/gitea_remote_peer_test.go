//go:build peers

package tracker_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"example.com/laneway/internal/testkit"
	"example.com/laneway/internal/testkit/fakegithub"
)

// A giteaRemote is a repository on a real Gitea. People call its API directly, and Laneway through a gate that can have faults.
type giteaRemote struct {
	testkit.Gitea

	t          *testing.T
	name, gate string

	mu       sync.Mutex
	fault    fakegithub.Fault
	requests []string
}

func newGiteaRemote(t *testing.T, gitea testkit.Gitea, name string, withCommit bool) *giteaRemote {
	g := &giteaRemote{Gitea: gitea, t: t, name: fakegithub.TokenHolder + "/" + name}
	g.call("POST", "/user/repos", JSON{"name": name, "auto_init": withCommit}, nil)
	address, err := url.Parse(gitea.URL)
	testkit.Check(t, err)
	proxy := httputil.NewSingleHostReverseProxy(address)

	gate := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		serve := func(w http.ResponseWriter) { proxy.ServeHTTP(w, r.WithContext(context.WithoutCancel(r.Context()))) }
		g.mu.Lock()
		fault := g.fault
		g.requests = append(g.requests, r.Method)
		g.mu.Unlock()
		if fault == nil {
			serve(w)
			return
		}
		held := httptest.NewRecorder() // until the fault has done all that it does
		fault(held, r, serve)
		maps.Copy(w.Header(), held.Header())
		w.WriteHeader(held.Code)
		_, _ = held.Body.WriteTo(w)
	}))
	t.Cleanup(gate.Close)
	g.gate = gate.URL
	return g
}

func (g *giteaRemote) send(method, route string, body any) (status int, text []byte) {
	g.t.Helper()
	sent, err := json.Marshal(body)
	testkit.Check(g.t, err)
	request, err := http.NewRequestWithContext(g.t.Context(), method, g.URL+"/api/v1"+route, bytes.NewReader(sent))
	testkit.Check(g.t, err)
	request.Header = http.Header{"Authorization": {"token " + g.AdminToken}, "Content-Type": {"application/json"}}
	reply, err := http.DefaultClient.Do(request)
	testkit.Check(g.t, err)
	defer reply.Body.Close()
	text, err = io.ReadAll(reply.Body)
	testkit.Check(g.t, err)
	return reply.StatusCode, text
}

func (g *giteaRemote) call(method, route string, body, into any) {
	g.t.Helper()
	status, text := g.send(method, route, body)
	if status >= http.StatusMultipleChoices {
		g.t.Fatal(method, route, status, string(text))
	}
	if into != nil {
		testkit.Check(g.t, json.Unmarshal(text, into))
	}
}

func (g *giteaRemote) at(parts ...any) string { return "/repos/" + g.name + fmt.Sprint(parts...) }

// pushForReview opens a pull request with neither a branch nor a fork.
func (g *giteaRemote) pushForReview(title string) {
	folder := g.t.TempDir()
	for _, args := range [][]string{
		{"clone", strings.Replace(g.URL, "://", "://"+fakegithub.TokenHolder+":"+g.AdminToken+"@", 1) + "/" + g.name + ".git", "."},
		{"-c", "user.name=Ann", "-c", "user.email=ann@example.com", "commit", "--allow-empty", "--message", title},
		{"push", "origin", "HEAD:refs/for/main/topic"},
	} {
		git := exec.CommandContext(g.t.Context(), "git", args...)
		git.Dir, git.Env = folder, []string{"HOME=" + folder, "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
		if output, err := git.CombinedOutput(); err != nil {
			g.t.Fatal(args, err, string(output))
		}
	}
}

type giteaItem struct {
	ID       int         `json:"id"`
	Number   int         `json:"number"`
	Name     string      `json:"name"`
	Title    string      `json:"title"`
	Body     string      `json:"body"`
	State    string      `json:"state"`
	IssueURL string      `json:"issue_url"`
	Labels   []giteaItem `json:"labels"`
	User     struct {
		Login string `json:"login"`
	} `json:"user"`
}

func (item giteaItem) issue() Issue {
	i := Issue{Number: item.Number, Title: item.Title, Body: item.Body, Closed: item.State == "closed"}
	for _, label := range item.Labels {
		i.Labels = append(i.Labels, label.Name)
	}
	return i
}

func (g *giteaRemote) all(list string) (items []giteaItem) {
	for page := 1; len(items) == (page-1)*3; page++ {
		var some []giteaItem
		g.call("GET", g.at(list, "limit=3&page=", page), nil, &some)
		items = append(items, some...)
	}
	return items
}

func (g *giteaRemote) Add(issue Issue) int {
	var created giteaItem
	g.call("POST", g.at("/issues"), JSON{"title": issue.Title, "body": issue.Body, "closed": issue.Closed}, &created)
	return created.Number
}

func (g *giteaRemote) Edit(number int, change func(*Issue)) {
	var item giteaItem
	g.call("GET", g.at("/issues/", number), nil, &item)
	before, after := item.issue(), item.issue()
	change(&after)
	if before.Title != after.Title || before.Body != after.Body || before.Closed != after.Closed {
		state := map[bool]string{false: "open", true: "closed"}[after.Closed]
		g.call("PATCH", g.at("/issues/", number), JSON{"title": after.Title, "body": after.Body, "state": state}, nil)
	}
	for _, label := range item.Labels {
		if !slices.Contains(after.Labels, label.Name) {
			g.call("DELETE", g.at("/issues/", number, "/labels/", label.ID), nil, nil)
		}
	}
	for _, name := range after.Labels {
		if !slices.Contains(before.Labels, name) {
			g.call("POST", g.at("/labels"), JSON{"name": name, "color": "#d73a4a"}, nil)
			g.call("POST", g.at("/issues/", number, "/labels"), JSON{"labels": []string{name}}, nil)
		}
	}
}

func (g *giteaRemote) Issues() (issues []Issue) {
	for _, item := range g.all("/issues?state=all&type=issues&") {
		issues = append(issues, item.issue())
	}
	slices.SortFunc(issues, func(a, b Issue) int { return a.Number - b.Number })
	return issues
}

func (g *giteaRemote) AddComment(issue int, author, body string) int {
	var created giteaItem
	g.call("POST", g.at("/issues/", issue, "/comments?sudo=", author), JSON{"body": body}, &created)
	return created.ID
}

func (g *giteaRemote) EditComment(id int, change func(*fakegithub.Comment)) {
	var c fakegithub.Comment
	change(&c)
	g.call("PATCH", g.at("/issues/comments/", id), JSON{"body": c.Body}, nil)
}

func (g *giteaRemote) Comments() (comments []fakegithub.Comment) {
	for _, item := range g.all("/issues/comments?") {
		issue, _ := strconv.Atoi(path.Base(item.IssueURL))
		comments = append(comments, fakegithub.Comment{ID: item.ID, Issue: issue, Author: item.User.Login, Body: item.Body})
	}
	return comments
}

func (g *giteaRemote) SetFault(fault fakegithub.Fault) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.fault = fault
}

// TakeRequests returns each kind of method that Laneway has used since the last call.
func (g *giteaRemote) TakeRequests() (methods []string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	methods, g.requests = g.requests, nil
	slices.Sort(methods)
	return slices.Compact(methods)
}
