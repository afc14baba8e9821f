package export

import (
	"context"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/transfer/native"
)

func (w *jsonWriter) writeComments(ctx context.Context) error {
	list, err := w.q.ExportListComments(ctx, w.id)
	if err != nil {
		return err
	}
	if err := eachRow(ctx, list, w.fetchComments, func(c native.Comment) error { return w.add(c) }); err != nil {
		return err
	}
	return w.writeTakenComments(ctx)
}

func (w *jsonWriter) fetchComments(ctx context.Context, ids []int64) ([]native.Comment, error) {
	given, err := w.q.ReactionList(ctx, ids)
	if err != nil {
		return nil, err
	}
	reactions := map[int64][]native.Reaction{}
	for _, r := range given {
		reactions[r.CommentID] = append(reactions[r.CommentID], native.Reaction{Emoji: api.Emoji(r.Emoji), By: w.person(r.UserID, r.Name)})
	}

	onIssues, err := w.issueComments(ctx, ids)
	if err != nil {
		return nil, err
	}

	rows, err := w.q.ExportComments(ctx, ids)
	comments := make([]native.Comment, len(rows))
	for i, c := range rows {
		comments[i] = native.Comment{
			Card: w.numbers[c.CardID], Body: w.withPlaces(c.Body), By: w.person(c.AuthorID, c.AuthorName),
			CreatedAt: c.CreatedAt, EditedAt: c.EditedAt, Reactions: reactions[c.ID], OnIssues: onIssues[c.ID],
		}
	}
	return comments, err
}
