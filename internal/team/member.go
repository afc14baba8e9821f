package team

import (
	"context"
	"net/http"
	"strings"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

type TeamMember struct {
	api.Person

	Maintainer   bool `json:"maintainer"`
	FromProvider bool `json:"from_provider" doc:"The team's provider_group put them here, and takes them off when they leave it"`
	Deactivated  bool `json:"deactivated,omitempty" doc:"An admin has deactivated their account"`
}

type TeamMemberPage struct {
	Members    []TeamMember `json:"members"`
	NextCursor *string      `json:"next_cursor"`
}

type TeamMemberPath struct {
	api.PathID

	UserID int64 `path:"user_id" example:"3"`
}

type TeamStanding struct {
	Maintainer *bool `json:"maintainer,omitempty" example:"true" doc:"If left out, a newcomer is not one, and anyone else stays as they are"`
}

type listMembersInput struct {
	api.PathID
	Search
}

type setMemberInput struct {
	TeamMemberPath

	Body *TeamStanding
}

func (h handlers) registerMembers(to *api.API) {
	api.Register(to, "GET /teams/{id}/members", api.Doc{
		ID: "listTeamMembers", Tag: tag, Summary: "List a team's people", Description: "Maintainers come first, then by name.",
		Errors: []int{http.StatusForbidden},
	}, h.listMembers)
	api.Register(to, "PUT /teams/{id}/members/{user_id}", api.Doc{
		ID: "setTeamMember", Tag: tag, Summary: "Add someone to a team, or make them a maintainer",
		Description: "For its maintainers, and signed-in admins. They get the team's boards at once. A guest cannot be added.",
	}, h.setMember)
	api.Register(to, "DELETE /teams/{id}/members/{user_id}", api.Doc{
		ID: "removeTeamMember", Tag: tag, Summary: "Take someone off a team",
		Description: "For its maintainers, signed-in admins, and anyone who wants to leave. " +
			"They lose the boards that they had only through it, and are taken off their cards there.",
	}, h.removeMember)
}

func (h handlers) listMembers(ctx context.Context, in *listMembersInput) (*api.Reply[TeamMemberPage], error) {
	var after listKey
	if err := in.ReadCursor(&after); err != nil {
		return nil, err
	}
	if _, err := readTeam(ctx, h.db.Queries, in.ID); err != nil {
		return nil, err
	}
	rows, err := h.db.TeamMemberList(ctx, dbgen.TeamMemberListParams{
		TeamID: in.ID, Query: strings.TrimSpace(in.Query),
		AfterOther: after.Other, AfterName: after.Name, AfterID: after.ID, RowLimit: in.FetchLimit(),
	})
	rows, next := api.CutPage(rows, in.PageSize, func(row dbgen.TeamMemberListRow) listKey { return listKey{!row.Maintainer, row.NameKey, row.ID} })
	return api.Answer(TeamMemberPage{Members: api.Map(rows, newMember), NextCursor: next}, err)
}

func (h handlers) setMember(ctx context.Context, in *setMemberInput) (*api.Reply[TeamMember], error) {
	change := dbgen.TeamMemberSetParams{Actor: api.UserID(ctx), TeamID: in.ID, UserID: in.UserID}
	if in.Body != nil {
		change.Maintainer = in.Body.Maintainer
	}
	var member TeamMember
	var read postgres.Command = func(ctx context.Context, q *dbgen.Queries) error {
		row, err := q.TeamMemberGet(ctx, dbgen.TeamMemberGetParams{TeamID: in.ID, UserID: in.UserID})
		member = newMember(dbgen.TeamMemberListRow(row))
		return err
	}
	err := postgres.Run(ctx, h.db, touches(ctx, "teams", in.ID), authorizeCredential(ctx, in.ID, false),
		postgres.Statement((*dbgen.Queries).TeamMemberSet, change), read, postgres.Reply(&member))
	return api.Answer(member, err)
}

func (h handlers) removeMember(ctx context.Context, in *TeamMemberPath) (*api.Nothing, error) {
	removal := dbgen.TeamMemberRemoveParams{Actor: api.UserID(ctx), TeamID: in.ID, UserID: in.UserID}
	var steps []postgres.Step
	if removal.UserID != removal.Actor {
		steps = append(steps, authorizeCredential(ctx, in.ID, false))
	}
	steps = append(steps, postgres.Statement((*dbgen.Queries).TeamMemberRemove, removal))
	return api.Done(postgres.Run(ctx, h.db, touches(ctx, "teams", in.ID), steps...))
}

func newMember(row dbgen.TeamMemberListRow) TeamMember {
	return TeamMember{
		Person:     api.Person{ID: row.ID, Name: row.Name, Handle: row.Handle, PictureID: row.PictureID},
		Maintainer: row.Maintainer, FromProvider: row.FromProvider, Deactivated: row.Deactivated,
	}
}
