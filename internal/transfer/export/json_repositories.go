package export

import (
	"context"
	"encoding/json"

	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/transfer/draft"
	"example.com/laneway/internal/transfer/native"
)

func (w *jsonWriter) addIssues(ctx context.Context, ids []int64, byID map[int64]*native.Card) error {
	links, err := w.q.ExportIssueLinks(ctx, dbgen.ExportIssueLinksParams{IDs: ids, BoardID: w.id})
	for _, l := range links {
		card := byID[l.CardID]
		issue := draft.Issue{Repository: draft.Repository{Host: l.Host, RepositoryID: l.RepositoryID}, Number: l.Number, URL: l.IssueURL}
		if err := json.Unmarshal(l.Bases, &issue.Agreed); err != nil {
			return err
		}
		for _, agreed := range []*draft.AgreedValues{&issue.Agreed.Card, &issue.Agreed.Issue} {
			if agreed.Body != nil && *agreed.Body == card.Description {
				agreed.Body = nil
			}
		}
		card.Issues = append(card.Issues, issue)
	}
	return err
}

func (w *jsonWriter) addPullRequests(ctx context.Context, ids []int64, byID map[int64]*native.Card) error {
	pulls, err := w.q.ExportPullRequests(ctx, ids)
	for _, p := range pulls {
		byID[p.CardID].PullRequests = append(byID[p.CardID].PullRequests, draft.PullRequest{
			Repository: draft.Repository{Host: p.Host, RepositoryID: p.RepositoryID}, Name: p.Repository,
			Number: p.Number, Title: p.Title, URL: p.URL, Branch: p.Branch, State: p.State, FromFork: p.FromFork, UpdatedAt: p.UpdatedAt,
		})
	}
	return err
}

func (w *jsonWriter) issueComments(ctx context.Context, commentIDs []int64) (map[int64][]draft.IssueComment, error) {
	links, err := w.q.ExportCommentLinks(ctx, commentIDs)
	found := map[int64][]draft.IssueComment{}
	for _, l := range links {
		found[l.CommentID] = append(found[l.CommentID], draft.IssueComment{
			Repository: draft.Repository{Host: l.Host, RepositoryID: l.RepositoryID}, ID: l.RemoteID, Outgoing: l.Outgoing,
		})
	}
	return found, err
}
