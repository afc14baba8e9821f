package card

import (
	"context"
	"net/http"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

type NewCard struct {
	api.Anchor

	Title       string `json:"title" minLength:"1" maxLength:"1000" example:"Renew the certificate"`
	Description string `json:"description,omitempty" maxLength:"1000000" doc:"GitHub-flavoured Markdown, up to 1 MB"`
	ParentID    *int64 `json:"parent_id,omitempty" doc:"A card on any board where the caller is an editor"`
}

type createInput struct {
	api.PathID
	api.Idempotent

	Body NewCard
}

func (h handlers) registerCreate(to *api.API) {
	api.Register(to, "POST /columns/{id}/cards", api.Doc{
		ID: "createCard", Tag: tag, Summary: "Add a card to a column", Status: http.StatusCreated, MaxBodyBytes: api.MaxTextBody,
	}, h.create)
}

func (h handlers) create(ctx context.Context, in *createInput) (*cardOutput, error) {
	touches := api.Touches(ctx, "columns", in.ID)
	if err := api.CheckMarkdown(ctx, h.db, touches, &in.Body.Description); err != nil {
		return nil, err
	}
	create := func(ctx context.Context, q *dbgen.Queries) (api.CardDetail, error) {
		id, err := q.CardCreate(ctx, dbgen.CardCreateParams{
			Actor: api.UserID(ctx), ColumnID: in.ID, Title: in.Body.Title, Description: in.Body.Description,
			BeforeID: in.Body.BeforeID, AfterID: in.Body.AfterID,
		})
		if err == nil && in.Body.ParentID != nil {
			err = q.TreeSetParent(ctx, dbgen.TreeSetParentParams{Actor: api.UserID(ctx), CardID: id, ParentID: in.Body.ParentID})
		}
		if err != nil {
			return api.CardDetail{}, err
		}
		return readCard(ctx, q, id)
	}
	if in.Body.ParentID != nil {
		touches = touches.And("cards", *in.Body.ParentID).WithTrees(true)
	}
	return answer(postgres.Write(ctx, h.db, touches, create))
}
