package attachment

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/imaging"
	"example.com/laneway/internal/postgres"
)

const pictureSide = 256

var (
	errNotAPicture     = api.Invalid(fmt.Sprintf("A picture must be a PNG, JPEG, GIF or WebP image of at most %d megapixels.", imaging.MaxPixels/1_000_000))
	errPictureTooLarge = api.Invalid("The picture has too many pixels. Make it smaller.")
)

type Picture struct {
	PictureID int64 `json:"picture_id" example:"5"`
}

type pictureInput struct{ api.Raw }

func (h handlers) registerPictures(to *api.API) {
	api.Register(to, "PUT /me/picture", api.Doc{
		ID: "setMyPicture", Tag: tag, Summary: "Change the caller's picture",
		Description: "The body is a PNG, JPEG, GIF or WebP image. Only a small square from its middle is kept. Not with an API token.",
	}.TakingFile(), h.setPicture)
	api.Register(to, "DELETE /me/picture", api.Doc{
		ID: "removeMyPicture", Tag: tag, Summary: "Remove the caller's picture", Description: "Not with an API token.",
	}, h.removePicture)
	api.Register(to, "GET /pictures/{id}", servingFile(api.Doc{
		ID: "getPicture", Summary: "Get a person's picture", Description: "The id is the person's picture_id.",
	}), h.picture)
}

func (h handlers) setPicture(ctx context.Context, in *pictureInput) (*api.Reply[Picture], error) {
	credentialID := api.CallerOf(ctx).CredentialID
	if err := h.db.UserAuthorizeSession(ctx, credentialID); err != nil {
		return nil, err
	}
	body, err := in.Upload(h.maxUpload, tooLarge(h.maxUpload), longestTransfer)
	if err != nil {
		return nil, err
	}
	file, err := h.receive(ctx, body)
	if err != nil {
		return nil, err
	}
	defer h.release(ctx, file)

	square, err := h.resizer.Square(ctx, file, pictureSide)
	switch {
	case errors.Is(err, imaging.ErrUnreadable):
		return nil, errNotAPicture
	case errors.Is(err, imaging.ErrTooLarge):
		return nil, errPictureTooLarge
	case err != nil:
		return nil, err
	}
	set := func(ctx context.Context, q *dbgen.Queries) (Picture, error) {
		id, err := q.PictureSet(ctx, dbgen.PictureSetParams{CredentialID: credentialID, MediaType: square.MediaType, Bytes: square.Bytes})
		return Picture{PictureID: id}, err
	}
	return api.Answer(postgres.Write(api.WithKey(ctx, file.SHA256), h.db, api.Touches(ctx, "users", api.UserID(ctx)), set))
}

func (h handlers) removePicture(ctx context.Context, _ *api.Nothing) (*api.Nothing, error) {
	return api.Done(postgres.Exec(ctx, h.db, api.Touches(ctx, "users", api.UserID(ctx)), func(ctx context.Context, q *dbgen.Queries) error {
		return q.PictureRemove(ctx, api.CallerOf(ctx).CredentialID)
	}))
}

func (h handlers) picture(ctx context.Context, in *fileInput) (*huma.StreamResponse, error) {
	row, err := h.db.PictureGet(ctx, dbgen.PictureGetParams{ID: in.ID, UserID: api.UserID(ctx)})
	if err != nil {
		return nil, api.OrNotFound(err, "picture")
	}
	hash := sha256.Sum256(row.Bytes)
	return h.serve(ctx, &in.Raw, bytes.NewReader(row.Bytes), hash[:], http.Header{"Content-Type": {row.MediaType}})
}
