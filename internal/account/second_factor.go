package account

import (
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"image/png"
	"net/http"
	"strings"

	"github.com/pquerna/otp/totp"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
	"example.com/laneway/internal/vault"
)

const secondFactorTag = "One-time codes"

type SecondFactorKey struct {
	Key    string `json:"key" example:"N3EXAMPLE7ONLY4Q2ZKD6WBT5HN3EXAM" doc:"To type into an authenticator app"`
	URL    string `json:"url" example:"otpauth://totp/Laneway:release@example.com?secret=N3EXAMPLE7ONLY4Q2ZKD6WBT5HN3EXAM"`
	QRCode string `json:"qr_code" example:"data:image/png;base64,iVBORw0KGgo=" doc:"That URL as a picture"`
}

// A Confirmation shows that a session is in its owner's hands.
type Confirmation struct {
	Password    string `json:"password,omitempty" maxLength:"1000" format:"password"`
	CurrentCode string `json:"current_code,omitempty" maxLength:"100" doc:"In place of the password, for an account that has none"`
}

type NewSecondFactor struct {
	Confirmation

	Key  string `json:"key" pattern:"^[A-Z2-7]{32}$" example:"N3EXAMPLE7ONLY4Q2ZKD6WBT5HN3EXAM"`
	Code string `json:"code" maxLength:"100" example:"123456" doc:"What the app shows for that key"`
}

type RecoveryCodes struct {
	Codes []string `json:"recovery_codes" example:"[\"n3ex-ampl-e7on-ly4q\"]" doc:"Shown only now. Each works once, in place of a code."`
}

func (a *Accounts) registerSecondFactor(to *api.API) {
	api.Register(to, "POST /me/second-factor/key", api.Doc{
		ID: "createSecondFactorKey", Tag: secondFactorTag, Summary: "Make a key for an authenticator app", NoKey: true, SetsUpSecondFactor: true,
		Description: "Nothing changes until it is confirmed. Not with an API token.",
	}, a.createKey)
	api.Register(to, "PUT /me/second-factor", api.Doc{
		ID: "setSecondFactor", Tag: secondFactorTag, Summary: "Turn one-time codes on, or move them to another key", NoKey: true, SetsUpSecondFactor: true,
		Description: "Ends the caller's other sessions, and replaces their recovery codes. Not with an API token.",
	}, a.setSecondFactor)
	api.Register(to, "DELETE /me/second-factor", api.Doc{
		ID: "removeSecondFactor", Tag: secondFactorTag, Summary: "Turn one-time codes off", NoKey: true,
		Description: "Unless an admin requires them. Not with an API token.", Errors: []int{http.StatusConflict},
	}, a.removeSecondFactor)
	api.Register(to, "POST /me/second-factor/recovery-codes", api.Doc{
		ID: "replaceRecoveryCodes", Tag: secondFactorTag, Summary: "Make new recovery codes", NoKey: true,
		Description: "The old ones stop working. Not with an API token.",
	}, a.replaceRecoveryCodes)
	api.Register(to, "DELETE /accounts/{id}/second-factor", api.Doc{
		ID: "resetSecondFactor", Tag: adminTag, Summary: "Turn off someone's one-time codes",
		Description: "For signed-in admins, and not for their own account. It ends the account's sessions.",
	}, a.resetSecondFactor)
}

func (a *Accounts) createKey(ctx context.Context, _ *api.Nothing) (*api.Reply[SecondFactorKey], error) {
	user, err := a.signedInUser(ctx)
	if err != nil {
		return nil, err
	}
	key, err := totp.Generate(totp.GenerateOpts{Issuer: "Laneway", AccountName: user.Email})
	if err != nil {
		return nil, err
	}
	const pixels = 400
	picture, err := key.Image(pixels, pixels)
	if err != nil {
		return nil, err
	}
	var encoded bytes.Buffer
	err = png.Encode(&encoded, picture)
	return api.Answer(SecondFactorKey{
		Key: key.Secret(), URL: key.URL(), QRCode: "data:image/png;base64," + base64.StdEncoding.EncodeToString(encoded.Bytes()),
	}, err)
}

