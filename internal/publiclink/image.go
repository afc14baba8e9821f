package publiclink

import (
	"context"
	"io"

	"github.com/danielgtaylor/huma/v2"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
)

// A Thumbnailer needs only the attachment's ID, FileID and MediaType.
type Thumbnailer func(context.Context, dbgen.ReadableAttachment) (dbgen.Thumbnail, error)

type images struct {
	*Links

	thumbnailOf Thumbnailer
}

// imageKey keeps a shared read of an image apart from that of a card with the same id.
type imageKey int64

type imageReply struct {
	ContentType string `header:"Content-Type"`
	Body        []byte
}

func (h images) register(to *api.API) {
	api.Register(to, "GET /public/images/{id}", api.Doc{
		ID: "getPublicImage", Tag: tag, Summary: "Get an image by a public link", ForVisitors: true,
		Description: "Only a card's cover, or one of its files that its description shows as `![…](attachment:ID)`. It comes as its thumbnail.",
		Responses: map[string]*huma.Response{
			"200": {Description: "The image", Content: map[string]*huma.MediaType{"image/*": api.AnyBytes()}},
		},
	}, func(ctx context.Context, in *api.PathID) (*imageReply, error) {
		return share(ctx, h.Links, api.LinkOf(ctx), imageKey(in.ID), func(ctx context.Context) (*imageReply, error) {
			reply, err := h.read(ctx, in)
			return reply, api.OrNotFound(err, "image")
		})
	})
}

func (h images) read(ctx context.Context, in *api.PathID) (*imageReply, error) {
	image, err := readByLink(ctx, h.Links, api.LinkOf(ctx), func(ctx context.Context, q *dbgen.Queries, board dbgen.PublicBoardGetRow) (dbgen.PublicImage, error) {
		return q.PublicImageGet(ctx, dbgen.PublicImageGetParams{ID: in.ID, BoardID: board.ID})
	})
	if err != nil {
		return nil, err
	}
	// An image can say where it was taken, and by whom. Its thumbnail does not, unless that is the file itself.
	thumbnail, err := h.thumbnailOf(ctx, dbgen.ReadableAttachment{ID: image.ID, FileID: image.FileID, MediaType: image.MediaType})
	if err != nil {
		return nil, err
	}
	if thumbnail.FileID == image.FileID {
		return nil, api.NotFound("image")
	}

	file, err := h.Files.Open(ctx, thumbnail.FileID)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	body, err := io.ReadAll(file) // whole, so that those who ask at once can share it
	return &imageReply{ContentType: thumbnail.MediaType, Body: body}, err
}
