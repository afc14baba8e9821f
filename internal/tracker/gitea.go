package tracker

import (
	"context"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"time"

	"code.gitea.io/sdk/gitea"
)

// giteaPageSize is the most that a server gives unless its operator has changed that.
const giteaPageSize = 50

// giteaClient serves Forgejo too. Their routes take only a repository's name, so it asks for that by the id before its first request.
// Any owner can name a server, so addresses in its replies are neither followed nor shown.
type giteaClient struct {
	*repository

	client          *gitea.Client
	owner, repo     string // empty until identified
	empty, pullsOff bool
	labelIDs        map[string]int64 // by lower-case name; nil until needed
}

func openGitea(t *Trackers, r *repository, token string) (provider, error) {
	client, err := gitea.NewClient(r.ServerURL, gitea.SetHTTPClient(t.directClient()), gitea.SetToken(token),
		gitea.SetUserAgent("Laneway"), gitea.SetGiteaVersion(""))
	return &giteaClient{repository: r, client: client}, err
}

var giteaName = regexp.MustCompile(`^[\w.-]{1,100}/[\w.-]{1,100}$`)

func (g *giteaClient) identify(ctx context.Context) error {
	g.client.SetContext(ctx)
	get := func() (*gitea.Repository, *gitea.Response, error) { return g.client.GetRepoByID(g.ID) }
	if g.ID == 0 {
		owner, repo, _ := strings.Cut(g.Name, "/")
		get = func() (*gitea.Repository, *gitea.Response, error) { return g.client.GetRepo(owner, repo) }
	}
	found, reply, err := get()
	switch err = g.check(reply, err); {
	case statusOf(err) == http.StatusForbidden:
		return &failure{status: http.StatusForbidden, message: "The token is not allowed to read the repository. It needs the scope read:repository."}
	case err != nil:
		return err
	case found.ID == 0 || !giteaName.MatchString(found.FullName):
		return g.explain(nil, nil)
	}
	g.ID, g.Name, g.issuesOff, g.pullsOff, g.empty = found.ID, found.FullName, !found.HasIssues, !found.HasPullRequests, found.Empty
	g.owner, g.repo, _ = strings.Cut(g.Name, "/")
	return nil
}

// begin comes before each request.
func (g *giteaClient) begin(ctx context.Context) error {
	if g.owner == "" {
		return g.identify(ctx)
	}
	g.client.SetContext(ctx)
	return nil
}

// check also fails a redirect, which the library lets pass when it expects no body.
func (g *giteaClient) check(reply *gitea.Response, err error) error {
	switch {
	case reply == nil:
		return g.explain(nil, err)
	case err != nil || reply.StatusCode >= http.StatusMultipleChoices:
		return g.explain(reply.Response, err)
	}
	return nil
}

func (g *giteaClient) webURL(parts ...any) string {
	return g.ServerURL + "/" + g.Name + fmt.Sprint(parts...)
}

func giteaPage(number int) gitea.ListOptions {
	return gitea.ListOptions{Page: number, PageSize: giteaPageSize}
}

// clockOf is when a reply was made, by the server's clock.
func clockOf(reply *gitea.Response) time.Time {
	at, _ := http.ParseTime(reply.Header.Get("Date")) // zero has everything read again
	return at
}
