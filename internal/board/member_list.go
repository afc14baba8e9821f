package board

import (
	"context"
	"strings"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

// GrantedMember is a member, with the grants of which their role is the strongest.
type GrantedMember struct {
	api.Member

	DirectRole *string `json:"direct_role,omitempty" enum:"owner,editor,commenter,viewer" doc:"What an owner gave to them in person, if anything"`
	TeamIDs    []int64 `json:"team_ids" example:"[2]" doc:"Those of the board's teams that they are on, strongest first"`
}

type MemberPage struct {
	Members    []GrantedMember `json:"members"`
	NextCursor *string         `json:"next_cursor"`
}

type listMembersInput struct {
	api.PathID
	api.Paging

	Query string `query:"q" maxLength:"254" doc:"Part of a name or handle"`
}

type memberKey struct {
	TeamOnly bool   `json:"team_only"`
	Name     string `json:"name"`
	ID       int64  `json:"member"`
}

func (h handlers) registerMemberList(to *api.API) {
	api.Register(to, "GET /boards/{id}/members", api.Doc{
		ID: "listMembers", Tag: tag, Summary: "List a board's members, and where their roles come from",
		Description: "Those with a direct grant come first, so that a large team hides no owner or guest. Then by name.",
	}, h.listMembers)
}

func (h handlers) listMembers(ctx context.Context, in *listMembersInput) (*api.Reply[MemberPage], error) {
	var after memberKey
	if err := in.ReadCursor(&after); err != nil {
		return nil, err
	}
	return api.Answer(postgres.Read(ctx, h.db, func(ctx context.Context, q *dbgen.Queries) (MemberPage, error) {
		if _, err := api.RequireBoard(ctx, q, in.ID); err != nil {
			return MemberPage{}, err
		}
		rows, err := q.MemberListWithGrants(ctx, dbgen.MemberListWithGrantsParams{
			BoardID: in.ID, Query: strings.TrimSpace(in.Query), RowLimit: in.FetchLimit(),
			AfterTeamOnly: after.TeamOnly, AfterName: after.Name, AfterID: after.ID,
		})
		rows, next := api.CutPage(rows, in.PageSize, func(row dbgen.MemberListWithGrantsRow) memberKey {
			return memberKey{row.DirectRole == nil, row.MemberProfile.NameKey, row.MemberProfile.ID}
		})
		return MemberPage{NextCursor: next, Members: api.Map(rows, func(row dbgen.MemberListWithGrantsRow) GrantedMember {
			return GrantedMember{Member: api.NewMember(row.MemberProfile), DirectRole: row.DirectRole, TeamIDs: row.TeamIDs}
		})}, err
	}))
}
