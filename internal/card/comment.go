package card

import (
	"context"
	"net/http"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

const commentTag = "Comments"

type Comment struct {
	ID         int64      `json:"id" example:"9"`
	CardID     int64      `json:"card_id" example:"7"`
	AuthorID   *int64     `json:"author_id" doc:"Null for an imported comment by someone with no account"`
	AuthorName string     `json:"author_name" example:"Release Manager"`
	Body       string     `json:"body"`
	CreatedAt  time.Time  `json:"created_at"`
	EditedAt   *time.Time `json:"edited_at"`
	Reactions  []Reaction `json:"reactions" doc:"In the order in which each was first given"`
}

type CommentText struct {
	Body string `json:"body" minLength:"1" maxLength:"65536" doc:"GitHub-flavoured Markdown. Each member named as @handle is told."`
}

type CommentPage struct {
	Comments   []Comment `json:"comments"`
	NextCursor *string   `json:"next_cursor"`
}

type commentKey struct {
	CreatedAt time.Time
	ID        int64
}

type cardPageInput struct {
	api.PathID
	api.Paging
}

type commentListInput struct {
	api.PathID

	Order  string `query:"order" enum:"oldest,latest" default:"oldest" doc:"Which come first"`
	Limit  int32  `query:"limit" default:"500" minimum:"1" maximum:"500"`
	Cursor string `query:"cursor" maxLength:"200" doc:"The next_cursor of the page before"`
}

type createCommentInput struct {
	api.PathID
	api.Idempotent

	Body CommentText
}

type editCommentInput struct {
	api.PathID

	Body CommentText
}

func (h handlers) registerComments(to *api.API) {
	api.Register(to, "GET /cards/{id}/comments", api.Doc{
		ID: "listComments", Tag: commentTag, Summary: "List a card's comments",
	}, h.listComments)
	api.Register(to, "POST /cards/{id}/comments", api.Doc{
		ID: "createComment", Tag: commentTag, Conditional: true, Summary: "Comment on a card", Status: http.StatusCreated,
	}, h.createComment)
	api.Register(to, "PATCH /comments/{id}", api.Doc{
		ID: "editComment", Tag: commentTag, Summary: "Edit a comment", Description: "For its author.",
	}, h.editComment)
	api.Register(to, "DELETE /comments/{id}", api.Doc{
		ID: "deleteComment", Tag: commentTag, Summary: "Delete a comment", Description: "For its author, and the board's owners.",
	}, h.deleteComment)
}

func (h handlers) listComments(ctx context.Context, in *commentListInput) (*api.Reply[CommentPage], error) {
	paging := api.Paging{PageSize: api.PageSize{Limit: in.Limit}, Cursor: in.Cursor}
	var last commentKey
	if in.Order == "latest" {
		last.CreatedAt = endOfTime
	}
	if err := paging.ReadCursor(&last); err != nil {
		return nil, err
	}
	ask := dbgen.CommentListOldestParams{CardID: in.ID, LastAt: last.CreatedAt, LastID: last.ID, PageSize: paging.FetchLimit()}
	return api.Answer(postgres.Read(ctx, h.db, func(ctx context.Context, q *dbgen.Queries) (CommentPage, error) {
		if err := api.RequireCard(ctx, q, in.ID); err != nil {
			return CommentPage{}, err
		}
		comments, err := readComments(ctx, q, in.Order, ask)
		if err != nil {
			return CommentPage{}, err
		}
		comments, next := api.CutPage(comments, paging.PageSize, func(c Comment) commentKey { return commentKey{c.CreatedAt, c.ID} })
		return CommentPage{Comments: comments, NextCursor: next}, addReactions(ctx, q, comments)
	}))
}

func readComments(ctx context.Context, q *dbgen.Queries, order string, ask dbgen.CommentListOldestParams) ([]Comment, error) {
	if order == "latest" {
		rows, err := q.CommentListLatest(ctx, dbgen.CommentListLatestParams(ask))
		return api.Map(rows, func(row dbgen.CommentListLatestRow) Comment { return newComment(dbgen.CommentGetRow(row)) }), err
	}
	rows, err := q.CommentListOldest(ctx, ask)
	return api.Map(rows, func(row dbgen.CommentListOldestRow) Comment { return newComment(dbgen.CommentGetRow(row)) }), err
}

func (h handlers) createComment(ctx context.Context, in *createCommentInput) (*api.Reply[Comment], error) {
	if err := api.CheckMarkdown(ctx, h.db, api.Touches(ctx, "cards", in.ID), &in.Body.Body); err != nil {
		return nil, err
	}
	create := func(ctx context.Context, q *dbgen.Queries) (Comment, error) {
		if err := requireMatch(in.ID)(ctx, q); err != nil {
			return Comment{}, err
		}
		id, err := q.CommentCreate(ctx, dbgen.CommentCreateParams{Actor: api.UserID(ctx), CardID: in.ID, Body: in.Body.Body})
		if err != nil {
			return Comment{}, err
		}
		return readComment(ctx, q, id)
	}
	return api.Answer(postgres.Write(ctx, h.db, api.Touches(ctx, "cards", in.ID), create))
}

func (h handlers) editComment(ctx context.Context, in *editCommentInput) (*api.Reply[Comment], error) {
	if err := api.CheckMarkdown(ctx, h.db, api.Touches(ctx, "comments", in.ID), &in.Body.Body); err != nil {
		return nil, err
	}
	edit := func(ctx context.Context, q *dbgen.Queries) error {
		return q.CommentEdit(ctx, dbgen.CommentEditParams{Actor: api.UserID(ctx), CommentID: in.ID, Body: in.Body.Body})
	}
	return api.Answer(postgres.Write(ctx, h.db, api.Touches(ctx, "comments", in.ID), postgres.Then(edit, in.ID, readComment)))
}

func (h handlers) deleteComment(ctx context.Context, in *api.PathID) (*api.Nothing, error) {
	return api.Done(postgres.Exec(ctx, h.db, api.Touches(ctx, "comments", in.ID), func(ctx context.Context, q *dbgen.Queries) error {
		return q.CommentDelete(ctx, dbgen.CommentDeleteParams{Actor: api.UserID(ctx), CommentID: in.ID})
	}))
}

func readComment(ctx context.Context, q *dbgen.Queries, id int64) (Comment, error) {
	row, err := q.CommentGet(ctx, id)
	if err != nil {
		return Comment{}, err
	}
	comments := []Comment{newComment(row)}
	err = addReactions(ctx, q, comments)
	return comments[0], err
}

func newComment(row dbgen.CommentGetRow) Comment {
	c := row.Comment
	return Comment{ID: c.ID, CardID: c.CardID, AuthorID: c.AuthorID, AuthorName: row.Author, Body: c.Body, CreatedAt: c.CreatedAt, EditedAt: c.EditedAt}
}
