// Package savedview is saved views, of one board or across boards, and their calendar feeds.
package savedview

import (
	"context"
	"encoding/json"
	"net/url"
	"slices"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

const tag = "Saved views"

type handlers struct {
	db        *postgres.DB
	publicURL url.URL
}

func Register(to *api.API, db *postgres.DB, publicURL url.URL) {
	h := handlers{db, publicURL}
	api.Register(to, "GET /boards/{id}/views", api.Doc{
		ID: "listBoardViews", Tag: tag, Summary: "List a board's saved views", Description: "The shared ones and the caller's own, by name.",
	}, h.listOfBoard)
	api.Register(to, "GET /views", api.Doc{
		ID: "listViews", Tag: tag, Summary: "List the saved views across boards", Description: "The caller's own and their teams', by name.",
	}, h.listAcrossBoards)
	h.registerEdit(to)
	h.registerFeeds(to)
	h.registerCalendar(to)
}

type SavedView struct {
	ID         int64            `json:"id" example:"5"`
	BoardID    *int64           `json:"board_id" example:"1" doc:"Null for a view across boards"`
	Name       string           `json:"name" example:"Urgent bugs"`
	Settings   api.ViewSettings `json:"settings"`
	Incomplete bool             `json:"incomplete" doc:"It names something that has gone. A board's view leaves that out of its settings, until it is restored."`
	Shared     bool             `json:"shared" doc:"With the members of its board"`
	TeamID     *int64           `json:"team_id" doc:"The team that a view across boards is shared with"`
	CanEdit    bool             `json:"can_edit"`
}

type SavedViewList struct {
	Views []SavedView `json:"views"`
}

func (h handlers) listOfBoard(ctx context.Context, in *api.PathID) (*api.Reply[SavedViewList], error) {
	return api.Answer(postgres.Read(ctx, h.db, func(ctx context.Context, q *dbgen.Queries) (SavedViewList, error) {
		if _, err := api.RequireBoard(ctx, q, in.ID); err != nil {
			return SavedViewList{}, err
		}
		rows, err := q.ViewListOfBoard(ctx, dbgen.ViewListOfBoardParams{BoardID: in.ID, UserID: api.UserID(ctx)})
		if err != nil {
			return SavedViewList{}, err
		}
		views, err := newViews(ctx, q, rows)
		return SavedViewList{views}, err
	}))
}

func (h handlers) listAcrossBoards(ctx context.Context, _ *api.Nothing) (*api.Reply[SavedViewList], error) {
	rows, err := h.db.ViewListAcrossBoards(ctx, api.UserID(ctx))
	if err != nil {
		return nil, err
	}
	views, err := newViews(ctx, h.db.Queries, rows)
	return api.Answer(SavedViewList{views}, err)
}

func readView(ctx context.Context, q *dbgen.Queries, id, userID int64) (SavedView, error) {
	row, err := q.ViewGet(ctx, dbgen.ViewGetParams{ID: id, UserID: userID})
	if err != nil {
		return SavedView{}, api.OrNotFound(err, "view")
	}
	views, err := newViews(ctx, q, []dbgen.VisibleView{row})
	return views[0], err
}

// newViews takes one user's rows, which are all of one board or all across boards.
func newViews(ctx context.Context, q *dbgen.Queries, rows []dbgen.VisibleView) ([]SavedView, error) {
	views := make([]SavedView, len(rows))
	for i, row := range rows {
		views[i] = SavedView{ID: row.ID, BoardID: row.BoardID, Name: row.Name, Shared: row.Shared, TeamID: row.TeamID, CanEdit: row.CanEdit}
		if err := json.Unmarshal(row.Settings, &views[i].Settings); err != nil {
			return views, err
		}
	}
	switch {
	case len(rows) == 0:
		return views, nil
	case rows[0].BoardID != nil:
		return views, leaveOutRemoved(ctx, q, *rows[0].BoardID, views)
	}
	return views, markIncomplete(ctx, q, rows[0].UserID, views)
}

// leaveOutRemoved lets a view open, where a listing would refuse what the board no longer has.
func leaveOutRemoved(ctx context.Context, q *dbgen.Queries, boardID int64, views []SavedView) error {
	has, err := q.ViewIDsOfBoard(ctx, boardID)
	if err != nil {
		return err
	}
	fields, err := q.FieldList(ctx, boardID)
	existing := api.NewIDMap(api.Unchanged, api.BoardIDs{Columns: has.ColumnIDs, Labels: has.LabelIDs, Fields: fields})
	existing.User = api.Unchanged.Over(has.UserIDs)
	existing.Card = func(id int64) int64 { return id } // a parent may be on any board
	for i, view := range views {
		views[i].Settings, views[i].Incomplete = existing.View(view.Settings).WithoutGone()
	}
	return err
}

// markIncomplete leaves the settings alone, since a view with no boards left in them would show every board.
func markIncomplete(ctx context.Context, q *dbgen.Queries, userID int64, views []SavedView) error {
	ids := api.Map(views, func(view SavedView) int64 { return view.ID })
	incomplete, err := q.ViewListIncomplete(ctx, dbgen.ViewListIncompleteParams{IDs: ids, UserID: userID})
	for i, view := range views {
		views[i].Incomplete = slices.Contains(incomplete, view.ID)
	}
	return err
}
