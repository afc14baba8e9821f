package tracker

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/tracker/reconcile"
)

const maxPullRequestText = 300

type pullRequest struct {
	number                   int64
	title, body, url, branch string
	draft, closed, fromFork  bool
	mergedAt, updatedAt      time.Time
}

func (p pullRequest) state() string {
	switch {
	case !p.mergedAt.IsZero():
		return "merged"
	case p.closed:
		return "closed"
	case p.draft:
		return "draft"
	}
	return "open"
}

// changedAt is when it reached its state, as nearly as a list tells.
func (p pullRequest) changedAt() time.Time { return cmp.Or(p.mergedAt, p.updatedAt) }

// row is what merge_pull_request takes.
func (p pullRequest) row() map[string]any {
	fit := func(text string) string { return shorten(reconcile.Normalize(text), maxPullRequestText) }
	return map[string]any{
		"number": p.number, "title": fit(p.title), "url": p.url, "branch": fit(p.branch), "state": p.state(), "from_fork": p.fromFork,
		"updated_at": p.updatedAt, "changed_at": p.changedAt(), "keys": keysOfPullRequest(p.title, p.body), "branch_keys": keysIn(p.branch),
	}
}

type branch struct {
	Name string   `json:"name"`
	URL  string   `json:"url"`
	Keys []string `json:"keys"`
}

func newBranch(urlPrefix, ref string) branch {
	name := shorten(reconcile.Normalize(strings.TrimPrefix(ref, "refs/heads/")), maxPullRequestText)
	return branch{Name: name, URL: urlPrefix + (&url.URL{Path: name}).EscapedPath(), Keys: keysIn(name)}
}

func (s *syncRun) pullPullRequests(ctx context.Context) error {
	etag := s.row.BranchesEtag
	if s.row.StartedAt.Sub(s.pulls.SweptAt) > fullReadEvery {
		etag = "" // a branch may name a card that came after it
	}
	err := reading[pullRequest]{s, &s.pulls, s.provider.listPullRequests, s.mergePullRequests}.run(ctx)
	if err == nil {
		err = s.pullBranches(ctx, etag)
	}
	return explainCodeAccess(err)
}

func (s *syncRun) mergePullRequests(ctx context.Context, pulls []pullRequest, next bookmark) error {
	// Open ones come first, so that merging a card's other pull request does not finish it.
	slices.SortFunc(pulls, func(a, b pullRequest) int {
		return cmp.Or(a.mergedAt.Compare(b.mergedAt), a.updatedAt.Compare(b.updatedAt))
	})
	rows := api.JSON(api.Map(pulls, pullRequest.row))
	return s.exec(ctx, func(ctx context.Context, q *dbgen.Queries) error {
		if err := q.TrackerMergePullRequests(ctx, dbgen.TrackerMergePullRequestsParams{BoardID: s.BoardID, Pulls: rows}); err != nil {
			return err
		}
		return q.TrackerSavePullBookmark(ctx, dbgen.TrackerSavePullBookmarkParams{BoardID: s.BoardID, Bookmark: api.JSON(next)})
	})
}

func (s *syncRun) pullBranches(ctx context.Context, etag string) error {
	read, err := s.provider.listBranches(ctx, etag)
	if err != nil || read.unchanged {
		return err
	}
	named := slices.DeleteFunc(append([]branch{}, read.items...), func(b branch) bool { return len(b.Keys) == 0 })
	return s.exec(ctx, func(ctx context.Context, q *dbgen.Queries) error {
		return q.TrackerReplaceBranches(ctx, dbgen.TrackerReplaceBranchesParams{BoardID: s.BoardID, Branches: api.JSON(named), Etag: read.etag})
	})
}

func explainCodeAccess(err error) error {
	if statusOf(err) == http.StatusForbidden {
		return &failure{status: http.StatusForbidden, message: "The token is not allowed to read the repository's pull requests and contents."}
	}
	return err
}
