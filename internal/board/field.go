package board

import (
	"context"
	"net/http"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

const (
	fieldTag    = "Custom fields"
	mostCounted = 1000
)

type NewField struct {
	Name    string   `json:"name" minLength:"1" maxLength:"200" example:"Severity"`
	Type    string   `json:"type" enum:"text,number,date,checkbox,select,multi_select,url" example:"select"`
	Options []string `json:"options,omitempty" maxItems:"1000" example:"[\"Minor\",\"Major\"]" doc:"Their names, for a select or a multi_select"`
	OnFace  bool     `json:"on_face,omitempty" doc:"Whether cards show it on the board"`
}

type FieldPatch struct {
	Name   api.Optional[string] `json:"name,omitzero" minLength:"1" maxLength:"200" example:"Severity"`
	OnFace api.Optional[bool]   `json:"on_face,omitzero"`
}

type FieldUse struct {
	Cards int64 `json:"cards" example:"12" doc:"Archived ones too. The count stops at 1,000."`
	More  bool  `json:"more" doc:"Whether there are more than that"`
}

type RemovedField struct {
	FieldID    int64     `json:"field_id" example:"6"`
	FieldName  string    `json:"field_name" example:"Severity"`
	OptionID   int64     `json:"option_id,omitempty" doc:"If only this option was removed"`
	OptionName string    `json:"option_name,omitempty"`
	RemovedAt  time.Time `json:"removed_at"`
}

type RemovedFields struct {
	Removed []RemovedField `json:"removed"`
}

type createFieldInput struct {
	api.PathID
	api.Idempotent

	Body NewField
}

type editFieldInput struct {
	api.PathID

	Body FieldPatch
}

func (h handlers) registerFields(to *api.API) {
	api.Register(to, "POST /boards/{id}/fields", api.Doc{
		ID: "createField", Tag: fieldTag, Summary: "Add a custom field to a board", Status: http.StatusCreated,
	}, h.createField)
	api.Register(to, "PATCH /fields/{id}", api.Doc{ID: "editField", Tag: fieldTag, Summary: "Rename a field, or show it on cards"}, h.editField)
	api.Register(to, "GET /fields/{id}/use", api.Doc{ID: "countFieldUse", Tag: fieldTag, Summary: "Count the cards with a value in a field"}, h.fieldUse)
	api.Register(to, "DELETE /fields/{id}", api.Doc{
		ID: "removeField", Tag: fieldTag, Summary: "Remove a field", Description: "Its values are hidden until it is restored.",
	}, h.removeField)
	api.Register(to, "POST /fields/{id}/restore", api.Doc{ID: "restoreField", Tag: fieldTag, Summary: "Restore a field, with its values"}, h.restoreField)
	api.Register(to, "GET /boards/{id}/removed-fields", api.Doc{
		ID: "listRemovedFields", Tag: fieldTag, Summary: "List the 100 fields and options that were removed last",
	}, h.removedFields)
}

func (h handlers) createField(ctx context.Context, in *createFieldInput) (*api.Reply[api.CustomField], error) {
	create := func(ctx context.Context, q *dbgen.Queries) (api.CustomField, error) {
		id, err := q.FieldCreate(ctx, dbgen.FieldCreateParams{
			Actor: api.UserID(ctx), BoardID: in.ID, Name: in.Body.Name, Type: in.Body.Type, Options: in.Body.Options, OnFace: in.Body.OnFace,
		})
		if err != nil {
			return api.CustomField{}, err
		}
		return readField(ctx, q, id)
	}
	return api.Answer(postgres.Write(ctx, h.db, api.Touches(ctx, "boards", in.ID), create))
}

func (h handlers) editField(ctx context.Context, in *editFieldInput) (*api.Reply[api.CustomField], error) {
	edit := func(ctx context.Context, q *dbgen.Queries) error {
		return q.FieldEdit(ctx, dbgen.FieldEditParams{Actor: api.UserID(ctx), FieldID: in.ID, Patch: api.JSON(in.Body)})
	}
	return api.Answer(postgres.Write(ctx, h.db, api.Touches(ctx, "custom_fields", in.ID), postgres.Then(edit, in.ID, readField)))
}

func (h handlers) fieldUse(ctx context.Context, in *api.PathID) (*api.Reply[FieldUse], error) {
	cards, err := h.db.FieldCountUse(ctx, dbgen.FieldCountUseParams{FieldID: in.ID, UserID: api.UserID(ctx), Most: mostCounted + 1})
	return api.Answer(newFieldUse(cards), api.OrNotFound(err, "field"))
}

func newFieldUse(cards int64) FieldUse {
	return FieldUse{Cards: min(cards, mostCounted), More: cards > mostCounted}
}

func (h handlers) removeField(ctx context.Context, in *api.PathID) (*api.Nothing, error) {
	return api.Done(postgres.Exec(ctx, h.db, api.Touches(ctx, "custom_fields", in.ID), setFieldRemoved(in.ID, true)))
}

func (h handlers) restoreField(ctx context.Context, in *api.PathID) (*api.Reply[api.CustomField], error) {
	return api.Answer(postgres.Write(ctx, h.db, api.Touches(ctx, "custom_fields", in.ID), postgres.Then(setFieldRemoved(in.ID, false), in.ID, readField)))
}

func setFieldRemoved(id int64, removed bool) postgres.Command {
	return func(ctx context.Context, q *dbgen.Queries) error {
		return q.FieldSetRemoved(ctx, dbgen.FieldSetRemovedParams{Actor: api.UserID(ctx), FieldID: id, Removed: removed})
	}
}

func (h handlers) removedFields(ctx context.Context, in *api.PathID) (*api.Reply[RemovedFields], error) {
	return api.Answer(postgres.Read(ctx, h.db, func(ctx context.Context, q *dbgen.Queries) (RemovedFields, error) {
		if _, err := api.RequireBoard(ctx, q, in.ID); err != nil {
			return RemovedFields{}, err
		}
		rows, err := q.FieldListRemoved(ctx, in.ID)
		return RemovedFields{Removed: api.Map(rows, func(row dbgen.FieldListRemovedRow) RemovedField { return RemovedField(row) })}, err
	}))
}

func readField(ctx context.Context, q *dbgen.Queries, id int64) (api.CustomField, error) {
	row, err := q.FieldGet(ctx, id)
	return api.NewCustomField(row), err
}
