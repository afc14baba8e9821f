package tracker

import (
	"context"
	"strconv"

	"code.gitea.io/sdk/gitea"
)

func (g *giteaClient) listPullRequests(ctx context.Context, from listing) (p page[pullRequest], err error) {
	if err := g.begin(ctx); err != nil || g.empty || g.pullsOff {
		return p, err
	}
	number, _ := strconv.Atoi(from.cursor)
	ask := gitea.ListPullRequestsOptions{ListOptions: giteaPage(max(number, 1)), State: gitea.StateAll, Sort: "recentupdate"}
	listed, reply, err := g.client.ListRepoPullRequests(g.owner, g.repo, ask)
	if err := g.check(reply, err); err != nil {
		return p, err
	}

	if p.latest = clockOf(reply); reply.NextPage > ask.Page {
		p.next = strconv.Itoa(ask.Page + 1)
	}
	for _, item := range listed {
		if item == nil || item.Head == nil || item.Updated == nil {
			continue
		}
		if item.Updated.Before(from.since) {
			p.next = ""
			break
		}
		pull := pullRequest{
			number: item.Index, title: item.Title, body: item.Body, url: g.webURL("/pulls/", item.Index),
			branch:   item.Head.Name,                                   // which, unlike Ref, outlasts the branch
			fromFork: item.Head.RepoID != g.ID || item.Head.Name == "", // any reader can push to refs/for/main, which opens one with no branch
			draft:    item.Draft, closed: item.State == gitea.StateClosed, updatedAt: *item.Updated,
		}
		if item.HasMerged && item.Merged != nil {
			pull.mergedAt = *item.Merged
		}
		p.items = append(p.items, pull)
	}
	return p, nil
}

func (g *giteaClient) listBranches(ctx context.Context, _ string) (p page[branch], err error) {
	if err := g.begin(ctx); err != nil || g.empty {
		return p, err
	}
	refs, reply, err := g.client.GetRepoRefs(g.owner, g.repo, "heads")
	if err := g.check(reply, err); err != nil {
		return p, err
	}
	for _, ref := range refs {
		if ref != nil {
			p.items = append(p.items, newBranch(g.webURL("/src/branch/"), ref.Ref))
		}
	}
	return p, nil
}
