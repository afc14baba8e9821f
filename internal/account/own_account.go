package account

import (
	"context"
	"slices"
	"strings"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

// Account is what only its user and the admins may know of a user.
type Account struct {
	User

	HasPassword       bool       `json:"has_password"`
	HasSignOn         bool       `json:"has_sign_on" doc:"Whether it is connected to the single sign-on provider"`
	SignOnLapsed      bool       `json:"sign_on_lapsed" doc:"The provider refused it, or has not confirmed it for 7 days. That paused its API tokens."`
	HasSecondFactor   bool       `json:"has_second_factor" doc:"Whether signing in asks for a one-time code"`
	RecoveryCodesLeft int        `json:"recovery_codes_left"`
	BoardsOwnedAlone  int64      `json:"boards_owned_alone" doc:"How many of its boards have no other active owner"`
	CreatedAt         time.Time  `json:"created_at"`
	DeactivatedAt     *time.Time `json:"deactivated_at"`
}

type NameChange struct {
	Name string `json:"name" minLength:"1" maxLength:"200" example:"Release Manager"`
}

type PasswordChange struct {
	Current       string `json:"current_password" maxLength:"1000" format:"password"`
	New           string `json:"new_password" minLength:"8" maxLength:"1000" format:"password"`
	KeepAPITokens bool   `json:"keep_api_tokens,omitempty" doc:"Without this, they are revoked"`
}

func (a *Accounts) registerOwnAccount(to *api.API) {
	api.Register(to, "GET /me/account", api.Doc{ID: "getMyAccount", Tag: tag, Summary: "See how the caller signs in"},
		func(ctx context.Context, _ *api.Nothing) (*api.Reply[Account], error) {
			return api.Answer(a.readAccount(ctx, api.UserID(ctx)))
		})
	api.Register(to, "PATCH /me", api.Doc{
		ID: "editMe", Tag: tag, Summary: "Change the caller's name", Description: "The handle stays. Not with an API token.",
	}, a.rename)
	api.Register(to, "PUT /me/password", api.Doc{
		ID: "changePassword", Tag: tag, Summary: "Change the caller's password", NoKey: true,
		Description: "Ends every session but this one, and disconnects single sign-on. Not with an API token.",
	}, a.changePassword)
}

func (a *Accounts) rename(ctx context.Context, in *struct{ Body NameChange }) (*api.Reply[User], error) {
	touches := api.Touches(ctx, "users", api.UserID(ctx))
	return api.Answer(postgres.Write(ctx, a.db, touches, postgres.Then(func(ctx context.Context, q *dbgen.Queries) error {
		return q.UserRename(ctx, dbgen.UserRenameParams{CredentialID: credentialID(ctx), Name: strings.TrimSpace(in.Body.Name)})
	}, api.UserID(ctx), readUser)))
}

func (a *Accounts) changePassword(ctx context.Context, in *attempt[PasswordChange]) (*api.Nothing, error) {
	if a.SignOn.Only {
		return nil, errPasswordsOff
	}
	user, err := a.signedInUser(ctx)
	if err != nil {
		return nil, err
	}
	user, err = a.checkCurrentPassword(ctx, user, in.Body.Current, in.address)
	if err != nil {
		return nil, err
	}
	hash, err := hashPassword(ctx, in.Body.New)
	if err != nil {
		return nil, err
	}
	return api.Done(a.db.UserChangePassword(ctx, dbgen.UserChangePasswordParams{
		CredentialID: credentialID(ctx), OldHash: user.PasswordHash, NewHash: hash, KeepAPITokens: in.Body.KeepAPITokens,
	}))
}

func (a *Accounts) readAccount(ctx context.Context, id int64) (Account, error) {
	row, err := a.db.AccountGet(ctx, id)
	return a.newAccount(row), err
}

func (a *Accounts) newAccount(row dbgen.Account) Account {
	return Account{
		User:        User{Person: api.Person{ID: row.ID, Name: row.Name, Handle: row.Handle, IsGuest: row.IsGuest, PictureID: row.PictureID}, Email: row.Email, IsAdmin: row.IsAdmin},
		HasPassword: row.HasPassword, HasSignOn: slices.Contains(row.Issuers, a.SignOn.Issuer),
		SignOnLapsed: row.SignOnLapsed, HasSecondFactor: row.HasSecondFactor, RecoveryCodesLeft: int(row.RecoveryCodesLeft),
		BoardsOwnedAlone: row.BoardsOwnedAlone, CreatedAt: row.CreatedAt, DeactivatedAt: row.DeactivatedAt,
	}
}
