package account

import (
	"context"
	"net/http"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
)

type ResetLink struct {
	Token     string    `json:"token" doc:"Shown only now"`
	URL       string    `json:"url" doc:"The link to pass on"`
	ExpiresAt time.Time `json:"expires_at"`
}

type ResetPreview struct {
	User

	Mailed bool `json:"mailed" doc:"The link came from Forgot password. It sets a password, and cannot connect single sign-on."`
}

type ResetToken struct {
	Reset string `json:"reset" maxLength:"200" doc:"The token in a reset link"`
}

type PasswordReset struct {
	ResetToken

	Password string `json:"password" minLength:"8" maxLength:"1000" format:"password"`
	Code     string `json:"code,omitempty" maxLength:"100" doc:"If the account has one-time codes"`
}

func (a *Accounts) registerResetLinks(to *api.API) {
	api.Register(to, "POST /accounts/{id}/reset-link", api.Doc{
		ID: "createResetLink", Tag: adminTag, Summary: "Make a link that resets an account's password", Status: http.StatusCreated, NoKey: true,
		Description: "For signed-in admins. It works once, within 24 hours, and replaces the account's last link.",
	}, a.createResetLink)
	api.Register(to, "POST /auth/reset-link", api.Doc{
		ID: "previewResetLink", Tag: tag, Summary: "See whose a reset link is", Public: true, Errors: []int{http.StatusForbidden},
	}, a.previewResetLink)
	api.Register(to, "POST /auth/reset", api.Doc{
		ID: "resetPassword", Tag: tag, Summary: "Choose a new password, and sign in", Public: true,
		Description: "Ends the account's sessions, revokes its API tokens and disconnects single sign-on.",
		Errors:      []int{http.StatusForbidden},
	}, a.resetByLink)
}

func (a *Accounts) createResetLink(ctx context.Context, in *api.PathID) (*api.Reply[ResetLink], error) {
	link := api.NewResetLink(a.PublicURL)
	expiry, err := a.db.ResetLinkCreate(ctx, dbgen.ResetLinkCreateParams{CredentialID: credentialID(ctx), UserID: in.ID, SecretHash: link.Hash})
	if err == nil {
		a.Log.InfoContext(ctx, "reset link made", "admin", api.UserID(ctx), "user", in.ID)
	}
	return api.Answer(ResetLink{Token: link.Token, URL: link.URL, ExpiresAt: expiry}, err)
}

func (a *Accounts) previewResetLink(ctx context.Context, in *struct{ Body ResetToken }) (*api.Reply[ResetPreview], error) {
	user, err := a.userOfResetLink(ctx, in.Body.Reset)
	if err != nil {
		return nil, err
	}
	mailed, err := a.db.ResetLinkIsMailed(ctx, api.HashSecret(in.Body.Reset))
	return api.Answer(ResetPreview{User: newUser(user), Mailed: mailed}, err)
}

func (a *Accounts) resetByLink(ctx context.Context, in *struct{ Body PasswordReset }) (*sessionOutput, error) {
	if a.SignOn.Only {
		return nil, errPasswordsOff
	}
	// Checked first, so that a caller without a valid link cannot make us spend time hashing a password.
	user, err := a.userOfResetLink(ctx, in.Body.Reset)
	if err != nil {
		return nil, err
	}
	// The code comes first, or a mailbox alone could replace the password and revoke the account's tokens.
	codeShown, err := a.useCodeIfOn(ctx, user.ID, in.Body.Code)
	if err != nil {
		return nil, err
	}
	if user.PasswordHash, err = hashPassword(ctx, in.Body.Password); err != nil {
		return nil, err
	}
	err = a.db.ResetLinkUse(ctx, dbgen.ResetLinkUseParams{SecretHash: api.HashSecret(in.Body.Reset), PasswordHash: user.PasswordHash})
	if err != nil {
		return nil, err
	}
	// Sign the user in here: a separate sign-in could be throttled, after all their guesses at the forgotten password.
	return a.startSessionBy(ctx, passwordOf(user), codeShown)
}

func (a *Accounts) userOfResetLink(ctx context.Context, token string) (dbgen.User, error) {
	id, err := a.db.ResetLinkGetUser(ctx, api.HashSecret(token))
	if err != nil {
		return dbgen.User{}, err
	}
	return a.db.UserGet(ctx, id)
}
