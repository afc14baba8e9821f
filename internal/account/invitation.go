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

const whoInvites = "For signed-in admins and, if the instance allows it, for a board's owners who invite guests to it."

type NewInvitation struct {
	BoardID    *int64 `json:"board_id,omitempty" doc:"A board of yours that the new user joins"`
	Role       string `json:"role,omitempty" enum:"owner,editor,commenter,viewer" default:"editor" doc:"Their role on that board"`
	TeamID     *int64 `json:"team_id,omitempty" doc:"A team that they join"`
	Maintainer bool   `json:"maintainer,omitempty" doc:"Whether they maintain that team"`
	Guest      bool   `json:"guest,omitempty" doc:"Whether the new account is a guest's"`
}

func (n NewInvitation) touches(ctx context.Context) postgres.Touches {
	touches := postgres.Touches{Actor: api.UserID(ctx)}
	if n.BoardID != nil {
		touches = touches.And("boards", *n.BoardID)
	}
	if n.TeamID != nil {
		touches = touches.And("teams", *n.TeamID)
	}
	return touches
}

type Invitation struct {
	ID          int64     `json:"id"`
	Email       *string   `json:"email" doc:"Null for a link that is not for anyone in particular"`
	InvitedBy   string    `json:"invited_by"`
	InvitedByID int64     `json:"invited_by_id"`
	BoardName   *string   `json:"board_name"`
	Role        string    `json:"role" enum:"owner,editor,commenter,viewer"`
	TeamID      *int64    `json:"team_id"`
	TeamName    *string   `json:"team_name"`
	Maintainer  bool      `json:"maintainer"`
	Guest       bool      `json:"guest"`
	Mail        string    `json:"mail,omitempty" enum:"sent,pending,failed" doc:"What came of its mail, if it has one"`
	MailError   string    `json:"mail_error,omitempty" doc:"Why the last attempt to send that failed"`
	CreatedAt   time.Time `json:"created_at"`
	ExpiresAt   time.Time `json:"expires_at"`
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
	TeamName  *string `json:"team_name"`
	Email     *string `json:"email" doc:"The address that a new account with a password must have"`
	Guest     bool    `json:"guest"`
}

func (a *Accounts) registerInvitations(to *api.API) {
	adminsOnly := []int{http.StatusForbidden}
	api.Register(to, "POST /invitations", api.Doc{
		ID: "createInvitation", Tag: tag, Summary: "Make an invitation link", Status: http.StatusCreated,
		Description: whoInvites + " The link works once, within 7 days.", Errors: []int{http.StatusForbidden, http.StatusNotFound},
	}, a.invite)
	api.Register(to, "GET /invitations", api.Doc{
		ID: "listInvitations", Tag: tag, Summary: "List open invitations", Errors: adminsOnly,
	}, a.listInvitations)
	api.Register(to, "GET /boards/{id}/invitations", api.Doc{
		ID: "listBoardInvitations", Tag: tag, Summary: "List the open invitations to a board", Description: "For its owners.", Errors: []int{http.StatusForbidden},
	}, a.listInvitationsOfBoard)
	api.Register(to, "DELETE /invitations/{id}", api.Doc{
		ID: "deleteInvitation", Tag: tag, Summary: "Withdraw an invitation", Description: "For signed-in admins, and the owners of its board.",
	}, a.withdrawInvitation)
	api.Register(to, "POST /auth/invitation", api.Doc{
		ID: "previewInvitation", Tag: tag, Summary: "See what an invitation is for", Public: true, Errors: []int{http.StatusForbidden},
	}, a.previewInvitation)
}

func (a *Accounts) invite(ctx context.Context, in *struct{ Body NewInvitation }) (*api.Reply[CreatedInvitation], error) {
	link := api.NewInvitationLink(a.PublicURL)
	invitation, err := postgres.Write(ctx, a.db, postgres.Touches{}, thenReadInvitation(link, func(ctx context.Context, q *dbgen.Queries) error {
		return q.InvitationCreate(ctx, dbgen.InvitationCreateParams{
			CredentialID: credentialID(ctx), SecretHash: link.Hash, BoardID: in.Body.BoardID, Role: in.Body.Role,
			TeamID: in.Body.TeamID, Maintainer: in.Body.Maintainer, IsGuest: in.Body.Guest,
		})
	}))
	created := CreatedInvitation{Invitation: invitation, Token: link.Token, URL: link.URL}
	return api.Answer(created, cmp.Or(err, api.RefuseRepeatedSecret(ctx, "invitation", invitation.ID)))
}

// thenReadInvitation runs a command that gives an invitation this link, and reads that invitation.
func thenReadInvitation(link api.Link, command postgres.Command) postgres.Func[Invitation] {
	return func(ctx context.Context, q *dbgen.Queries) (Invitation, error) {
		if err := command(ctx, q); err != nil {
			return Invitation{}, err
		}
		row, err := q.InvitationGet(ctx, link.Hash)
		if err != nil {
			return Invitation{}, api.OrNotFound(err, "invitation")
		}
		return newInvitation(row), nil
	}
}

func (a *Accounts) listInvitationsOfBoard(ctx context.Context, in *api.PathID) (*api.Reply[InvitationList], error) {
	return api.Answer(postgres.Read(ctx, a.db, func(ctx context.Context, q *dbgen.Queries) (InvitationList, error) {
		if err := q.InvitationAuthorizeBoard(ctx, dbgen.InvitationAuthorizeBoardParams{Actor: api.UserID(ctx), BoardID: in.ID}); err != nil {
			return InvitationList{}, err
		}
		rows, err := q.InvitationListOfBoard(ctx, in.ID)
		return InvitationList{Invitations: api.Map(rows, newInvitation)}, err
	}))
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
		TeamName: row.TeamName, Email: row.Email, Guest: row.IsGuest,
	}, err)
}

func (a *Accounts) readInvitation(ctx context.Context, token string) (dbgen.OpenInvitation, error) {
	row, err := a.db.InvitationGet(ctx, api.HashSecret(token))
	if errors.Is(err, pgx.ErrNoRows) {
		err = api.NewProblem(http.StatusForbidden, "invalid_invitation", "This link has been used, withdrawn or has expired. Ask for a new one.")
	}
	return row, err
}

// touchesOfAccepting names the boards that an invitation leads to. Whoever accepts it cannot see them yet.
func (a *Accounts) touchesOfAccepting(ctx context.Context, secretHash []byte) (postgres.Touches, error) {
	boards, err := a.db.InvitationListBoards(ctx, secretHash)
	return postgres.Touches{Boards: boards}, err
}

// SetupURL makes a link that creates the first admin, or returns "" if there is one.
func (a *Accounts) SetupURL(ctx context.Context) (string, error) {
	link := api.NewInvitationLink(a.PublicURL)
	created, err := a.db.InvitationCreateForSetup(ctx, link.Hash)
	if err != nil || created == 0 {
		return "", err
	}
	return link.URL, nil
}

func newInvitation(row dbgen.OpenInvitation) Invitation {
	return Invitation{
		ID: row.ID, Email: row.Email, InvitedBy: *row.InvitedByName, InvitedByID: *row.InvitedBy,
		BoardName: row.BoardName, Role: row.Role, TeamID: row.TeamID, TeamName: row.TeamName, Maintainer: row.Maintainer, Guest: row.IsGuest,
		Mail: row.MailState, MailError: row.MailError, CreatedAt: row.CreatedAt, ExpiresAt: row.ExpiresAt,
	}
}
