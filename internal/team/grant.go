package team

import (
	"context"
	"net/http"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

type TeamRole struct {
	Role string `json:"role" enum:"editor,commenter,viewer" doc:"The team's, on the board"`
}

// BoardTeam is a grant, seen from its board.
type BoardTeam struct {
	api.TeamName
	TeamRole

	MemberCount int64 `json:"member_count" example:"6"`
}

type BoardTeamList struct {
	Teams []BoardTeam `json:"teams"`
}

// TeamBoard is a grant, seen from its team.
type TeamBoard struct {
	TeamRole

	ID         int64      `json:"id" example:"1"`
	Name       string     `json:"name" example:"Platform"`
	Color      string     `json:"color,omitempty" enum:"gray,red,orange,yellow,green,teal,blue,purple,pink"`
	ArchivedAt *time.Time `json:"archived_at"`
}

type TeamBoardList struct {
	Boards []TeamBoard `json:"boards"`
}

type TeamNameList struct {
	Teams []api.TeamName `json:"teams"`
}

type GrantPath struct {
	api.PathID

	TeamID int64 `path:"team_id" example:"2"`
}

type setGrantInput struct {
	GrantPath

	Body TeamRole
}

func (h handlers) registerGrants(to *api.API) {
	api.Register(to, "GET /teams/{id}/boards", api.Doc{
		ID: "listTeamBoards", Tag: tag, Summary: "List a team's boards", Description: "Only those that the caller can see.",
		Errors: []int{http.StatusForbidden},
	}, h.listBoards)
	api.Register(to, "GET /boards/{id}/teams", api.Doc{ID: "listBoardTeams", Tag: tag, Summary: "List a board's teams"}, h.listGrants)
	api.Register(to, "GET /boards/{id}/mentionable-teams", api.Doc{
		ID: "listMentionableTeams", Tag: tag, Summary: "List the teams that a comment can mention",
		Description: "The board's teams, then others with somebody on the board, up to 500. A guest gets only the board's.",
	}, h.listMentionable)
	api.Register(to, "PUT /boards/{id}/teams/{team_id}", api.Doc{
		ID: "setBoardTeam", Tag: tag, Summary: "Add a team to a board, or change its role",
		Description: "For the board's owners. Each person's role is the strongest of their own and their teams'.",
	}, h.setGrant)
	api.Register(to, "DELETE /boards/{id}/teams/{team_id}", api.Doc{
		ID: "removeBoardTeam", Tag: tag, Summary: "Take a team off a board",
		Description: "For the board's owners. Those who had the board only through the team are taken off their cards.",
	}, h.removeGrant)
}

func (h handlers) listBoards(ctx context.Context, in *api.PathID) (*api.Reply[TeamBoardList], error) {
	if _, err := readTeam(ctx, h.db.Queries, in.ID); err != nil {
		return nil, err
	}
	rows, err := h.db.TeamListBoards(ctx, dbgen.TeamListBoardsParams{TeamID: in.ID, ViewerID: api.UserID(ctx)})
	return api.Answer(TeamBoardList{Boards: api.Map(rows, func(row dbgen.TeamListBoardsRow) TeamBoard {
		return TeamBoard{ID: row.ID, Name: row.Name, Color: row.Color, ArchivedAt: row.ArchivedAt, TeamRole: TeamRole{row.Role}}
	})}, err)
}

func (h handlers) listGrants(ctx context.Context, in *api.PathID) (*api.Reply[BoardTeamList], error) {
	return api.Answer(postgres.Read(ctx, h.db, func(ctx context.Context, q *dbgen.Queries) (BoardTeamList, error) {
		if _, err := api.RequireBoard(ctx, q, in.ID); err != nil {
			return BoardTeamList{}, err
		}
		rows, err := q.TeamGrantList(ctx, in.ID)
		return BoardTeamList{Teams: api.Map(rows, func(row dbgen.TeamGrantListRow) BoardTeam {
			return BoardTeam{api.TeamName{ID: row.ID, Name: row.Name, Handle: row.Handle}, TeamRole{row.Role}, row.MemberCount}
		})}, err
	}))
}

func (h handlers) listMentionable(ctx context.Context, in *api.PathID) (*api.Reply[TeamNameList], error) {
	return api.Answer(postgres.Read(ctx, h.db, func(ctx context.Context, q *dbgen.Queries) (TeamNameList, error) {
		if _, err := api.RequireBoard(ctx, q, in.ID); err != nil {
			return TeamNameList{}, err
		}
		rows, err := q.TeamListMentionable(ctx, dbgen.TeamListMentionableParams{BoardID: in.ID, ViewerID: api.UserID(ctx)})
		return TeamNameList{Teams: api.Map(rows, func(row dbgen.TeamListMentionableRow) api.TeamName { return api.TeamName(row) })}, err
	}))
}

func (h handlers) setGrant(ctx context.Context, in *setGrantInput) (*api.Reply[BoardTeam], error) {
	return api.Answer(postgres.Write(ctx, h.db, touches(ctx, "boards", in.ID), func(ctx context.Context, q *dbgen.Queries) (BoardTeam, error) {
		err := q.TeamGrantSet(ctx, dbgen.TeamGrantSetParams{Actor: api.UserID(ctx), BoardID: in.ID, TeamID: in.TeamID, Role: in.Body.Role})
		if err != nil {
			return BoardTeam{}, err
		}
		team, err := readTeam(ctx, q, in.TeamID)
		return BoardTeam{team.TeamName, in.Body, team.MemberCount}, err
	}))
}

func (h handlers) removeGrant(ctx context.Context, in *GrantPath) (*api.Nothing, error) {
	return api.Done(postgres.Exec(ctx, h.db, touches(ctx, "boards", in.ID), func(ctx context.Context, q *dbgen.Queries) error {
		return q.TeamGrantRemove(ctx, dbgen.TeamGrantRemoveParams{Actor: api.UserID(ctx), BoardID: in.ID, TeamID: in.TeamID})
	}))
}
