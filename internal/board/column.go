package board

import (
	"context"
	"net/http"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

const columnTag = "Columns"

type NewColumn struct {
	Name string `json:"name" minLength:"1" maxLength:"200" example:"Review"`
	Kind string `json:"kind,omitempty" enum:"todo,doing,done,dropped" default:"todo"`
}

type ColumnPatch struct {
	Name     api.Optional[string] `json:"name,omitzero" minLength:"1" maxLength:"200" example:"Review"`
	Kind     api.Optional[string] `json:"kind,omitzero" enum:"todo,doing,done,dropped"`
	Progress api.Clearable[int16] `json:"progress,omitzero" minimum:"0" maximum:"100" doc:"Null has it follow the kind: 100 for done, else 0"`
	WIPLimit api.Clearable[int32] `json:"wip_limit,omitzero" minimum:"1" maximum:"1000000"`
	WIPMode  api.Optional[string] `json:"wip_mode,omitzero" enum:"soft,hard" doc:"A soft limit is only shown; a hard one refuses cards"`
	Waiting  api.Optional[bool]   `json:"waiting,omitzero" doc:"Only for a doing column. Time there counts as waiting, not as work, in flow efficiency."`
}

type createColumnInput struct {
	api.PathID
	api.Idempotent

	Body NewColumn
}

type editColumnInput struct {
	api.PathID

	Body ColumnPatch
}

func (h handlers) registerColumns(to *api.API) {
	api.Register(to, "POST /boards/{id}/columns", api.Doc{
		ID: "createColumn", Tag: columnTag, Summary: "Add a column at the end", Status: http.StatusCreated,
	}, h.createColumn)
	api.Register(to, "POST /columns/{id}/copy", api.Doc{
		ID: "copyColumn", Tag: columnTag, Summary: "Duplicate a column", Status: http.StatusCreated,
		Description: "The copy comes right after it. Its cards, 200 at most, start histories of their own.",
	}, h.copyColumn)
	api.Register(to, "PATCH /columns/{id}", api.Doc{ID: "editColumn", Tag: columnTag, Summary: "Change a column"}, h.editColumn)
	api.Register(to, "POST /columns/{id}/move", api.Doc{ID: "moveColumn", Tag: columnTag, Summary: "Reorder a column"}, h.moveColumn)
	api.Register(to, "POST /columns/{id}/archive", api.Doc{
		ID: "archiveColumn", Tag: columnTag, Summary: "Archive a column", Description: "Its cards stay in it, and come back with it.",
	}, h.setColumnArchived(true))
	api.Register(to, "POST /columns/{id}/restore", api.Doc{
		ID: "restoreColumn", Tag: columnTag, Summary: "Restore an archived column",
	}, h.setColumnArchived(false))
	api.Register(to, "DELETE /columns/{id}", api.Doc{
		ID: "deleteColumn", Tag: columnTag, Summary: "Delete an archived column",
		Description: "For owners. The cards that are in it are deleted too. This cannot be undone.",
	}, h.deleteColumn)
}

func (h handlers) createColumn(ctx context.Context, in *createColumnInput) (*api.Reply[api.Column], error) {
	create := func(ctx context.Context, q *dbgen.Queries) (api.Column, error) {
		id, err := in.Body.create(ctx, q, in.ID)
		if err != nil {
			return api.Column{}, err
		}
		return readColumn(ctx, q, id)
	}
	return api.Answer(postgres.Write(ctx, h.db, api.Touches(ctx, "boards", in.ID), create))
}

func (c NewColumn) create(ctx context.Context, q *dbgen.Queries, boardID int64) (int64, error) {
	return q.ColumnCreate(ctx, dbgen.ColumnCreateParams{Actor: api.UserID(ctx), BoardID: boardID, Name: c.Name, Kind: c.Kind})
}

func (h handlers) editColumn(ctx context.Context, in *editColumnInput) (*api.Reply[api.Column], error) {
	touches := api.Touches(ctx, "columns", in.ID).WithTrees(in.Body.Kind.Value != nil || in.Body.Progress.Sent)
	return h.changeColumn(ctx, touches, func(ctx context.Context, q *dbgen.Queries) error {
		return q.ColumnEdit(ctx, dbgen.ColumnEditParams{Actor: api.UserID(ctx), ColumnID: in.ID, Patch: api.JSON(in.Body)})
	})
}

func (h handlers) setColumnArchived(archived bool) api.Handler[api.PathID, api.Reply[api.Column]] {
	return func(ctx context.Context, in *api.PathID) (*api.Reply[api.Column], error) {
		return h.changeColumn(ctx, api.Touches(ctx, "columns", in.ID), func(ctx context.Context, q *dbgen.Queries) error {
			return q.ColumnSetArchived(ctx, dbgen.ColumnSetArchivedParams{Actor: api.UserID(ctx), ColumnID: in.ID, Archived: archived})
		})
	}
}

func (h handlers) deleteColumn(ctx context.Context, in *api.PathID) (*api.Nothing, error) {
	return api.Done(postgres.Exec(ctx, h.db, api.Touches(ctx, "columns", in.ID).WithTrees(true), func(ctx context.Context, q *dbgen.Queries) error {
		return q.ColumnDelete(ctx, dbgen.ColumnDeleteParams{Actor: api.UserID(ctx), ColumnID: in.ID})
	}))
}

func (h handlers) changeColumn(ctx context.Context, touches postgres.Touches, change postgres.Command) (*api.Reply[api.Column], error) {
	return api.Answer(postgres.Write(ctx, h.db, touches, postgres.Then(change, touches.Rows[0].ID, readColumn)))
}

func readColumn(ctx context.Context, q *dbgen.Queries, id int64) (api.Column, error) {
	row, err := q.ColumnGet(ctx, dbgen.ColumnGetParams{ColumnID: id, UserID: api.UserID(ctx)})
	return api.NewColumn(row.CountedColumn), err
}
