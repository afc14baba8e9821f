package attachment

import (
	"bytes"
	"context"
	"errors"
	"strconv"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/jackc/pgx/v5"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/imaging"
)

const (
	thumbnailWidth, thumbnailHeight = 640, 1280
	thumbnailTimeout                = 50 * time.Second // within a proxy's usual minute
	mostBytesAsOwnThumbnail         = 1 << 20
)

func (h handlers) thumbnail(ctx context.Context, in *fileInput) (*huma.StreamResponse, error) {
	attachment, err := find(ctx, h.db.Queries, in.ID)
	if err != nil {
		return nil, err
	}
	if attachment.Width == nil {
		return nil, api.NotFound("image")
	}
	thumbnail, err := h.thumbnailOf(ctx, attachment)
	if err != nil {
		return nil, api.OrNotFound(err, "attachment")
	}
	if thumbnail.FileID == attachment.FileID && attachment.Size > mostBytesAsOwnThumbnail {
		return nil, api.NotFound("thumbnail")
	}
	return h.serveStored(ctx, &in.Raw, thumbnail.FileID, thumbnail.MediaType, "inline")
}

// thumbnailOf makes one if there is none yet. It checks no access.
func (h handlers) thumbnailOf(ctx context.Context, attachment dbgen.ReadableAttachment) (dbgen.Thumbnail, error) {
	thumbnail, err := h.db.ThumbnailGet(ctx, attachment.ID)
	if errors.Is(err, pgx.ErrNoRows) {
		// Everyone who has the board open asks at once, and the first of them may leave.
		_, err, _ = h.thumbnails.Do(strconv.FormatInt(attachment.ID, 10), func() (any, error) {
			ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), thumbnailTimeout)
			defer cancel()
			return nil, h.makeThumbnail(ctx, attachment)
		})
		if err == nil {
			thumbnail, err = h.db.ThumbnailGet(ctx, attachment.ID)
		}
	}
	return thumbnail, err
}

func (h handlers) makeThumbnail(ctx context.Context, attachment dbgen.ReadableAttachment) error {
	original, err := h.files.Open(ctx, attachment.FileID)
	if err != nil {
		return err
	}
	defer original.Close()

	small, err := h.resizer.Fit(ctx, original, thumbnailWidth, thumbnailHeight)
	if errors.Is(err, imaging.ErrUnreadable) || errors.Is(err, imaging.ErrTooLarge) {
		// Browsers draw more than we can, such as an animated WebP or half a JPEG, so a small image stands for itself.
		// The row also keeps a large one from being tried again.
		return h.db.ThumbnailAdd(ctx, dbgen.ThumbnailAddParams{AttachmentID: attachment.ID, FileID: original.ID, MediaType: attachment.MediaType})
	} else if err != nil {
		return err
	}
	stored, err := h.files.Put(ctx, bytes.NewReader(small.Bytes), int64(len(small.Bytes)))
	if err != nil {
		return err
	}
	defer h.files.Discard(ctx, stored.ID)
	return h.db.ThumbnailAdd(ctx, dbgen.ThumbnailAddParams{AttachmentID: attachment.ID, FileID: stored.ID, MediaType: small.MediaType})
}