func (a *Accounts) setSecondFactor(ctx context.Context, in *attempt[NewSecondFactor]) (*api.Reply[RecoveryCodes], error) {
	user, err := a.signedInUser(ctx)
	if err != nil {
		return nil, err
	}
	step := matchStep(in.Body.Key, in.Body.Code)
	if step == nil {
		return nil, api.NewProblem(http.StatusForbidden, "wrong_code", "That code is wrong. Check the key in the app, and the phone's clock.")
	}
	if err := a.confirm(ctx, user, in.Body.Confirmation, in.address); err != nil {
		return nil, err
	}
	codes, hashes := newRecoveryCodes()
	return api.Answer(RecoveryCodes{Codes: codes}, a.db.SecondFactorSet(ctx, dbgen.SecondFactorSetParams{
		CredentialID: credentialID(ctx), SealedKey: a.Vault.Seal(vault.SecondFactorScope(user.ID), in.Body.Key), Step: *step, RecoveryHashes: hashes,
	}))
}

func (a *Accounts) removeSecondFactor(ctx context.Context, in *attempt[Confirmation]) (*api.Nothing, error) {
	user, err := a.signedInUser(ctx)
	if err != nil {
		return nil, err
	}
	err = a.confirm(ctx, user, in.Body, in.address)
	if err == nil {
		err = a.db.SecondFactorRemove(ctx, credentialID(ctx))
	} else if errors.Is(err, errNothingToConfirm) { // they are off already
		err = nil
	}
	return api.Done(err)
}

func (a *Accounts) replaceRecoveryCodes(ctx context.Context, in *attempt[Confirmation]) (*api.Reply[RecoveryCodes], error) {
	user, err := a.signedInUser(ctx)
	if err != nil {
		return nil, err
	}
	if err := a.confirm(ctx, user, in.Body, in.address); err != nil {
		return nil, err
	}
	codes, hashes := newRecoveryCodes()
	return api.Answer(RecoveryCodes{Codes: codes},
		a.db.RecoveryCodesReplace(ctx, dbgen.RecoveryCodesReplaceParams{CredentialID: credentialID(ctx), RecoveryHashes: hashes}))
}

var errNothingToConfirm = api.NewProblem(http.StatusForbidden, "no_password",
	"This account has no password, so its second factor is set up at the sign-on provider.")

// confirm checks the password. An account that gave that up for a sign-on keeps its codes, and confirms with one of those.
func (a *Accounts) confirm(ctx context.Context, user dbgen.User, with Confirmation, address string) error {
	if user.PasswordHash != "" {
		_, err := a.checkCurrentPassword(ctx, user, with.Password, address)
		return err
	}
	on, err := a.useCodeIfOn(ctx, user.ID, with.CurrentCode)
	if err == nil && !on {
		return errNothingToConfirm
	}
	return err
}

func (a *Accounts) resetSecondFactor(ctx context.Context, in *api.PathID) (*api.Nothing, error) {
	err := postgres.Exec(ctx, a.db, postgres.Touches{ReadCommitted: true}, func(ctx context.Context, q *dbgen.Queries) error {
		return q.SecondFactorResetAsAdmin(ctx, dbgen.SecondFactorResetAsAdminParams{CredentialID: credentialID(ctx), UserID: in.ID})
	})
	if err == nil {
		a.Log.InfoContext(ctx, "one-time codes reset", "admin", api.UserID(ctx), "user", in.ID)
	}
	return api.Done(err)
}

// ResetSecondFactor turns a user's one-time codes off and, if they were on, ends their sessions.
func ResetSecondFactor(ctx context.Context, db *postgres.DB, email string) error {
	user, err := db.UserGetForSignIn(ctx, strings.TrimSpace(email))
	if err != nil {
		return api.OrNotFound(err, "user")
	}
	return db.SecondFactorReset(ctx, user.ID)
}
