package savedview

import (
	"context"
	"net/http"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

type NewBoardView struct {
	Name     string           `json:"name" minLength:"1" maxLength:"200" example:"Urgent bugs"`
	Settings api.ViewSettings `json:"settings"`
	Shared   bool             `json:"shared,omitempty" doc:"With the board's members, which takes an editor"`
}

type NewView struct {
	Name     string           `json:"name" minLength:"1" maxLength:"200" example:"Overdue in my teams"`
	Settings api.ViewSettings `json:"settings"`
	TeamID   *int64           `json:"team_id,omitempty" doc:"One of the caller's teams, to share it with"`
}

type ViewPatch struct {
	Name     api.Optional[string]           `json:"name,omitzero" minLength:"1" maxLength:"200" example:"Urgent bugs"`
	Settings api.Optional[api.ViewSettings] `json:"settings,omitzero" doc:"Replaces them all"`
	Shared   api.Optional[bool]             `json:"shared,omitzero" doc:"For a board's view"`
	TeamID   api.Clearable[int64]           `json:"team_id,omitzero" doc:"For a view across boards"`
}

type createForBoardInput struct {
	api.PathID
	api.Idempotent

	Body NewBoardView
}

type createInput struct {
	api.Idempotent

	Body NewView
}

type editInput struct {
	api.PathID

	Body ViewPatch
}

func (h handlers) registerEdit(to *api.API) {
	api.Register(to, "POST /boards/{id}/views", api.Doc{
		ID: "createBoardView", Tag: tag, Summary: "Save a view of a board", Status: http.StatusCreated,
	}, h.createForBoard)
	api.Register(to, "POST /views", api.Doc{
		ID: "createView", Tag: tag, Summary: "Save a view across boards", Status: http.StatusCreated, Errors: []int{http.StatusConflict},
		Description: "Its settings are the parameters of listAllCards.",
	}, h.createAcrossBoards)
	api.Register(to, "PATCH /views/{id}", api.Doc{
		ID: "editView", Tag: tag, Summary: "Change, rename or share a view", Description: "Whoever stops sharing a view keeps it as their own.",
	}, h.edit)
	api.Register(to, "DELETE /views/{id}", api.Doc{
		ID: "deleteView", Tag: tag, Summary: "Delete a view", Description: "Its calendar feeds are revoked.",
	}, h.delete)
}

func (h handlers) createForBoard(ctx context.Context, in *createForBoardInput) (*api.Reply[SavedView], error) {
	return h.create(ctx, api.Touches(ctx, "boards", in.ID), in.Body.Settings, dbgen.ViewCreateParams{BoardID: &in.ID, Name: in.Body.Name, Shared: in.Body.Shared})
}

func (h handlers) createAcrossBoards(ctx context.Context, in *createInput) (*api.Reply[SavedView], error) {
	return h.create(ctx, postgres.Touches{Actor: api.UserID(ctx)}, in.Body.Settings, dbgen.ViewCreateParams{Name: in.Body.Name, TeamID: in.Body.TeamID})
}

func (h handlers) create(ctx context.Context, touches postgres.Touches, settings api.ViewSettings, view dbgen.ViewCreateParams) (*api.Reply[SavedView], error) {
	view.Actor, view.Settings = touches.Actor, api.JSON(settings)
	return api.Answer(postgres.Write(ctx, h.db, touches, func(ctx context.Context, q *dbgen.Queries) (SavedView, error) {
		id, err := q.ViewCreate(ctx, view)
		if err != nil {
			return SavedView{}, err
		}
		return readChecked(ctx, q, id)
	}))
}

func (h handlers) edit(ctx context.Context, in *editInput) (*api.Reply[SavedView], error) {
	edit := func(ctx context.Context, q *dbgen.Queries) error {
		return q.ViewEdit(ctx, dbgen.ViewEditParams{Actor: api.UserID(ctx), ViewID: in.ID, Patch: api.JSON(in.Body)})
	}
	return api.Answer(postgres.Write(ctx, h.db, api.Touches(ctx, "saved_views", in.ID), postgres.Then(edit, in.ID, readChecked)))
}

func (h handlers) delete(ctx context.Context, in *api.PathID) (*api.Nothing, error) {
	return api.Done(postgres.Exec(ctx, h.db, api.Touches(ctx, "saved_views", in.ID), func(ctx context.Context, q *dbgen.Queries) error {
		return q.ViewDelete(ctx, dbgen.ViewDeleteParams{Actor: api.UserID(ctx), ViewID: in.ID})
	}))
}

// readChecked reads a view that has just been written, and undoes the write if a listing would refuse its settings.
func readChecked(ctx context.Context, q *dbgen.Queries, id int64) (SavedView, error) {
	view, err := readView(ctx, q, id, api.UserID(ctx))
	if err != nil {
		return view, err
	}
	if view.BoardID == nil {
		return view, view.Settings.CheckForAllCards()
	}
	if err := view.Settings.CheckForBoard(); err != nil {
		return view, err
	}
	return view, q.ViewCheckFilter(ctx, dbgen.ViewCheckFilterParams{BoardID: *view.BoardID, UserID: api.UserID(ctx), Filter: api.JSON(view.Settings.Filter)})
}
