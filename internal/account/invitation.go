package account

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

type NewInvitation struct {
	BoardID *int64 `json:"board_id,omitempty" doc:"A board of yours that the new user joins"`
	Role    string `json:"role,omitempty" enum:"owner,editor,commenter,viewer" default:"editor" doc:"Their role on that board"`
}

type Invitation struct {
	ID        int64     `json:"id"`
	InvitedBy string    `json:"invited_by"`
	BoardName *string   `json:"board_name"`
	Role      string    `json:"role" enum:"owner,editor,commenter,viewer"`
	CreatedAt time.Time `json:"created_at"`
	ExpiresAt time.Time `json:"expires_at"`
}

type CreatedInvitation struct {
	Invitation

	Token string `json:"token" doc:"Shown only now"`
	URL   string `json:"url" doc:"The link to pass on. It makes one account."`
}

type InvitationList struct {
	Invitations []Invitation `json:"invitations"`
}

type InvitationToken struct {
	Invitation string `json:"invitation" maxLength:"200"`
}

type InvitationPreview struct {
	Admin     bool    `json:"admin" doc:"This is the link that creates the first admin"`
	InvitedBy *string `json:"invited_by"`
	BoardID   *int64  `json:"board_id"`
	BoardName *string `json:"board_name"`
}

func (a *Accounts) registerInvitations(to *api.API) {
	adminsOnly := []int{http.StatusForbidden}
	api.Register(to, "POST /invitations", api.Doc{
		ID: "createInvitation", Tag: tag, Summary: "Make an invitation link", Status: http.StatusCreated,
		Description: "For signed-in admins. The link works once, within 7 days.", Errors: []int{http.StatusForbidden, http.StatusNotFound},
	}, a.invite)
	api.Register(to, "GET /invitations", api.Doc{
		ID: "listInvitations", Tag: tag, Summary: "List open invitations", Errors: adminsOnly,
	}, a.listInvitations)
	api.Register(to, "DELETE /invitations/{id}", api.Doc{
		ID: "deleteInvitation", Tag: tag, Summary: "Withdraw an invitation",
	}, a.withdrawInvitation)
	api.Register(to, "POST /auth/invitation", api.Doc{
		ID: "previewInvitation", Tag: tag, Summary: "See what an invitation is for", Public: true, Errors: []int{http.StatusForbidden},
	}, a.previewInvitation)
}

func (a *Accounts) invite(ctx context.Context, in *struct{ Body NewInvitation }) (*api.Reply[CreatedInvitation], error) {
	token, hash := newSecret()
	invitation, err := postgres.Write(ctx, a.db, postgres.Touches{}, func(ctx context.Context, q *dbgen.Queries) (Invitation, error) {
		_, err := q.InvitationCreate(ctx, dbgen.InvitationCreateParams{
			CredentialID: credentialID(ctx), SecretHash: hash, BoardID: in.Body.BoardID, Role: in.Body.Role,
		})
		if err != nil {
			return Invitation{}, err
		}
		row, err := q.InvitationGet(ctx, hash)
		if err != nil {
			return Invitation{}, err
		}
		return newInvitation(row), nil
	})
	created := CreatedInvitation{Invitation: invitation, Token: token, URL: a.joinURL(token)}
	return api.Answer(created, cmp.Or(err, api.RefuseRepeatedSecret(ctx, "invitation", invitation.ID)))
}

func (a *Accounts) listInvitations(ctx context.Context, _ *api.Nothing) (*api.Reply[InvitationList], error) {
	if err := a.db.UserAuthorizeAdmin(ctx, api.UserID(ctx)); err != nil {
		return nil, err
	}
	rows, err := a.db.InvitationList(ctx, api.UserID(ctx))
	return api.Answer(InvitationList{Invitations: api.Map(rows, func(row dbgen.InvitationListRow) Invitation {
		if !row.BoardVisible {
			row.OpenInvitation.BoardName = nil
		}
		return newInvitation(row.OpenInvitation)
	})}, err)
}

func (a *Accounts) withdrawInvitation(ctx context.Context, in *api.PathID) (*api.Nothing, error) {
	return api.Done(postgres.Exec(ctx, a.db, postgres.Touches{ReadCommitted: true}, func(ctx context.Context, q *dbgen.Queries) error {
		return q.InvitationDelete(ctx, dbgen.InvitationDeleteParams{CredentialID: credentialID(ctx), InvitationID: in.ID})
	}))
}

func (a *Accounts) previewInvitation(ctx context.Context, in *struct{ Body InvitationToken }) (*api.Reply[InvitationPreview], error) {
	row, err := a.readInvitation(ctx, in.Body.Invitation)
	return api.Answer(InvitationPreview{
		Admin: row.InvitedBy == nil, InvitedBy: row.InvitedByName, BoardID: row.BoardID, BoardName: row.BoardName,
	}, err)
}

func (a *Accounts) readInvitation(ctx context.Context, token string) (dbgen.OpenInvitation, error) {
	row, err := a.db.InvitationGet(ctx, hashSecret(token))
	if errors.Is(err, pgx.ErrNoRows) {
		err = api.NewProblem(http.StatusForbidden, "invalid_invitation", "This link has been used, withdrawn or has expired. Ask for a new one.")
	}
	return row, err
}

// SetupURL makes a link that creates the first admin, or returns "" if there is one.
func (a *Accounts) SetupURL(ctx context.Context) (string, error) {
	token, hash := newSecret()
	created, err := a.db.InvitationCreateForSetup(ctx, hash)
	if err != nil || created == 0 {
		return "", err
	}
	return a.joinURL(token), nil
}

// The token is in the fragment, which browsers do not send, so it stays out of proxies' logs.
func (a *Accounts) joinURL(token string) string {
	return a.PublicURL.String() + "/join#invitation=" + token
}

func newInvitation(row dbgen.OpenInvitation) Invitation {
	return Invitation{
		ID: row.ID, InvitedBy: *row.InvitedByName, BoardName: row.BoardName, Role: row.Role,
		CreatedAt: row.CreatedAt, ExpiresAt: row.ExpiresAt,
	}
}
