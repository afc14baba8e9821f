package account

import (
	"context"
	"net/http"
	"strings"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

type Registration struct {
	Email      string `json:"email" maxLength:"254" example:"release@example.com"`
	Name       string `json:"name" minLength:"1" maxLength:"200" example:"Release Manager"`
	Password   string `json:"password" minLength:"8" maxLength:"1000" format:"password"`
	Invitation string `json:"invitation,omitempty" maxLength:"200" doc:"The token in an invitation link. Needed unless registration is open."`
}

func (a *Accounts) registerSignUp(to *api.API) {
	api.Register(to, "POST /auth/register", api.Doc{
		ID: "register", Tag: tag, Summary: "Create an account", Public: true,
		Status: http.StatusCreated, Errors: []int{http.StatusForbidden, http.StatusConflict},
	}, a.signUp)
}

func (a *Accounts) signUp(ctx context.Context, in *struct{ Body Registration }) (*api.Reply[User], error) {
	if a.SignOn.Only {
		return nil, errPasswordsOff
	}
	r := in.Body
	if r.Invitation == "" {
		if !a.OpenRegistration {
			return nil, api.NewProblem(http.StatusForbidden, "invalid_invitation", "You need an invitation to join. Ask an admin for one.")
		}
		return api.Answer(AddUser(ctx, a.db, r, false))
	}

	// Checked first, so that a caller without an invitation cannot make us spend time hashing a password.
	if _, err := a.readInvitation(ctx, r.Invitation); err != nil {
		return nil, err
	}
	hash, err := hashPassword(ctx, r.Password)
	if err != nil {
		return nil, err
	}
	touches, err := a.touchesOfAccepting(ctx, api.HashSecret(r.Invitation))
	if err != nil {
		return nil, err
	}
	// Serializable, so that a link makes one account and two set-up links make one admin.
	return api.Answer(postgres.Write(ctx, a.db, touches, func(ctx context.Context, q *dbgen.Queries) (User, error) {
		id, err := q.InvitationAccept(ctx, dbgen.InvitationAcceptParams{
			SecretHash: api.HashSecret(r.Invitation), Email: strings.TrimSpace(r.Email), Name: strings.TrimSpace(r.Name), PasswordHash: hash,
		})
		if err != nil {
			return User{}, err
		}
		return readUser(ctx, q, id)
	}))
}

// AddUser creates an account without an invitation.
func AddUser(ctx context.Context, db *postgres.DB, r Registration, admin bool) (User, error) {
	hash, err := hashPassword(ctx, r.Password)
	if err != nil {
		return User{}, err
	}
	id, err := db.UserCreate(ctx, dbgen.UserCreateParams{
		Email: strings.TrimSpace(r.Email), Name: strings.TrimSpace(r.Name), PasswordHash: hash, IsAdmin: admin,
	})
	if err != nil {
		return User{}, err
	}
	return readUser(ctx, db.Queries, id)
}
