package tracker

import (
	"context"
	"encoding/json"
	"fmt"
	"path"
	"strconv"
	"time"

	"code.gitea.io/sdk/gitea"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/tracker/reconcile"
)

// listIssues reads the pages from the last to the first, since Gitea lists only the newest first. It leaves out
// what changes meanwhile, which the next reading finds. So issues can only leave the list, and that hides none of the rest.
func (g *giteaClient) listIssues(ctx context.Context, from listing) (p page[issue], err error) {
	if err := g.begin(ctx); err != nil {
		return p, err
	}
	if g.issuesOff {
		return p, errIssuesOff
	}
	ask := gitea.ListIssueOption{ListOptions: giteaPage(1), State: gitea.StateAll, Type: gitea.IssueTypeIssue, Since: from.since}
	var before int64
	if _, err := fmt.Sscan(from.cursor, &ask.Page, &before); err == nil {
		ask.Before = time.Unix(before, 0)
	}
	listed, reply, err := g.client.ListRepoIssues(g.owner, g.repo, ask)
	if err := g.check(reply, err); err != nil {
		return p, err
	}

	p.latest = clockOf(reply)
	if from.cursor == "" && reply.LastPage > 1 {
		p.next = fmt.Sprint(reply.LastPage, p.latest.Unix())
		return p, nil
	}
	if ask.Page > 1 {
		p.next = fmt.Sprint(ask.Page-1, before)
	}
	for _, item := range listed {
		if item != nil && item.PullRequest == nil {
			p.items = append(p.items, g.readIssue(item))
		}
	}
	return p, nil
}

func (g *giteaClient) readIssue(from *gitea.Issue) issue {
	i := newIssue(from.Index, g.webURL("/issues/", from.Index), from.Title, from.Body)
	i.source, i.UpdatedAt, i.createdAt = from, from.Updated, api.OrNull(from.Created)
	if i.Closed = from.State == gitea.StateClosed; i.Closed {
		i.closedAt = from.Closed
	}
	for _, label := range from.Labels {
		if label != nil {
			i.addLabel(label.Name, label.Color)
		}
	}
	return i
}

func (g *giteaClient) decodeIssue(stored []byte) (issue, error) {
	var from gitea.Issue
	err := json.Unmarshal(stored, &from)
	return g.readIssue(&from), err
}

func (g *giteaClient) issueIn(from *gitea.Issue, reply *gitea.Response, err error) (issue, error) {
	switch err := g.check(reply, err); {
	case err != nil:
		return issue{}, err
	case from.Index == 0:
		return issue{}, g.explain(nil, nil)
	case from.PullRequest != nil:
		return issue{}, errNotAnIssue
	}
	return g.readIssue(from), nil
}

func (g *giteaClient) getIssue(ctx context.Context, number int64) (issue, error) {
	if err := g.begin(ctx); err != nil {
		return issue{}, err
	}
	return g.issueIn(g.client.GetIssue(g.owner, g.repo, number))
}

func (g *giteaClient) createIssue(ctx context.Context, wanted reconcile.Fields, marker string) (issue, error) {
	if err := g.begin(ctx); err != nil {
		return issue{}, err
	}
	labels, err := g.findOrCreateLabels(wanted.Labels)
	if err != nil {
		return issue{}, err
	}
	return g.issueIn(g.client.CreateIssue(g.owner, g.repo, gitea.CreateIssueOption{Title: wanted.Title, Body: issue{marker: marker}.bodyToSend(wanted.Body), Labels: labels}))
}

// updateIssue edits first, so that as little as possible can happen between the issue's reading and that. Labels have routes of their own.
func (g *giteaClient) updateIssue(ctx context.Context, current issue, wanted reconcile.Fields) (issue, error) {
	if err := g.begin(ctx); err != nil {
		return issue{}, err
	}
	var change gitea.EditIssueOption
	if wanted.Title != current.Title {
		change.Title = wanted.Title
	}
	if wanted.Body != current.Body {
		change.Body = new(current.bodyToSend(wanted.Body))
	}
	if wanted.Closed != current.Closed {
		change.State = new(gitea.StateOpen)
		if wanted.Closed {
			change.State = new(gitea.StateClosed)
		}
	}
	edited := current
	if change.Title != "" || change.Body != nil || change.State != nil {
		var err error
		if edited, err = g.issueIn(g.client.EditIssue(g.owner, g.repo, current.number, change)); err != nil {
			return issue{}, err
		}
	}
	return g.relabel(edited, wanted.Labels.Minus(current.Labels), current.Labels.Minus(wanted.Labels))
}

// listComments counts what it has read, since this list names no next page.
func (g *giteaClient) listComments(ctx context.Context, from listing) (p page[comment], err error) {
	if err := g.begin(ctx); err != nil {
		return p, err
	}
	ask, read := gitea.ListIssueCommentOptions{ListOptions: giteaPage(1), Since: from.since}, 0
	_, _ = fmt.Sscan(from.cursor, &ask.Page, &read) // the first page has no cursor
	listed, reply, err := g.client.ListRepoIssueComments(g.owner, g.repo, ask)
	if err := g.check(reply, err); err != nil {
		return p, err
	}

	p.latest = clockOf(reply)
	if total, _ := strconv.Atoi(reply.Header.Get("X-Total-Count")); len(listed) > 0 && read+len(listed) < total {
		p.next = fmt.Sprint(ask.Page+1, read+len(listed))
	}
	for _, item := range listed {
		if item == nil {
			continue
		}
		author := item.OriginalAuthor // of a comment that was migrated from elsewhere
		if author == "" && item.Poster != nil {
			author = item.Poster.UserName
		}
		if number, err := strconv.ParseInt(path.Base(item.IssueURL), 10, 64); err == nil { // a pull request's has none
			c := comment{ID: item.ID, Issue: number, CreatedAt: item.Created, UpdatedAt: item.Updated}
			p.items = append(p.items, c.withText(g.providerName(), author, item.Body))
		}
	}
	return p, nil
}

func (g *giteaClient) createComment(ctx context.Context, issueNumber int64, body string) (int64, error) {
	if err := g.begin(ctx); err != nil {
		return 0, err
	}
	created, reply, err := g.client.CreateIssueComment(g.owner, g.repo, issueNumber, gitea.CreateIssueCommentOption{Body: body})
	if err := g.check(reply, err); err != nil {
		return 0, err
	}
	if created.ID == 0 {
		return 0, g.explain(nil, nil)
	}
	return created.ID, nil
}

func (g *giteaClient) editComment(ctx context.Context, id int64, body string) error {
	if err := g.begin(ctx); err != nil {
		return err
	}
	_, reply, err := g.client.EditIssueComment(g.owner, g.repo, id, gitea.EditIssueCommentOption{Body: body})
	return g.check(reply, err)
}

func (g *giteaClient) deleteComment(ctx context.Context, id int64) error {
	if err := g.begin(ctx); err != nil {
		return err
	}
	return g.check(g.client.DeleteIssueComment(g.owner, g.repo, id))
}
