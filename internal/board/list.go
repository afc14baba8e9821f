package board

import (
	"context"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
)

type BoardSummary struct {
	api.BoardProfile

	ID          int64          `json:"id" example:"1"`
	Name        string         `json:"name" example:"Platform"`
	Key         string         `json:"key" example:"PLA" doc:"What its cards' keys start with"`
	ArchivedAt  *time.Time     `json:"archived_at"`
	Role        string         `json:"role" enum:"owner,editor,commenter,viewer" doc:"The caller's"`
	CardCount   int64          `json:"card_count" example:"42"`
	MemberCount int64          `json:"member_count" example:"5"`
	Teams       []api.TeamName `json:"teams" doc:"Those with a role on the board"`
	Starred     bool           `json:"starred" doc:"By the caller"`
	OpenedAt    *time.Time     `json:"opened_at" doc:"When the caller last had it marked as opened"`
}

type BoardList struct {
	Boards []BoardSummary `json:"boards"`
}

func (h handlers) registerList(to *api.API) {
	api.Register(to, "GET /boards", api.Doc{ID: "listBoards", Tag: tag, Summary: "List the caller's boards"}, h.list)
	api.Register(to, "PUT /boards/{id}/star", api.Doc{
		ID: "starBoard", Tag: tag, Summary: "Star a board", Description: "Only the caller sees it.",
	}, h.setStarred(true))
	api.Register(to, "DELETE /boards/{id}/star", api.Doc{ID: "unstarBoard", Tag: tag, Summary: "Take a board's star off"}, h.setStarred(false))
	api.Register(to, "PUT /boards/{id}/opened", api.Doc{
		ID: "markBoardOpened", Tag: tag, Summary: "Put a board first among the caller's recent ones",
		Description: "Reading a board does not, so that scripts leave the order alone.",
	}, func(ctx context.Context, in *api.PathID) (*api.Nothing, error) {
		return api.Done(h.db.BoardSetOpened(ctx, dbgen.BoardSetOpenedParams{Actor: api.UserID(ctx), BoardID: in.ID}))
	})
}

func (h handlers) list(ctx context.Context, _ *api.Nothing) (*api.Reply[BoardList], error) {
	rows, err := h.db.BoardList(ctx, api.UserID(ctx))
	if err != nil {
		return nil, err
	}
	grants, err := h.db.BoardListTeams(ctx, api.UserID(ctx))
	teams := map[int64][]api.TeamName{}
	for _, grant := range grants {
		teams[grant.BoardID] = append(teams[grant.BoardID], api.TeamName{ID: grant.ID, Name: grant.Name, Handle: grant.Handle})
	}
	return api.Answer(BoardList{Boards: api.Map(rows, func(row dbgen.BoardListRow) BoardSummary {
		return BoardSummary{
			BoardProfile: api.BoardProfile{Description: row.Description, Color: row.Color, JoinRole: row.JoinRole},
			ID:           row.ID, Name: row.Name, Key: row.Key, ArchivedAt: row.ArchivedAt, Role: row.Role, CardCount: row.CardCount, MemberCount: row.MemberCount,
			Teams: append([]api.TeamName{}, teams[row.ID]...), Starred: row.Starred, OpenedAt: row.OpenedAt,
		}
	})}, err)
}

func (h handlers) setStarred(starred bool) api.Handler[api.PathID, api.Nothing] {
	return func(ctx context.Context, in *api.PathID) (*api.Nothing, error) {
		return api.Done(h.db.BoardSetStarred(ctx, dbgen.BoardSetStarredParams{Actor: api.UserID(ctx), BoardID: in.ID, Starred: starred}))
	}
}
