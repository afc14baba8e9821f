package transfer

import (
	"context"
	"slices"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/transfer/draft"
)

const repositoryRowsInBatch = 1000

// A cardRow is something of one card or, with a place counted from 1, of one of its comments.
type cardRow[T any] struct {
	CardID int64 `json:"card_id"`
	Place  int   `json:"place,omitempty"`
	Item   T     `json:"item"`
}

func (l *loader) repositoryLinks(ctx context.Context) (err error) {
	var issues []cardRow[draft.Issue]
	var pulls []cardRow[draft.PullRequest]
	var comments []cardRow[draft.IssueComment]
	for i := range l.board.Cards {
		card, id := &l.board.Cards[i], l.cardIDs[i]
		issues, pulls = appendRows(issues, id, 0, card.Issues), appendRows(pulls, id, 0, card.PullRequests)
		for place, comment := range card.Comments {
			comments = appendRows(comments, id, place+1, comment.OnIssues)
		}
	}
	insertRows(ctx, &err, l.q.ImportIssueLinks, issues)
	insertRows(ctx, &err, l.q.ImportPullRequests, pulls)
	insertRows(ctx, &err, l.q.ImportCommentLinks, comments)
	return err
}

func appendRows[T any](rows []cardRow[T], cardID int64, place int, items []T) []cardRow[T] {
	for _, item := range items {
		rows = append(rows, cardRow[T]{cardID, place, item})
	}
	return rows
}

// insertRows does nothing once err is set.
func insertRows[T any](ctx context.Context, err *error, insert func(context.Context, []byte) error, rows []cardRow[T]) {
	for some := range slices.Chunk(rows, repositoryRowsInBatch) {
		if *err == nil {
			*err = insert(ctx, api.JSON(some))
		}
	}
}
