package board

import (
	"context"
	"net/http"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

type OptionName struct {
	Name string `json:"name" minLength:"1" maxLength:"200" example:"Minor"`
}

type addOptionInput struct {
	api.PathID
	api.Idempotent

	Body OptionName
}

type renameOptionInput struct {
	api.PathID

	Body OptionName
}

func (h handlers) registerFieldOptions(to *api.API) {
	api.Register(to, "POST /fields/{id}/options", api.Doc{
		ID: "addFieldOption", Tag: fieldTag, Summary: "Add an option to a field", Status: http.StatusCreated,
	}, h.addOption)
	api.Register(to, "PATCH /field-options/{id}", api.Doc{ID: "renameFieldOption", Tag: fieldTag, Summary: "Rename an option"}, h.renameOption)
	api.Register(to, "GET /field-options/{id}/use", api.Doc{ID: "countFieldOptionUse", Tag: fieldTag, Summary: "Count the cards with an option"}, h.optionUse)
	api.Register(to, "DELETE /field-options/{id}", api.Doc{
		ID: "removeFieldOption", Tag: fieldTag, Summary: "Remove an option", Description: "It is hidden on its cards until it is restored.",
	}, h.removeOption)
	api.Register(to, "POST /field-options/{id}/restore", api.Doc{
		ID: "restoreFieldOption", Tag: fieldTag, Summary: "Restore an option, also on its cards",
	}, h.restoreOption)
}

func (h handlers) addOption(ctx context.Context, in *addOptionInput) (*api.Reply[api.FieldOption], error) {
	add := func(ctx context.Context, q *dbgen.Queries) (api.FieldOption, error) {
		id, err := q.FieldOptionAdd(ctx, dbgen.FieldOptionAddParams{Actor: api.UserID(ctx), FieldID: in.ID, Name: in.Body.Name})
		return api.FieldOption{ID: id, Name: in.Body.Name}, err
	}
	return api.Answer(postgres.Write(ctx, h.db, api.Touches(ctx, "custom_fields", in.ID), add))
}

func (h handlers) renameOption(ctx context.Context, in *renameOptionInput) (*api.Reply[api.FieldOption], error) {
	rename := func(ctx context.Context, q *dbgen.Queries) error {
		return q.FieldOptionRename(ctx, dbgen.FieldOptionRenameParams{Actor: api.UserID(ctx), OptionID: in.ID, Name: in.Body.Name})
	}
	return api.Answer(postgres.Write(ctx, h.db, api.Touches(ctx, "field_options", in.ID), postgres.Then(rename, in.ID, readOption)))
}

func (h handlers) optionUse(ctx context.Context, in *api.PathID) (*api.Reply[FieldUse], error) {
	cards, err := h.db.FieldOptionCountUse(ctx, dbgen.FieldOptionCountUseParams{OptionID: in.ID, UserID: api.UserID(ctx), Most: mostCounted + 1})
	return api.Answer(newFieldUse(cards), api.OrNotFound(err, "option"))
}

func (h handlers) removeOption(ctx context.Context, in *api.PathID) (*api.Nothing, error) {
	return api.Done(postgres.Exec(ctx, h.db, api.Touches(ctx, "field_options", in.ID), setOptionRemoved(in.ID, true)))
}

func (h handlers) restoreOption(ctx context.Context, in *api.PathID) (*api.Reply[api.FieldOption], error) {
	return api.Answer(postgres.Write(ctx, h.db, api.Touches(ctx, "field_options", in.ID), postgres.Then(setOptionRemoved(in.ID, false), in.ID, readOption)))
}

func setOptionRemoved(id int64, removed bool) postgres.Command {
	return func(ctx context.Context, q *dbgen.Queries) error {
		return q.FieldOptionSetRemoved(ctx, dbgen.FieldOptionSetRemovedParams{Actor: api.UserID(ctx), OptionID: id, Removed: removed})
	}
}

func readOption(ctx context.Context, q *dbgen.Queries, id int64) (api.FieldOption, error) {
	row, err := q.FieldOptionGet(ctx, id)
	return api.FieldOption(row), err
}
