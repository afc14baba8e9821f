// Package attachment is the files on cards, comments and notes, cards' covers, and people's pictures.
package attachment

import (
	"context"
	"net/http"
	"time"

	"golang.org/x/sync/singleflight"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/filestore"
	"example.com/laneway/internal/imaging"
	"example.com/laneway/internal/postgres"
)

const (
	tag = "Files"
	// longestTransfer lets 100 MiB through at a quarter of a megabit a second.
	longestTransfer = time.Hour
)

type Attachment struct {
	ID            int64     `json:"id" example:"11" doc:"Markdown links to it as attachment:ID"`
	BoardID       int64     `json:"board_id" example:"1"`
	CardID        *int64    `json:"card_id" example:"7"`
	NoteID        *int64    `json:"note_id"`
	CommentID     *int64    `json:"comment_id"`
	Name          string    `json:"name" example:"screenshot.png"`
	Size          int64     `json:"size" example:"48213" doc:"In bytes"`
	MediaType     string    `json:"media_type" example:"image/png" doc:"As its bytes show, whatever the sender declared"`
	Width         *int32    `json:"width" example:"1280" doc:"Of the upright image. Null for a file that is not shown inline."`
	Height        *int32    `json:"height" example:"720"`
	IsCover       bool      `json:"is_cover"`
	Draft         bool      `json:"draft" doc:"It waits for a comment to link to it, and only its sender sees it"`
	CreatedBy     *int64    `json:"created_by" example:"1" doc:"Null for an imported file by someone with no account"`
	CreatedByName string    `json:"created_by_name" example:"Release Manager"`
	CreatedAt     time.Time `json:"created_at"`
}

type AttachmentList struct {
	Attachments []Attachment `json:"attachments"`
}

type handlers struct {
	db         *postgres.DB
	files      *filestore.Store
	maxUpload  int64
	resizer    *imaging.Resizer
	thumbnails *singleflight.Group
	problemFor func(ctx context.Context, operation string, err error) *api.Problem
}

// Register returns what finds an image's thumbnail, for public links.
func Register(to *api.API, db *postgres.DB, files *filestore.Store, maxUpload int64, outbound *http.Client) func(context.Context, dbgen.ReadableAttachment) (dbgen.Thumbnail, error) {
	h := handlers{
		db: db, files: files, maxUpload: maxUpload,
		resizer: imaging.NewResizer(), thumbnails: new(singleflight.Group), problemFor: to.ProblemFor,
	}
	api.Register(to, "GET /cards/{id}/attachments", api.Doc{
		ID: "listCardAttachments", Tag: tag, Summary: "List a card's files, oldest first",
		Description: "Includes those of its comments, and the caller's drafts.",
	}, h.listOfCard)
	api.Register(to, "GET /notes/{id}/attachments", api.Doc{
		ID: "listNoteAttachments", Tag: tag, Summary: "List a note's files, oldest first",
	}, h.listOfNote)
	api.Register(to, "GET /attachments/{id}", api.Doc{
		ID: "getAttachment", Tag: tag, Summary: "Describe a file",
	}, func(ctx context.Context, in *api.PathID) (*api.Reply[Attachment], error) {
		return api.Answer(read(ctx, h.db.Queries, in.ID))
	})
	h.registerUpload(to)
	h.registerTrello(to, outbound)
	h.registerEdits(to)
	h.registerDownloads(to)
	h.registerStorage(to)
	h.registerPictures(to)
	return h.thumbnailOf
}

func (h handlers) listOfCard(ctx context.Context, in *api.PathID) (*api.Reply[AttachmentList], error) {
	if err := api.RequireCard(ctx, h.db.Queries, in.ID); err != nil {
		return nil, err
	}
	rows, err := h.db.AttachmentListOfCard(ctx, dbgen.AttachmentListOfCardParams{CardID: in.ID, UserID: api.UserID(ctx)})
	return api.Answer(AttachmentList{api.Map(rows, newAttachment)}, err)
}

func (h handlers) listOfNote(ctx context.Context, in *api.PathID) (*api.Reply[AttachmentList], error) {
	note := dbgen.AttachmentListOfNoteParams{NoteID: in.ID, UserID: api.UserID(ctx)}
	visible, err := h.db.AttachmentNoteIsVisible(ctx, dbgen.AttachmentNoteIsVisibleParams(note))
	if err != nil {
		return nil, err
	}
	if !visible {
		return nil, api.NotFound("note")
	}
	rows, err := h.db.AttachmentListOfNote(ctx, note)
	return api.Answer(AttachmentList{api.Map(rows, newAttachment)}, err)
}

// find answers 404 unless the caller may read the attachment.
func find(ctx context.Context, q *dbgen.Queries, id int64) (dbgen.ReadableAttachment, error) {
	row, err := q.AttachmentGet(ctx, dbgen.AttachmentGetParams{ID: id, UserID: api.UserID(ctx)})
	return row, api.OrNotFound(err, "attachment")
}

func read(ctx context.Context, q *dbgen.Queries, id int64) (Attachment, error) {
	row, err := find(ctx, q, id)
	return newAttachment(row), err
}

func newAttachment(row dbgen.ReadableAttachment) Attachment {
	return Attachment{
		ID: row.ID, BoardID: row.BoardID, CardID: row.CardID, NoteID: row.NoteID, CommentID: row.CommentID,
		Name: row.Name, Size: row.Size, MediaType: row.MediaType, Width: row.Width, Height: row.Height,
		IsCover: row.IsCover, Draft: row.Draft, CreatedBy: row.CreatedBy, CreatedByName: row.CreatedByName, CreatedAt: row.CreatedAt,
	}
}
