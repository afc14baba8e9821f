package account

import (
	"context"
	"net/http"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

type AcceptedInvitation struct {
	BoardID int64 `json:"board_id,omitempty" doc:"Left out for an invitation that is only to a team"`
}

func (a *Accounts) registerJoinBoard(to *api.API) {
	api.Register(to, "POST /me/invitations", api.Doc{
		ID: "acceptInvitation", Tag: tag, Summary: "Join the board or team that an invitation is for",
		Description: "For a signed-in user. Someone who is on the board already keeps their role, and the link stays open.",
		Errors:      []int{http.StatusForbidden},
	}, a.joinBoard)
}

func (a *Accounts) joinBoard(ctx context.Context, in *struct{ Body InvitationToken }) (*api.Reply[AcceptedInvitation], error) {
	touches, err := a.touchesOfAccepting(ctx, api.HashSecret(in.Body.Invitation))
	if err != nil {
		return nil, err
	}
	boardID, err := postgres.Write(ctx, a.db, touches, func(ctx context.Context, q *dbgen.Queries) (int64, error) {
		return q.InvitationAcceptAsUser(ctx, dbgen.InvitationAcceptAsUserParams{
			CredentialID: credentialID(ctx), SecretHash: api.HashSecret(in.Body.Invitation),
		})
	})
	return api.Answer(AcceptedInvitation{BoardID: boardID}, err)
}
