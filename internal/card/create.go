package card

import (
	"context"
	"net/http"
	"reflect"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

type NewCard struct {
	api.Anchor
	ShortFields

	Title       string  `json:"title" minLength:"1" maxLength:"1000" example:"Renew the certificate"`
	Description string  `json:"description,omitempty" maxLength:"1000000" doc:"GitHub-flavoured Markdown, up to 1 MB"`
	ParentID    *int64  `json:"parent_id,omitempty" doc:"A card on any board where the caller is an editor"`
	LabelIDs    []int64 `json:"label_ids,omitempty" maxItems:"1000"`
	AssigneeIDs []int64 `json:"assignee_ids,omitempty" maxItems:"1000" doc:"Members of the board"`
	TemplateID  *int64  `json:"template_id,omitempty" doc:"A card template of the board, which gives what is left out. Labels and assignees are added to its own, and {date} in the title becomes today."`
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
		id, err := in.Body.insert(ctx, q, in.ID)
		if err == nil {
			err = in.Body.fillIn(ctx, q, id)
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

func (c *NewCard) insert(ctx context.Context, q *dbgen.Queries, columnID int64) (int64, error) {
	if c.TemplateID != nil {
		return q.CardCreateFromTemplate(ctx, dbgen.CardCreateFromTemplateParams{
			Actor: api.UserID(ctx), ColumnID: columnID, TemplateID: *c.TemplateID, Title: c.Title, Description: c.Description, BeforeID: c.BeforeID, AfterID: c.AfterID,
		})
	}
	return q.CardCreate(ctx, dbgen.CardCreateParams{
		Actor: api.UserID(ctx), ColumnID: columnID, Title: c.Title, Description: c.Description, BeforeID: c.BeforeID, AfterID: c.AfterID,
	})
}

// fillIn gives a card that has just been made the rest of what was asked for.
func (c *NewCard) fillIn(ctx context.Context, q *dbgen.Queries, id int64) (err error) {
	actor := api.UserID(ctx)
	if !reflect.ValueOf(c.ShortFields).IsZero() {
		_, err = q.CardEdit(ctx, dbgen.CardEditParams{Actor: actor, CardID: id, Patch: api.JSON(c.ShortFields)})
	}
	if err == nil && len(c.LabelIDs)+len(c.AssigneeIDs) > 0 {
		err = q.CardTag(ctx, dbgen.CardTagParams{Actor: actor, CardIDs: []int64{id}, AddLabels: c.LabelIDs, AddAssignees: c.AssigneeIDs})
	}
	if err == nil && c.ParentID != nil {
		err = q.TreeSetParent(ctx, dbgen.TreeSetParentParams{Actor: actor, CardID: id, ParentID: c.ParentID})
	}
	return err
}
