package board

import (
	"context"
	"net/http"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

const labelTag = "Labels"

type NewLabel struct {
	Name  string `json:"name" minLength:"1" maxLength:"200" example:"Bug"`
	Color string `json:"color,omitempty" enum:"gray,red,orange,yellow,green,teal,blue,purple,pink" default:"gray"`
}

type LabelPatch struct {
	Name  api.Optional[string] `json:"name,omitzero" minLength:"1" maxLength:"200" example:"Bug"`
	Color api.Optional[string] `json:"color,omitzero" enum:"gray,red,orange,yellow,green,teal,blue,purple,pink"`
}

type createLabelInput struct {
	api.PathID
	api.Idempotent

	Body NewLabel
}

type editLabelInput struct {
	api.PathID

	Body LabelPatch
}

func (h handlers) registerLabels(to *api.API) {
	api.Register(to, "POST /boards/{id}/labels", api.Doc{
		ID: "createLabel", Tag: labelTag, Summary: "Create a label", Status: http.StatusCreated,
	}, h.createLabel)
	api.Register(to, "PATCH /labels/{id}", api.Doc{ID: "editLabel", Tag: labelTag, Summary: "Rename or recolour a label"}, h.editLabel)
	api.Register(to, "DELETE /labels/{id}", api.Doc{
		ID: "deleteLabel", Tag: labelTag, Summary: "Delete a label", Description: "It is taken off every card.",
	}, h.deleteLabel)
}

func (h handlers) createLabel(ctx context.Context, in *createLabelInput) (*api.Reply[api.Label], error) {
	create := func(ctx context.Context, q *dbgen.Queries) (api.Label, error) {
		id, err := q.LabelCreate(ctx, dbgen.LabelCreateParams{Actor: api.UserID(ctx), BoardID: in.ID, Name: in.Body.Name, Color: in.Body.Color})
		if err != nil {
			return api.Label{}, err
		}
		return readLabel(ctx, q, id)
	}
	return api.Answer(postgres.Write(ctx, h.db, api.Touches(ctx, "boards", in.ID), create))
}

func (h handlers) editLabel(ctx context.Context, in *editLabelInput) (*api.Reply[api.Label], error) {
	edit := func(ctx context.Context, q *dbgen.Queries) error {
		return q.LabelEdit(ctx, dbgen.LabelEditParams{Actor: api.UserID(ctx), LabelID: in.ID, Patch: api.JSON(in.Body)})
	}
	return api.Answer(postgres.Write(ctx, h.db, api.Touches(ctx, "labels", in.ID), postgres.Then(edit, in.ID, readLabel)))
}

func (h handlers) deleteLabel(ctx context.Context, in *api.PathID) (*api.Nothing, error) {
	return api.Done(postgres.Exec(ctx, h.db, api.Touches(ctx, "labels", in.ID), func(ctx context.Context, q *dbgen.Queries) error {
		return q.LabelDelete(ctx, dbgen.LabelDeleteParams{Actor: api.UserID(ctx), LabelID: in.ID})
	}))
}

func readLabel(ctx context.Context, q *dbgen.Queries, id int64) (api.Label, error) {
	row, err := q.LabelGet(ctx, id)
	return api.NewLabel(row), err
}
