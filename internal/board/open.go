package board

import (
	"context"
	"net/http"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
)

// OpenBoard is all that someone may know of an open board before they join it.
type OpenBoard struct {
	ID          int64  `json:"id" example:"1"`
	Name        string `json:"name" example:"Platform"`
	Description string `json:"description" example:"Servers, builds and releases"`
	Color       string `json:"color,omitempty" enum:"gray,red,orange,yellow,green,teal,blue,purple,pink"`
	JoinRole    string `json:"join_role" enum:"editor,commenter,viewer"`
	MemberCount int64  `json:"member_count" example:"5"`
}

type OpenBoardPage struct {
	Boards     []OpenBoard `json:"boards"`
	NextCursor *string     `json:"next_cursor"`
}

type openBoardsInput struct {
	api.Paging

	Query string `query:"q" maxLength:"200" doc:"Words that must all be in the name or the description"`
}

type openBoardKey struct {
	BoardName string
	ID        int64
}

func (h handlers) registerOpenBoards(to *api.API) {
	forbidden := []int{http.StatusForbidden}
	api.Register(to, "GET /open-boards", api.Doc{
		ID: "listOpenBoards", Tag: tag, Summary: "Find boards to join", Errors: forbidden,
		Description: "Those that are open to the company and that the caller is not on, by name. Not for guests.",
	}, h.listOpen)
	api.Register(to, "GET /open-boards/{id}", api.Doc{
		ID: "getOpenBoard", Tag: tag, Summary: "Describe a board that can be joined", Description: "Not for guests.", Errors: forbidden,
	}, h.getOpen)
	api.Register(to, "POST /open-boards/{id}/join", api.Doc{
		ID: "joinOpenBoard", Tag: tag, Summary: "Join an open board", Description: "In its join_role, unless the caller has been given a role. Not for guests.",
	}, h.join)
}

func (h handlers) listOpen(ctx context.Context, in *openBoardsInput) (*api.Reply[OpenBoardPage], error) {
	var last openBoardKey
	if err := in.ReadCursor(&last); err != nil {
		return nil, err
	}
	if err := api.RefuseGuest(ctx, h.db.Queries, "find boards"); err != nil {
		return nil, err
	}
	rows, err := h.db.OpenBoardList(ctx, dbgen.OpenBoardListParams{
		UserID: api.UserID(ctx), Query: in.Query, LastName: last.BoardName, LastID: last.ID, PageSize: in.FetchLimit(),
	})
	rows, next := api.CutPage(rows, in.PageSize, func(row dbgen.OpenBoard) openBoardKey { return openBoardKey{row.NameKey, row.ID} })
	return api.Answer(OpenBoardPage{Boards: api.Map(rows, newOpenBoard), NextCursor: next}, err)
}

func (h handlers) getOpen(ctx context.Context, in *api.PathID) (*api.Reply[OpenBoard], error) {
	if err := api.RefuseGuest(ctx, h.db.Queries, "find boards"); err != nil {
		return nil, err
	}
	row, err := h.db.OpenBoardGet(ctx, in.ID)
	return api.Answer(newOpenBoard(row), api.OrNotFound(err, "open board"))
}

// join takes the board's lock only on its second attempt, once the first has found that the caller may join.
func (h handlers) join(ctx context.Context, in *api.PathID) (*api.Reply[api.Board], error) {
	return h.changeBoard(ctx, api.Touches(ctx, "boards", in.ID), func(ctx context.Context, q *dbgen.Queries) error {
		return q.OpenBoardJoin(ctx, dbgen.OpenBoardJoinParams{Actor: api.UserID(ctx), BoardID: in.ID})
	})
}

func newOpenBoard(row dbgen.OpenBoard) OpenBoard {
	return OpenBoard{ID: row.ID, Name: row.Name, Description: row.Description, Color: row.Color, JoinRole: row.JoinRole, MemberCount: row.MemberCount}
}
