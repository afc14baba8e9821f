package tracker

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

// Tracker is a board's connection as its owners see it, which is without the token.
type Tracker struct {
	Repository     string         `json:"repository" example:"acme/website"`
	OpenColumnID   int64          `json:"open_column_id" example:"1"`
	ClosedColumnID int64          `json:"closed_column_id" example:"3"`
	CreateIssues   bool           `json:"create_issues" example:"false"`
	WebhookURL     string         `json:"webhook_url" example:"https://laneway.example.com/api/v1/boards/1/tracker/events" doc:"For the repository's webhook, which is optional"`
	WebhookSecret  string         `json:"webhook_secret" example:"5f0c1e7a9b2d4c68"`
	Syncing        bool           `json:"syncing" example:"false" doc:"A sync is running, or about to"`
	SyncedAt       *time.Time     `json:"synced_at" example:"2027-03-12T09:30:00Z" doc:"When a sync that read GitHub last went through"`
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
		ID: "getTracker", Tag: tag, Summary: "Get a board's connection to GitHub, and how syncing is going",
		Description: "For owners.", Errors: []int{http.StatusForbidden},
	}, t.get)
	api.Register(to, "GET /cards/{id}/issue", api.Doc{ID: "getCardIssue", Tag: tag, Summary: "Get a card's GitHub issue"}, t.getIssue)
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
	problems, err := q.TrackerListProblems(ctx, dbgen.TrackerListProblemsParams{BoardID: boardID, RepositoryID: row.RepositoryID})
	if err != nil {
		return Tracker{}, err
	}
	waiting, err := q.WaitingIssueList(ctx, boardID)
	return Tracker{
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
		if err != nil || row.IssueNumber == nil {
			return CardIssue{Problem: row.Problem}, ignoreMissing(err)
		}
		found := Issue{Repository: row.Repository, Number: *row.IssueNumber, URL: row.IssueURL, State: "open"}
		if row.Closed {
			found.State = "closed"
		}
		return CardIssue{Issue: &found, Problem: row.Problem}, nil
	}))
}
