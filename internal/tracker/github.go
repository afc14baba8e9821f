package tracker

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/google/go-github/v93/github"
)

// Versions of GitHub's API. We use nothing in which they differ. The older ends in March 2028, and Enterprise Servers may lack the newer.
const (
	newerAPI = "2026-03-10"
	olderAPI = "2022-11-28"
)

// gitHubClient sends every request to /repositories/{id}, once the id is known.
type gitHubClient struct {
	*repository

	client   *github.Client
	useOlder *atomic.Bool // shared by every board, since they have one GitHub
}

func openGitHub(t *Trackers, r *repository, token string) (provider, error) {
	client, err := github.NewClient(github.WithHTTPClient(t.directClient()), github.WithAuthToken(token), github.WithUserAgent("Laneway"),
		github.WithURLs(new(strings.TrimRight(t.options.GitHubURL.String(), "/")+"/"), nil), github.WithDisableRateLimitCheck())
	return &gitHubClient{repository: r, client: client, useOlder: &t.olderGitHubAPI}, err
}

func (g *gitHubClient) path(parts ...any) string {
	return fmt.Sprint("repositories/", g.ID) + fmt.Sprint(parts...)
}

func (g *gitHubClient) identify(ctx context.Context) error {
	address := g.path()
	if g.ID == 0 {
		address = "repos/" + g.Name
	}
	var found github.Repository
	switch err := g.call(ctx, http.MethodGet, address, nil, &found); {
	case statusOf(err) == http.StatusGone: // a repository is never gone, even if its issues are
		return &failure{status: http.StatusGone, message: "GitHub has retired the version of its API that Laneway uses. The server's operator must upgrade Laneway."}
	case err != nil:
		return err
	}
	g.ID, g.Name, g.issuesOff = found.GetID(), found.GetFullName(), !found.GetHasIssues()
	return nil
}

type gitHubRequest struct {
	method, address, etag string
	body                  any
}

// send tries the other version of the API if the answer may mean that this one is unknown or retired.
func (g *gitHubClient) send(ctx context.Context, request gitHubRequest, into any) (*github.Response, error) {
	version, other, unsupported := newerAPI, olderAPI, http.StatusBadRequest
	if g.useOlder.Load() {
		version, other, unsupported = olderAPI, newerAPI, http.StatusGone
	}
	reply, err := g.sendAs(ctx, version, request, into)
	if statusOf(err) != unsupported {
		return reply, err
	}
	second, secondErr := g.sendAs(ctx, other, request, into)
	if statusOf(secondErr) == http.StatusBadRequest {
		return reply, err
	}
	if secondErr == nil {
		g.useOlder.Store(other == olderAPI)
	}
	return second, secondErr
}

func (g *gitHubClient) call(ctx context.Context, method, address string, body, into any) error {
	_, err := g.send(ctx, gitHubRequest{method: method, address: address, body: body}, into)
	return err
}

func (g *gitHubClient) sendAs(ctx context.Context, version string, r gitHubRequest, into any) (*github.Response, error) {
	request, err := g.client.NewRequest(ctx, r.method, r.address, r.body, github.WithVersion(version))
	if err != nil || !strings.HasPrefix(request.URL.String(), g.client.BaseURL()) {
		return nil, &failure{message: "GitHub's list leads away from the server's --github-url."}
	}
	if r.etag != "" {
		request.Header.Set("If-None-Match", r.etag)
	}
	reply, err := g.client.Do(request, into)
	switch {
	case reply == nil:
		return nil, g.explain(nil, err)
	case err == nil, reply.StatusCode == http.StatusNotModified:
		return reply, nil
	case isRateLimit(err):
		return nil, g.rateLimit(reply.Response)
	}
	return nil, g.explain(reply.Response, err)
}

func isRateLimit(err error) bool {
	_, primary := errors.AsType[*github.RateLimitError](err)
	_, secondary := errors.AsType[*github.AbuseRateLimitError](err)
	refusal, refused := errors.AsType[*github.ErrorResponse](err)
	return primary || secondary || refused && refusal.Response.StatusCode == http.StatusForbidden && strings.Contains(refusal.Message, "rate limit")
}

var nextLink = regexp.MustCompile(`<([^>]+)>;\s*rel="next"`)

func gitHubPage[T any](ctx context.Context, g *gitHubClient, address, etag string) (p page[T], err error) {
	reply, err := g.send(ctx, gitHubRequest{method: http.MethodGet, address: address, etag: etag}, &p.items)
	if statusOf(err) == http.StatusGone {
		if cause := g.identify(ctx); cause != nil {
			return p, cause
		}
	}
	if err != nil {
		return p, err
	}
	p.etag, p.unchanged = reply.Header.Get("ETag"), reply.StatusCode == http.StatusNotModified
	if link := nextLink.FindStringSubmatch(reply.Header.Get("Link")); link != nil {
		p.next = link[1]
	}
	return p, nil
}

type gitHubItem interface {
	GetUpdatedAt() github.Timestamp
	GetHTMLURL() string
}

// gitHubChanges reads a list with the latest change first. Its first page is always the same address, so the ETag stays good until
// something changes. An item that changes while we page pushes others back, to be read twice. The other way round, one would be missed.
func gitHubChanges[From gitHubItem, To any](ctx context.Context, g *gitHubClient, list string, from listing, convert func(From) (To, bool)) (page[To], error) {
	address := from.cursor
	if address == "" {
		address = g.path(list, "sort=updated&direction=desc&per_page=100")
	}
	read, err := gitHubPage[From](ctx, g, address, from.etag)
	p := page[To]{next: read.next, etag: read.etag, unchanged: read.unchanged}
	if err != nil || len(read.items) == 0 {
		return p, err
	}
	if p.latest = read.items[0].GetUpdatedAt().Time; read.items[len(read.items)-1].GetUpdatedAt().Before(from.since) {
		p.next = ""
	}
	for _, item := range slices.Backward(read.items) {
		if converted, ok := convert(item); ok {
			p.items = append(p.items, converted)
		}
	}
	if from.cursor == "" && !strings.Contains(read.items[0].GetHTMLURL(), "/"+g.Name+"/") {
		err = g.identify(ctx) // it may have been renamed
	}
	return p, err
}
