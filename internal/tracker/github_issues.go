package tracker

import (
	"context"
	"encoding/json"
	"net/http"
	"path"
	"strconv"

	"github.com/google/go-github/v93/github"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/tracker/reconcile"
)

func (g *gitHubClient) listIssues(ctx context.Context, from listing) (page[issue], error) {
	p, err := gitHubChanges(ctx, g, "/issues?state=all&", from, func(listed *github.Issue) (issue, bool) {
		return readGitHubIssue(listed), listed.GetNumber() != 0 && !listed.IsPullRequest()
	})
	if from.cursor == "" && from.since.IsZero() && p.next != "" {
		// The first page has given its ETag and its time. The issues themselves are read oldest first.
		p.items, p.next = nil, g.path("/issues?state=all&sort=created&direction=asc&per_page=100")
	}
	return p, err
}

func readGitHubIssue(from *github.Issue) issue {
	i := newIssue(int64(from.GetNumber()), from.GetHTMLURL(), from.GetTitle(), from.GetBody())
	i.source, i.UpdatedAt, i.createdAt = from, from.GetUpdatedAt().Time, api.OrNull(from.GetCreatedAt().Time)
	if i.Closed = from.GetState() == "closed"; i.Closed {
		i.closedAt = from.ClosedAt.GetTime()
		i.Dropped = from.GetStateReason() == "not_planned" || from.GetStateReason() == "duplicate"
	}
	for _, label := range from.GetLabels() {
		i.addLabel(label.GetName(), label.GetColor())
	}
	return i
}

func (g *gitHubClient) decodeIssue(stored []byte) (issue, error) {
	var from github.Issue
	err := json.Unmarshal(stored, &from)
	return readGitHubIssue(&from), err
}

func (g *gitHubClient) getIssue(ctx context.Context, number int64) (issue, error) {
	return g.sendIssue(ctx, http.MethodGet, g.path("/issues/", number), nil)
}

func (g *gitHubClient) createIssue(ctx context.Context, wanted reconcile.Fields, marker string) (issue, error) {
	return g.sendIssue(ctx, http.MethodPost, g.path("/issues"), github.CreateIssueRequest{
		Title: wanted.Title, Body: new(issue{marker: marker}.bodyToSend(wanted.Body)), Labels: wanted.Labels,
	})
}

func (g *gitHubClient) updateIssue(ctx context.Context, current issue, wanted reconcile.Fields) (issue, error) {
	var change github.UpdateIssueRequest
	if wanted.Title != current.Title {
		change.Title = &wanted.Title
	}
	if wanted.Body != current.Body {
		change.Body = new(current.bodyToSend(wanted.Body))
	}
	if !wanted.Labels.Equal(current.Labels) {
		change.Labels = wanted.Labels
	}
	switch {
	case wanted.Closed == current.Closed:
	case !wanted.Closed:
		change.State = new("open")
	case wanted.Dropped:
		change.State, change.StateReason = new("closed"), new("not_planned")
	default:
		change.State, change.StateReason = new("closed"), new("completed")
	}
	return g.sendIssue(ctx, http.MethodPatch, g.path("/issues/", current.number), change)
}

func (g *gitHubClient) sendIssue(ctx context.Context, method, address string, body any) (issue, error) {
	var from github.Issue
	switch err := g.call(ctx, method, address, body, &from); {
	case err != nil:
		return issue{}, err
	case from.GetNumber() == 0:
		return issue{}, g.explain(nil, nil)
	case from.IsPullRequest():
		return issue{}, errNotAnIssue
	}
	return readGitHubIssue(&from), nil
}

func (g *gitHubClient) listComments(ctx context.Context, from listing) (page[comment], error) {
	return gitHubChanges(ctx, g, "/issues/comments?", from, func(listed *github.IssueComment) (comment, bool) {
		number, err := strconv.ParseInt(path.Base(listed.GetIssueURL()), 10, 64)
		c := comment{ID: listed.GetID(), Issue: number, CreatedAt: listed.GetCreatedAt().Time, UpdatedAt: listed.GetUpdatedAt().Time}
		return c.withText(g.providerName(), listed.GetUser().GetLogin(), listed.GetBody()), err == nil
	})
}

func (g *gitHubClient) createComment(ctx context.Context, issueNumber int64, body string) (int64, error) {
	var created github.IssueComment
	err := g.call(ctx, http.MethodPost, g.path("/issues/", issueNumber, "/comments"), github.IssueComment{Body: &body}, &created)
	if err == nil && created.GetID() == 0 {
		return 0, g.explain(nil, nil)
	}
	return created.GetID(), err
}

func (g *gitHubClient) editComment(ctx context.Context, id int64, body string) error {
	return g.call(ctx, http.MethodPatch, g.path("/issues/comments/", id), github.IssueComment{Body: &body}, nil)
}

func (g *gitHubClient) deleteComment(ctx context.Context, id int64) error {
	return g.call(ctx, http.MethodDelete, g.path("/issues/comments/", id), nil, nil)
}
