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
	Role string `json:"role" enum:"owner,editor,viewer"`
}

type setMemberInput struct {
	MemberPath

	Body RoleGrant
}

func (h handlers) registerMembers(to *api.API) {
	api.Register(to, "PUT /boards/{id}/members/{user_id}", api.Doc{
		ID: "setMember", Tag: tag, Summary: "Add a member, or change their role", Description: "For owners.",
	}, h.setMember)
	api.Register(to, "DELETE /boards/{id}/members/{user_id}", api.Doc{
		ID: "removeMember", Tag: tag, Summary: "Remove a member",
		Description: "For owners, and for anyone who wants to leave. Their cards are unassigned.",
	}, h.removeMember)
}

func (h handlers) setMember(ctx context.Context, in *setMemberInput) (*api.Reply[api.Member], error) {
	return api.Answer(postgres.Write(ctx, h.db, api.Touches(ctx, "boards", in.ID), func(ctx context.Context, q *dbgen.Queries) (api.Member, error) {
		err := q.MemberSet(ctx, dbgen.MemberSetParams{Actor: api.UserID(ctx), BoardID: in.ID, UserID: in.UserID, Role: in.Body.Role})
		if err != nil {
			return api.Member{}, err
		}
		user, err := q.UserGet(ctx, in.UserID)
		return api.Member{
			Person: api.Person{ID: user.ID, Name: user.Name, Handle: user.Handle}, Role: in.Body.Role, Deactivated: user.DeactivatedAt != nil,
		}, err
	}))
}

func (h handlers) removeMember(ctx context.Context, in *MemberPath) (*api.Nothing, error) {
	return api.Done(postgres.Exec(ctx, h.db, api.Touches(ctx, "boards", in.ID), func(ctx context.Context, q *dbgen.Queries) error {
		return q.MemberRemove(ctx, dbgen.MemberRemoveParams{Actor: api.UserID(ctx), BoardID: in.ID, UserID: in.UserID})
	}))
}
