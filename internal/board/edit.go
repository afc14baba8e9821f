package board

import (
	"context"
	"net/http"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

type BoardPatch struct {
	Name     api.Optional[string] `json:"name,omitzero" minLength:"1" maxLength:"200" example:"Platform"`
	Key      api.Optional[string] `json:"key,omitzero" maxLength:"100" example:"PLA" doc:"2 to 10 letters and digits, starting with a letter, and stored in capitals. Earlier keys keep working, so one that another board has or had gets 409."`
	TimeZone api.Optional[string] `json:"time_zone,omitzero" maxLength:"100" example:"Europe/Berlin"`
	Rollup   api.Optional[string] `json:"rollup,omitzero" enum:"shares,count,estimate"`

	Description api.Optional[string]  `json:"description,omitzero" maxLength:"500" example:"Servers, builds and releases" doc:"Plain text"`
	Color       api.Clearable[string] `json:"color,omitzero" enum:"gray,red,orange,yellow,green,teal,blue,purple,pink"`
	JoinRole    api.Clearable[string] `json:"join_role,omitzero" enum:"editor,commenter,viewer" doc:"Lets anyone but a guest find the board, and join it in this role. Null makes it private; those who joined stay."`
	IsTemplate  api.Optional[bool]    `json:"is_template,omitzero" doc:"Offers it as a start for new boards: to its members and, if it is open, to those who could join"`
}

type editInput struct {
	api.PathID

	Body BoardPatch
}

func (h handlers) registerEdit(to *api.API) {
	api.Register(to, "PATCH /boards/{id}", api.Doc{
		ID: "editBoard", Tag: tag, Summary: "Change a board's settings", Description: "For owners.", Errors: []int{http.StatusConflict},
	}, h.edit)
	api.Register(to, "POST /boards/{id}/archive", api.Doc{
		ID: "archiveBoard", Tag: tag, Summary: "Archive a board", Description: "For owners. It can still be read, but not changed.",
	}, h.setArchived(true))
	api.Register(to, "POST /boards/{id}/restore", api.Doc{
		ID: "restoreBoard", Tag: tag, Summary: "Restore an archived board", Description: "For owners.",
	}, h.setArchived(false))
	api.Register(to, "DELETE /boards/{id}", api.Doc{
		ID: "deleteBoard", Tag: tag, Summary: "Delete an archived board", Description: "For owners. This cannot be undone.",
	}, h.delete)
}

func (h handlers) edit(ctx context.Context, in *editInput) (*api.Reply[api.Board], error) {
	touches := api.Touches(ctx, "boards", in.ID).WithTrees(in.Body.Rollup.Value != nil)
	return h.changeBoard(ctx, touches, func(ctx context.Context, q *dbgen.Queries) error {
		return q.BoardEdit(ctx, dbgen.BoardEditParams{Actor: api.UserID(ctx), BoardID: in.ID, Patch: api.JSON(in.Body)})
	})
}

func (h handlers) setArchived(archived bool) api.Handler[api.PathID, api.Reply[api.Board]] {
	return func(ctx context.Context, in *api.PathID) (*api.Reply[api.Board], error) {
		return h.changeBoard(ctx, api.Touches(ctx, "boards", in.ID), func(ctx context.Context, q *dbgen.Queries) error {
			return q.BoardSetArchived(ctx, dbgen.BoardSetArchivedParams{Actor: api.UserID(ctx), BoardID: in.ID, Archived: archived})
		})
	}
}

func (h handlers) delete(ctx context.Context, in *api.PathID) (*api.Nothing, error) {
	touches := api.Touches(ctx, "boards", in.ID).WithTrees(true)
	touches.ReadCommitted = true // jobs change its webhooks and its tracker without its lock
	return api.Done(postgres.Exec(ctx, h.db, touches, func(ctx context.Context, q *dbgen.Queries) error {
		return q.BoardDelete(ctx, dbgen.BoardDeleteParams{Actor: api.UserID(ctx), BoardID: in.ID})
	}))
}

// changeBoard answers with the board as the change left it.
func (h handlers) changeBoard(ctx context.Context, touches postgres.Touches, change postgres.Command) (*api.Reply[api.Board], error) {
	return api.Answer(postgres.Write(ctx, h.db, touches, postgres.Then(change, touches.Rows[0].ID, api.ReadBoard)))
}
