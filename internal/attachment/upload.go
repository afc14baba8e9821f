package attachment

import (
	"context"
	"errors"
	"io"
	"net/http"

	"github.com/dustin/go-humanize"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/filestore"
	"example.com/laneway/internal/imaging"
	"example.com/laneway/internal/postgres"
)

var (
	errEmpty         = api.Invalid("The file is empty.")
	errNoRoom        = api.NewProblem(http.StatusRequestEntityTooLarge, "quota_exceeded", "The board has no room for this file. Remove some first.")
	errImageTooLarge = api.NewProblem(http.StatusUnprocessableEntity, "image_too_large",
		"The image has too many pixels to unpack safely. Make it smaller, or send it in a zip file.")
)

func tooLarge(maxBytes int64) *api.Problem {
	return api.NewProblem(http.StatusRequestEntityTooLarge, "too_large", "The file is larger than "+humanize.IBytes(uint64(maxBytes))+".")
}

// Upload is the input that both kinds of upload share.
type Upload struct {
	api.PathID
	api.Idempotent
	api.Raw

	Name string `query:"name" required:"true" maxLength:"1000" example:"screenshot.png" doc:"Any folders in it are dropped"`
}

type cardUpload struct {
	Upload

	ForComment bool `query:"for_comment" doc:"Keep it as a draft, until a comment of the caller's links to it. This is all that a commenter may do."`
}

func (h handlers) registerUpload(to *api.API) {
	const description = "The body is the file, with any Content-Type. An upload that fails leaves nothing behind."
	api.Register(to, "POST /cards/{id}/attachments", api.Doc{
		ID: "attachToCard", Tag: tag, Summary: "Attach a file to a card", Description: description, Status: http.StatusCreated,
	}.TakingFile(), func(ctx context.Context, in *cardUpload) (*api.Reply[Attachment], error) {
		place := dbgen.AttachmentAddParams{CardID: &in.ID, ForComment: in.ForComment}
		return api.Answer(h.upload(ctx, &in.Upload, place, api.Touches(ctx, "cards", in.ID)))
	})
	api.Register(to, "POST /notes/{id}/attachments", api.Doc{
		ID: "attachToNote", Tag: tag, Summary: "Attach a file to a note", Description: description, Status: http.StatusCreated,
	}.TakingFile(), func(ctx context.Context, in *Upload) (*api.Reply[Attachment], error) {
		return api.Answer(h.upload(ctx, in, dbgen.AttachmentAddParams{NoteID: &in.ID}, api.Touches(ctx, "notes", in.ID)))
	})
}

// upload stores the bytes first, and locks the board only to add the row, which checks access and the quota again.
func (h handlers) upload(ctx context.Context, in *Upload, add dbgen.AttachmentAddParams, touches postgres.Touches) (Attachment, error) {
	add.Actor, add.Name = api.UserID(ctx), api.FileName(in.Name)
	body, err := h.admit(ctx, in, add)
	if err != nil {
		return Attachment{}, err
	}
	file, err := h.receive(ctx, body)
	if err != nil {
		return Attachment{}, err
	}
	defer h.release(ctx, file)

	info, err := imaging.Inspect(file)
	if errors.Is(err, imaging.ErrTooLarge) {
		return Attachment{}, errImageTooLarge
	} else if err != nil {
		return Attachment{}, err
	}
	// A repeat has the same bytes, in another file.
	ctx = api.WithKey(ctx, []any{add, file.SHA256})
	add.FileID, add.MediaType = file.ID, info.MediaType
	if info.Width > 0 {
		add.Width, add.Height = new(int32(info.Width)), new(int32(info.Height))
	}
	return postgres.Write(ctx, h.db, touches, func(ctx context.Context, q *dbgen.Queries) (Attachment, error) {
		id, err := q.AttachmentAdd(ctx, add)
		if err != nil {
			return Attachment{}, err
		}
		return read(ctx, q, id)
	})
}

// admit refuses whatever it can without reading the body, and returns a body that fails once it passes a limit.
func (h handlers) admit(ctx context.Context, in *Upload, add dbgen.AttachmentAddParams) (io.Reader, error) {
	declared := in.Request().ContentLength
	if declared > h.maxUpload {
		return nil, tooLarge(h.maxUpload)
	}
	room, err := h.db.AttachmentCheckUpload(ctx, dbgen.AttachmentCheckUploadParams{
		Actor: add.Actor, CardID: add.CardID, NoteID: add.NoteID, ForComment: add.ForComment,
		IdempotencyKey: in.IdempotencyKey, MaxUpload: h.maxUpload, Size: max(1, declared),
	})
	if err != nil {
		return nil, err
	}
	if room < h.maxUpload {
		return in.Upload(room, errNoRoom, longestTransfer)
	}
	return in.Upload(h.maxUpload, tooLarge(h.maxUpload), longestTransfer)
}

// receive stores a body, and opens it. The caller must release it.
func (h handlers) receive(ctx context.Context, body io.Reader) (*filestore.Reader, error) {
	stored, err := h.files.Put(ctx, body, h.maxUpload)
	if err != nil {
		return nil, err
	}
	file, err := h.files.Open(ctx, stored.ID)
	if err == nil && stored.Size == 0 {
		err = errEmpty
	}
	if err != nil {
		h.files.Discard(ctx, stored.ID)
		return nil, err
	}
	return file, nil
}

// release closes a received file, and deletes it unless a row has come to refer to it.
func (h handlers) release(ctx context.Context, file *filestore.Reader) {
	_ = file.Close()
	h.files.Discard(ctx, file.ID)
}
