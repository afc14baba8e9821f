package publiclink

import (
	"context"
	"io"

	"github.com/danielgtaylor/huma/v2"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
)

// An image is read whole, so that those who ask at once can share it.
const (
	mostBytesInFull = 1 << 20
	mostBytes       = 4 << 20 // an image that cannot be resized stands for its own thumbnail
)

// A Thumbnailer needs only the attachment's ID, FileID and MediaType.
type Thumbnailer func(context.Context, dbgen.ReadableAttachment) (dbgen.Thumbnail, error)

type images struct {
	*Links

	thumbnailOf Thumbnailer
}

type imageInput struct {
	api.PathID

	Thumbnail bool `query:"thumbnail" doc:"A JPEG, and any image over 1 MiB, comes as its thumbnail anyway"`
}

type imageReply struct {
	ContentType string `header:"Content-Type"`
	Body        []byte
}

func (h images) register(to *api.API) {
	api.Register(to, "GET /public/images/{id}", api.Doc{
		ID: "getPublicImage", Tag: tag, Summary: "Get an image by a public link", ForVisitors: true,
		Description: "Only a card's cover, or one of its files that its description shows as `![…](attachment:ID)`.",
		Responses: map[string]*huma.Response{
			"200": {Description: "The image", Content: map[string]*huma.MediaType{"image/*": api.AnyBytes()}},
		},
	}, func(ctx context.Context, in *imageInput) (*imageReply, error) {
		return share(ctx, h.Links, api.LinkOf(ctx), *in, func(ctx context.Context) (*imageReply, error) {
			reply, err := h.read(ctx, in)
			return reply, api.OrNotFound(err, "image")
		})
	})
}

func (h images) read(ctx context.Context, in *imageInput) (*imageReply, error) {
	image, err := readByLink(ctx, h.Links, api.LinkOf(ctx), func(ctx context.Context, q *dbgen.Queries, board dbgen.PublicBoardGetRow) (dbgen.PublicImage, error) {
		return q.PublicImageGet(ctx, dbgen.PublicImageGetParams{ID: in.ID, BoardID: board.ID})
	})
	if err != nil {
		return nil, err
	}
	// A photo can say where it was taken, and by whom. Its thumbnail does not.
	isPhoto := image.MediaType == "image/jpeg"
	if in.Thumbnail || image.Size > mostBytesInFull || isPhoto {
		thumbnail, err := h.thumbnailOf(ctx, dbgen.ReadableAttachment{ID: image.ID, FileID: image.FileID, MediaType: image.MediaType})
		if err != nil {
			return nil, err
		}
		if isPhoto && thumbnail.FileID == image.FileID {
			return nil, api.NotFound("image")
		}
		image.FileID, image.MediaType = thumbnail.FileID, thumbnail.MediaType
	}

	file, err := h.Files.Open(ctx, image.FileID)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if file.Size > mostBytes {
		return nil, api.NotFound("image")
	}
	body, err := io.ReadAll(file)
	return &imageReply{ContentType: image.MediaType, Body: body}, err
}
