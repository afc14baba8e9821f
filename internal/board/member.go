package board

import (
	"context"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

type MemberPath struct {
	api.PathID

	UserID int64 `path:"user_id" example:"3"`
}

type RoleGrant struct {
	Role string `json:"role" enum:"owner,editor,commenter,viewer"`
}

type setMemberInput struct {
	MemberPath

	Body RoleGrant
}

type removeMemberInput struct {
	MemberPath

	HandTo int64 `query:"hand_to" minimum:"1" doc:"A member who is assigned their open cards. It takes the editor role."`
}

type MemberCards struct {
	Total int64 `json:"total" example:"14" doc:"Cards assigned to them, archived ones too"`
	Open  int64 `json:"open" example:"3" doc:"Those that are not archived, finished or dropped"`
}

func (h handlers) registerMembers(to *api.API) {
	api.Register(to, "PUT /boards/{id}/members/{user_id}", api.Doc{
		ID: "setMember", Tag: tag, Summary: "Add a member, or change their role",
		Description: "For owners. This is the person's direct grant. The reply has their role, which a team may make stronger.",
	}, h.setMember)
	api.Register(to, "DELETE /boards/{id}/members/{user_id}", api.Doc{
		ID: "removeMember", Tag: tag, Summary: "Remove a member",
		Description: "For owners, and for anyone who wants to leave. They are taken off their cards, and hand_to is put on the open ones. " +
			"Someone who is also there through a team loses only their direct grant, and stays. With no such grant, or with hand_to, that is 409 through_team.",
	}, h.removeMember)
	api.Register(to, "GET /boards/{id}/members/{user_id}/card-count", api.Doc{
		ID: "countMemberCards", Tag: tag, Summary: "Count the cards assigned to a member",
	}, h.countMemberCards)
}

func (h handlers) setMember(ctx context.Context, in *setMemberInput) (*api.Reply[api.Member], error) {
	return api.Answer(postgres.Write(ctx, h.db, api.Touches(ctx, "boards", in.ID), func(ctx context.Context, q *dbgen.Queries) (api.Member, error) {
		err := q.MemberSet(ctx, dbgen.MemberSetParams{Actor: api.UserID(ctx), BoardID: in.ID, UserID: in.UserID, Role: in.Body.Role})
		if err != nil {
			return api.Member{}, err
		}
		row, err := q.MemberGet(ctx, dbgen.MemberGetParams{BoardID: in.ID, UserID: in.UserID})
		return api.NewMember(row), err
	}))
}

func (h handlers) removeMember(ctx context.Context, in *removeMemberInput) (*api.Nothing, error) {
	removal := dbgen.MemberRemoveParams{Actor: api.UserID(ctx), BoardID: in.ID, UserID: in.UserID}
	if in.HandTo != 0 {
		removal.SuccessorID = &in.HandTo
	}
	return api.Done(postgres.Exec(ctx, h.db, api.Touches(ctx, "boards", in.ID), func(ctx context.Context, q *dbgen.Queries) error {
		return q.MemberRemove(ctx, removal)
	}))
}

func (h handlers) countMemberCards(ctx context.Context, in *MemberPath) (*api.Reply[MemberCards], error) {
	return api.Answer(postgres.Read(ctx, h.db, func(ctx context.Context, q *dbgen.Queries) (MemberCards, error) {
		if _, err := api.RequireBoard(ctx, q, in.ID); err != nil {
			return MemberCards{}, err
		}
		counts, err := q.MemberCountCards(ctx, dbgen.MemberCountCardsParams{BoardID: in.ID, UserID: in.UserID})
		return MemberCards(counts), api.OrNotFound(err, "member")
	}))
}
