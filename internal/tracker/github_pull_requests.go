package tracker

import (
	"context"
	"net/http"
	"strings"

	"github.com/google/go-github/v93/github"
)

func (g *gitHubClient) listPullRequests(ctx context.Context, from listing) (page[pullRequest], error) {
	return gitHubChanges(ctx, g, "/pulls?state=all&", from, func(listed *github.PullRequest) (pullRequest, bool) {
		return pullRequest{
			number: int64(listed.GetNumber()), title: listed.GetTitle(), body: listed.GetBody(), url: listed.GetHTMLURL(),
			branch: listed.GetHead().GetRef(), fromFork: listed.GetHead().GetRepo().GetID() != g.ID,
			draft: listed.GetDraft(), closed: listed.GetState() == "closed", mergedAt: listed.GetMergedAt().Time, updatedAt: listed.GetUpdatedAt().Time,
		}, listed.GetNumber() != 0
	})
}

func (g *gitHubClient) listBranches(ctx context.Context, etag string) (page[branch], error) {
	read, err := gitHubPage[*github.Reference](ctx, g, g.path("/git/matching-refs/heads/"), etag)
	if statusOf(err) == http.StatusConflict { // the repository has no commit yet
		return page[branch]{}, nil
	}
	site := strings.TrimSuffix(strings.Replace(g.client.BaseURL(), "://api.", "://", 1), "api/v3/")
	p := page[branch]{etag: read.etag, unchanged: read.unchanged}
	for _, ref := range read.items {
		p.items = append(p.items, newBranch(site+g.Name+"/tree/", ref.GetRef()))
	}
	return p, err
}
