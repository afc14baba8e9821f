package tracker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

// Tracker is a board's connection as its owners see it, which is without the token.
type Tracker struct {
	Provider       string         `json:"provider" enum:"github,gitea,forgejo" example:"github"`
	ServerURL      string         `json:"server_url,omitempty" doc:"Absent for GitHub"`
	Repository     string         `json:"repository" example:"acme/website"`
	SyncIssues     bool           `json:"sync_issues" example:"true"`
	OpenColumnID   *int64         `json:"open_column_id" example:"1" doc:"Null only if issues do not sync"`
	ClosedColumnID *int64         `json:"closed_column_id" example:"3" doc:"Null only if issues do not sync"`
	CreateIssues   bool           `json:"create_issues" example:"false"`
	SyncComments   bool           `json:"sync_comments" example:"false"`
	PullRequests   bool           `json:"pull_requests" example:"true"`
	ReviewColumnID *int64         `json:"review_column_id" example:"2"`
	MergedColumnID *int64         `json:"merged_column_id" example:"3"`
	WebhookURL     string         `json:"webhook_url" example:"https://laneway.example.com/api/v1/boards/1/tracker/events" doc:"For the repository's webhook, which is optional"`
	WebhookSecret  string         `json:"webhook_secret" example:"5f0c1e7a9b2d4c68"`
	Syncing        bool           `json:"syncing" example:"false" doc:"A sync is running, or about to"`
	SyncedAt       *time.Time     `json:"synced_at" example:"2027-03-12T09:30:00Z" doc:"When a sync that read the repository last went through"`
	NextSyncAt     time.Time      `json:"next_sync_at" example:"2027-03-12T09:31:00Z" doc:"At the latest"`
	Problem        string         `json:"problem" example:"GitHub does not accept the token. It may have expired or been revoked." doc:"Why the last sync stopped, for people. Empty if it did not."`
	LinkedCards    int64          `json:"linked_cards" example:"120" doc:"How many cards have an issue"`
	CardProblems   []CardProblem  `json:"card_problems" doc:"The first 20 cards that are not in step"`
	IssueProblems  []IssueProblem `json:"issue_problems" doc:"The first 20 issues that the board has refused. They wait, and are tried again."`
}

type IssueProblem struct {
	Number  int64  `json:"number" example:"1347"`
	Title   string `json:"title" example:"The footer overlaps the form"`
	Problem string `json:"problem" example:"“To do” is full: its limit is 5."`
}

type CardProblem struct {
	CardID  int64  `json:"card_id" example:"7"`
	Number  int64  `json:"number" example:"12"`
	Title   string `json:"title" example:"Renew the certificate"`
	Problem string `json:"problem" example:"The description is longer than GitHub allows, so it was not sent."`
}

type BoardTracker struct {
	Tracker *Tracker `json:"tracker,omitempty" doc:"Absent if the board is not connected"`
}

type Issue struct {
	Provider   string `json:"provider" enum:"github,gitea,forgejo" example:"github"`
	Host       string `json:"host" example:"github.com"`
	Repository string `json:"repository" example:"acme/website"`
	Number     int64  `json:"number" example:"1347"`
	URL        string `json:"url" example:"https://github.com/acme/website/issues/1347"`
	State      string `json:"state" enum:"open,closed" example:"open" doc:"When it was last read"`
}

type CardIssue struct {
	Issue   *Issue `json:"issue,omitempty" doc:"Absent if the card has none"`
	Problem string `json:"problem" example:"The issue was deleted, or issues were turned off. The card stays." doc:"Why the two are not in step, for people. Usually empty."`
}

func (t *Trackers) registerStatus(to *api.API) {
	api.Register(to, "GET /boards/{id}/tracker", api.Doc{
		ID: "getTracker", Tag: tag, Summary: "Get a board's connection to its repository, and how syncing is going",
		Description: "For owners.", Errors: []int{http.StatusForbidden},
	}, t.get)
	api.Register(to, "GET /cards/{id}/issue", api.Doc{ID: "getCardIssue", Tag: tag, Summary: "Get a card's issue"}, t.getIssue)
}

func (t *Trackers) get(ctx context.Context, in *api.PathID) (*api.Reply[BoardTracker], error) {
	return api.Answer(postgres.Read(ctx, t.db, func(ctx context.Context, q *dbgen.Queries) (BoardTracker, error) {
		if err := q.TrackerAuthorize(ctx, dbgen.TrackerAuthorizeParams{Actor: api.UserID(ctx), BoardID: in.ID, EvenIfArchived: true}); err != nil {
			return BoardTracker{}, err
		}
		tracker, err := t.read(ctx, q, in.ID)
		if errors.Is(err, pgx.ErrNoRows) {
			return BoardTracker{}, nil
		}
		return BoardTracker{Tracker: &tracker}, err
	}))
}

func (t *Trackers) read(ctx context.Context, q *dbgen.Queries, boardID int64) (Tracker, error) {
	row, err := q.TrackerGet(ctx, boardID)
	if err != nil {
		return Tracker{}, err
	}
	problems, err := q.TrackerListProblems(ctx, boardID)
	if err != nil {
		return Tracker{}, err
	}
	waiting, err := q.WaitingIssueList(ctx, boardID)
	return Tracker{
		Provider: row.Provider, ServerURL: row.ServerURL, SyncIssues: row.SyncIssues, SyncComments: row.SyncComments,
		PullRequests: row.PullRequests, ReviewColumnID: row.ReviewColumnID, MergedColumnID: row.MergedColumnID,
		Repository: row.Repository, OpenColumnID: row.OpenColumnID, ClosedColumnID: row.ClosedColumnID, CreateIssues: row.Publishes,
		WebhookURL: fmt.Sprintf("%s%s/boards/%d/tracker/events", &t.options.PublicURL, api.Prefix, boardID), WebhookSecret: row.WebhookSecret,
		Syncing: row.Syncing, SyncedAt: row.SyncedAt, NextSyncAt: row.PollAt, Problem: row.Problem, LinkedCards: row.Linked,
		CardProblems: api.Map(problems, func(p dbgen.TrackerListProblemsRow) CardProblem {
			return CardProblem{CardID: p.ID, Number: p.Number, Title: p.Title, Problem: p.Problem}
		}),
		IssueProblems: api.Map(waiting, func(w dbgen.WaitingIssueListRow) IssueProblem { return IssueProblem(w) }),
	}, err
}

func (t *Trackers) getIssue(ctx context.Context, in *api.PathID) (*api.Reply[CardIssue], error) {
	return api.Answer(postgres.Read(ctx, t.db, func(ctx context.Context, q *dbgen.Queries) (CardIssue, error) {
		if err := api.RequireCard(ctx, q, in.ID); err != nil {
			return CardIssue{}, err
		}
		row, err := q.IssueLinkShow(ctx, in.ID)
		problem := cmp.Or(stopped(row.SyncProblem), row.Problem)
		if err != nil || row.IssueNumber == nil {
			return CardIssue{Problem: problem}, ignoreMissing(err)
		}
		found := Issue{Provider: row.Provider, Repository: row.Repository, Number: *row.IssueNumber, URL: row.IssueURL, State: "open"}
		if address, err := url.Parse(row.IssueURL); err == nil {
			found.Host = address.Host
		}
		if row.Closed {
			found.State = "closed"
		}
		return CardIssue{Issue: &found, Problem: problem}, nil
	}))
}

// stopped is what a card says of its board's problem, if there is one.
func stopped(problem string) string {
	if problem == "" {
		return ""
	}
	return "Syncing has stopped. " + problem
}
