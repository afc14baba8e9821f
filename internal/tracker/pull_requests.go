package tracker

import (
	"context"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

type PullRequest struct {
	Repository string    `json:"repository" example:"acme/website"`
	Number     int64     `json:"number" example:"1348"`
	Title      string    `json:"title" example:"Renew the certificate"`
	URL        string    `json:"url" example:"https://github.com/acme/website/pull/1348"`
	Branch     string    `json:"branch" example:"web-12-renew-the-certificate"`
	State      string    `json:"state" enum:"open,draft,merged,closed" example:"open" doc:"When it was last read"`
	FromFork   bool      `json:"from_fork" example:"false" doc:"Anyone could have opened it, so it moves no card until it is merged"`
	UpdatedAt  time.Time `json:"updated_at"`
	Problem    string    `json:"problem" example:"The card was not moved. “Review” is full: its limit is 3." doc:"For people. Usually empty."`
}

type Branch struct {
	Name string `json:"name" example:"web-12-renew-the-certificate"`
	URL  string `json:"url" example:"https://github.com/acme/website/tree/web-12-renew-the-certificate"`
}

type CardPullRequests struct {
	BranchName   string        `json:"branch_name" example:"web-12-renew-the-certificate" doc:"For a new branch that names the card"`
	Branches     []Branch      `json:"branches" doc:"The first 50 by name"`
	PullRequests []PullRequest `json:"pull_requests" doc:"The latest 50"`
	Problem      string        `json:"problem" doc:"Why these may be out of date, for people. Usually empty."`
}

func (t *Trackers) registerPullRequests(to *api.API) {
	api.Register(to, "GET /cards/{id}/pull-requests", api.Doc{
		ID: "listCardPullRequests", Tag: tag, Summary: "List the pull requests and branches that name a card",
	}, t.listPullRequests)
}

func (t *Trackers) listPullRequests(ctx context.Context, in *api.PathID) (*api.Reply[CardPullRequests], error) {
	return api.Answer(postgres.Read(ctx, t.db, func(ctx context.Context, q *dbgen.Queries) (found CardPullRequests, err error) {
		if err := api.RequireCard(ctx, q, in.ID); err != nil {
			return found, err
		}
		card, err := q.PullRequestCardGet(ctx, in.ID)
		if err != nil {
			return found, err
		}
		pulls, err := q.PullRequestList(ctx, in.ID)
		if err != nil {
			return found, err
		}
		branches, err := q.BranchList(ctx, in.ID)
		return CardPullRequests{
			BranchName: branchName(card.Key, card.Title), Problem: stopped(card.SyncProblem),
			Branches:     api.Map(branches, func(row dbgen.BranchListRow) Branch { return Branch(row) }),
			PullRequests: api.Map(pulls, func(row dbgen.PullRequestListRow) PullRequest { return PullRequest(row) }),
		}, err
	}))
}
