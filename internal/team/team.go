// Package team is teams: their people, and the roles that they are given on boards.
package team

import (
	"context"
	"net/http"
	"strings"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

const tag = "Teams"

type handlers struct{ db *postgres.DB }

func Register(to *api.API, db *postgres.DB) {
	h := handlers{db}
	api.Register(to, "GET /teams", api.Doc{
		ID: "listTeams", Tag: tag, Summary: "List all teams", Description: "For everyone but guests. The caller's own come first, then by name.",
		Errors: []int{http.StatusForbidden},
	}, h.list)
	api.Register(to, "GET /teams/{id}", api.Doc{ID: "getTeam", Tag: tag, Summary: "Get a team", Errors: []int{http.StatusForbidden}}, h.get)
	h.registerEdit(to)
	h.registerMembers(to)
	h.registerGrants(to)
}

type Team struct {
	api.TeamName

	Description   string  `json:"description" example:"Brand and product design"`
	ProviderGroup *string `json:"provider_group" example:"design" doc:"The single sign-on group that fills it"`
	MemberCount   int64   `json:"member_count" example:"6"`
	HasMaintainer bool    `json:"has_maintainer" doc:"False when none is active, so that only admins can manage it"`
	IsMember      bool    `json:"is_member" doc:"Whether the caller is on it"`
	CanManage     bool    `json:"can_manage" doc:"Whether the caller is one of its maintainers, or an admin"`
}

type TeamPage struct {
	Teams      []Team  `json:"teams"`
	NextCursor *string `json:"next_cursor"`
}

type Search struct {
	api.Paging

	Query string `query:"q" maxLength:"254" doc:"Part of a name or handle"`
}

// A listKey is a place in a list of teams or of people. Each has a leading group, and then the others.
type listKey struct {
	Other bool   `json:"other"`
	Name  string `json:"name"`
	ID    int64  `json:"id"`
}

func (h handlers) list(ctx context.Context, in *Search) (*api.Reply[TeamPage], error) {
	if err := api.RefuseGuest(ctx, h.db.Queries, "see teams"); err != nil {
		return nil, err
	}
	var after listKey
	if err := in.ReadCursor(&after); err != nil {
		return nil, err
	}
	rows, err := h.db.TeamList(ctx, dbgen.TeamListParams{
		ViewerID: api.UserID(ctx), Query: strings.TrimSpace(in.Query),
		AfterOther: after.Other, AfterName: after.Name, AfterID: after.ID, RowLimit: in.FetchLimit(),
	})
	rows, next := api.CutPage(rows, in.PageSize, func(row dbgen.TeamSummary) listKey { return listKey{!row.IsMember, row.NameKey, row.ID} })
	return api.Answer(TeamPage{Teams: api.Map(rows, newTeam), NextCursor: next}, err)
}

func (h handlers) get(ctx context.Context, in *api.PathID) (*api.Reply[Team], error) {
	return api.Answer(readTeam(ctx, h.db.Queries, in.ID))
}

// readTeam is also the access check of every read of a team's people or boards.
func readTeam(ctx context.Context, q *dbgen.Queries, id int64) (Team, error) {
	if err := api.RefuseGuest(ctx, q, "see teams"); err != nil {
		return Team{}, err
	}
	row, err := q.TeamGet(ctx, dbgen.TeamGetParams{ID: id, ViewerID: api.UserID(ctx)})
	return newTeam(row), api.OrNotFound(err, "team")
}

func newTeam(row dbgen.TeamSummary) Team {
	return Team{
		TeamName:    api.TeamName{ID: row.ID, Name: row.Name, Handle: row.Handle},
		Description: row.Description, ProviderGroup: row.ProviderGroup, MemberCount: row.MemberCount,
		HasMaintainer: row.HasMaintainer, IsMember: row.IsMember, CanManage: row.CanManage,
	}
}

// touches describes a write that starts from these rows. Changes to one team wait for its row, and would only
// abort each other if their snapshots were taken before that wait.
func touches(ctx context.Context, table string, ids ...int64) postgres.Touches {
	t := api.Touches(ctx, table, ids...)
	t.ReadCommitted = true
	return t
}
