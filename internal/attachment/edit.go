package attachment

import (
	"context"
	"net/http"
	"strings"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

type AttachmentName struct {
	Name string `json:"name" minLength:"1" maxLength:"255" example:"Sign-in page.png"`
}

type renameInput struct {
	api.PathID

	Body AttachmentName
}

type Cover struct {
	AttachmentID int64 `json:"attachment_id" example:"11" doc:"One of the card's images"`
}

type coverInput struct {
	api.PathID

	Body Cover
}

func (h handlers) registerEdits(to *api.API) {
	const who = "For editors. A comment's file is for its author, and the board's owners."
	api.Register(to, "PATCH /attachments/{id}", api.Doc{ID: "renameAttachment", Tag: tag, Summary: "Rename a file", Description: who}, h.rename)
	api.Register(to, "DELETE /attachments/{id}", api.Doc{
		ID: "removeAttachment", Tag: tag, Summary: "Remove a file", Description: who + " It can be restored for 7 days, unless the board needs the room.",
	}, func(ctx context.Context, in *api.PathID) (*api.Nothing, error) {
		return api.Done(postgres.Exec(ctx, h.db, api.Touches(ctx, "attachments", in.ID), setRemoved(in.ID, true)))
	})
	api.Register(to, "POST /attachments/{id}/restore", api.Doc{
		ID: "restoreAttachment", Tag: tag, Summary: "Restore a removed file", Description: who, Errors: []int{http.StatusRequestEntityTooLarge},
	}, func(ctx context.Context, in *api.PathID) (*api.Reply[Attachment], error) {
		return api.Answer(postgres.Write(ctx, h.db, api.Touches(ctx, "attachments", in.ID), postgres.Then(setRemoved(in.ID, false), in.ID, read)))
	})
	api.Register(to, "PUT /cards/{id}/cover", api.Doc{
		ID: "setCover", Tag: tag, Summary: "Choose a card's cover",
	}, func(ctx context.Context, in *coverInput) (*api.Nothing, error) {
		return h.setCover(ctx, in.ID, &in.Body.AttachmentID)
	})
	api.Register(to, "DELETE /cards/{id}/cover", api.Doc{
		ID: "removeCover", Tag: tag, Summary: "Leave a card without a cover", Description: "The image stays attached.",
	}, func(ctx context.Context, in *api.PathID) (*api.Nothing, error) {
		return h.setCover(ctx, in.ID, nil)
	})
}

func (h handlers) rename(ctx context.Context, in *renameInput) (*api.Reply[Attachment], error) {
	rename := func(ctx context.Context, q *dbgen.Queries) error {
		return q.AttachmentRename(ctx, dbgen.AttachmentRenameParams{Actor: api.UserID(ctx), ID: in.ID, Name: strings.TrimSpace(in.Body.Name)})
	}
	return api.Answer(postgres.Write(ctx, h.db, api.Touches(ctx, "attachments", in.ID), postgres.Then(rename, in.ID, read)))
}

func setRemoved(id int64, removed bool) postgres.Command {
	return func(ctx context.Context, q *dbgen.Queries) error {
		return q.AttachmentSetRemoved(ctx, dbgen.AttachmentSetRemovedParams{Actor: api.UserID(ctx), ID: id, Removed: removed})
	}
}

func (h handlers) setCover(ctx context.Context, cardID int64, attachmentID *int64) (*api.Nothing, error) {
	return api.Done(postgres.Exec(ctx, h.db, api.Touches(ctx, "cards", cardID), func(ctx context.Context, q *dbgen.Queries) error {
		return q.CoverSet(ctx, dbgen.CoverSetParams{Actor: api.UserID(ctx), CardID: cardID, AttachmentID: attachmentID})
	}))
}
