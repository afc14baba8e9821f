package card

import (
	"cmp"
	"context"
	"net/http"
	"time"

	"github.com/jackc/pgx/v5"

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
	ask := dbgen.CommentListParams{CardID: in.ID, LatestFirst: in.Order == "latest", LastAt: last.CreatedAt, LastID: last.ID, PageSize: paging.FetchLimit()}
	return api.Answer(postgres.Read(ctx, h.db, func(ctx context.Context, q *dbgen.Queries) (CommentPage, error) {
		if err := api.RequireCard(ctx, q, in.ID); err != nil {
			return CommentPage{}, err
		}
		rows, err := q.CommentList(ctx, ask)
		if err != nil {
			return CommentPage{}, err
		}
		comments := api.Map(rows, func(row dbgen.CommentListRow) Comment { return commentOf(dbgen.CommentGetEachRow(row)) })
		comments, next := api.CutPage(comments, paging.PageSize, func(c Comment) commentKey { return commentKey{c.CreatedAt, c.ID} })
		return CommentPage{Comments: comments, NextCursor: next}, addReactions(ctx, q, comments)
	}))
}

func (h handlers) createComment(ctx context.Context, in *createCommentInput) (*api.Reply[Comment], error) {
	touches := api.Touches(ctx, "cards", in.ID)
	if err := api.CheckMarkdown(ctx, h.db, touches, &in.Body.Body); err != nil {
		return nil, err
	}
	added := &newComment{CommentCreateParams: dbgen.CommentCreateParams{Actor: touches.Actor, CardID: in.ID, Body: in.Body.Body}}
	var step postgres.Step = postgres.Command(func(ctx context.Context, q *dbgen.Queries) (err error) {
		added.id, err = q.CommentCreate(ctx, added.CommentCreateParams)
		return err
	})
	if isPlain(added.Body) {
		touches.Brief, step = true, commentJoiner.Or(step, added)
	}
	var comment Comment
	err := postgres.Run(ctx, h.db, touches, append(ifMatching(ctx, in.ID, step), commentLoader.Load(&added.id, &comment), postgres.Reply(&comment))...)
	return api.Answer(comment, err)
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

var commentLoader = &postgres.Loader[int64, Comment]{Read: readComments}

func readComments(ctx context.Context, q *dbgen.Queries, ids []int64) (map[int64]Comment, error) {
	rows, err := q.CommentGetEach(ctx, ids)
	if err != nil {
		return nil, err
	}
	comments := api.Map(rows, commentOf)
	err = addReactions(ctx, q, comments)
	return api.ByKey(comments, func(c Comment) int64 { return c.ID }), err
}

func readComment(ctx context.Context, q *dbgen.Queries, id int64) (Comment, error) {
	comments, err := readComments(ctx, q, []int64{id})
	if len(comments) == 0 {
		err = cmp.Or(err, pgx.ErrNoRows)
	}
	return comments[id], err
}

func commentOf(row dbgen.CommentGetEachRow) Comment {
	c := row.Comment
	return Comment{ID: c.ID, CardID: c.CardID, AuthorID: c.AuthorID, AuthorName: row.Author, Body: c.Body, CreatedAt: c.CreatedAt, EditedAt: c.EditedAt}
}
