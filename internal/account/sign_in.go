package account

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/jackc/pgx/v5"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/limit"
)

type Credentials struct {
	Email    string `json:"email" maxLength:"254" example:"release@example.com"`
	Password string `json:"password" maxLength:"1000" format:"password"`
}

// An attempt is a request that tries a password.
type attempt[T any] struct {
	Body T

	address string
}

// Resolve notes where the attempt came from.
func (in *attempt[T]) Resolve(ctx huma.Context) []error {
	in.address = limit.Network(ctx.RemoteAddr()).String()
	return nil
}

var (
	errWrongCredentials = api.NewProblem(http.StatusUnauthorized, "wrong_credentials", "The email address or the password is wrong.")
	errDeactivated      = api.NewProblem(http.StatusForbidden, "deactivated", "Your account is deactivated. An admin can reactivate it.")
	errPasswordsOff     = api.NewProblem(http.StatusForbidden, "passwords_off", "Passwords are turned off on this server. Use single sign-on.")
)

func (a *Accounts) registerSignIn(to *api.API) {
	api.Register(to, "POST /auth/login", api.Doc{
		ID: "login", Tag: tag, Summary: "Sign in", Public: true,
		Description: "Returns a short-lived access token, and sets the cookie that renews it. " +
			"An account with one-time codes is answered 403 `code_required`, with a ticket for `/auth/code`.",
		Errors: []int{http.StatusUnauthorized, http.StatusForbidden},
	}, a.signIn)
}

func (a *Accounts) signIn(ctx context.Context, in *attempt[Credentials]) (*sessionOutput, error) {
	if a.SignOn.Only {
		return nil, errPasswordsOff
	}
	user, err := a.checkPassword(ctx, strings.TrimSpace(in.Body.Email), in.Body.Password, in.address)
	if err != nil {
		return nil, err
	}
	return a.startSessionBy(ctx, passwordOf(user), false)
}

// checkCurrentPassword is checkPassword for someone who is signed in.
func (a *Accounts) checkCurrentPassword(ctx context.Context, user dbgen.User, password, address string) (dbgen.User, error) {
	user, err := a.checkPassword(ctx, user.Email, password, address)
	if errors.Is(err, errWrongCredentials) {
		// Not 401, which would tell a client that its token has run out.
		err = api.NewProblem(http.StatusForbidden, "wrong_password", "The current password is wrong.")
	}
	return user, err
}

// signedInUser refuses an API token, which must not be able to try passwords.
func (a *Accounts) signedInUser(ctx context.Context) (dbgen.User, error) {
	if err := a.db.UserAuthorizeSession(ctx, credentialID(ctx)); err != nil {
		return dbgen.User{}, err
	}
	return a.db.UserGet(ctx, api.UserID(ctx))
}

// checkPassword holds a hasher throughout, so that attempts sent all at once
// cannot all pass the throttle before the first failure is recorded.
func (a *Accounts) checkPassword(ctx context.Context, email, password, address string) (dbgen.User, error) {
	release, err := hashers.Acquire(ctx, 1)
	if err != nil {
		return dbgen.User{}, err
	}
	defer release()

	seconds, err := a.db.Quick.SignInWait(ctx, dbgen.SignInWaitParams{Email: email, Address: address})
	if err != nil {
		return dbgen.User{}, err
	}
	if wait := time.Duration(seconds) * time.Second; wait > 0 {
		return dbgen.User{}, api.RateLimited(fmt.Sprintf("Too many failed attempts. Try again in %d seconds.", seconds), wait)
	}

	user, err := a.db.Quick.UserGetForSignIn(ctx, email)
	if err != nil && !errors.Is(err, pgx.ErrNoRows) {
		return dbgen.User{}, err
	}
	if passwordMatches(password, user.PasswordHash) {
		if user.DeactivatedAt != nil {
			return dbgen.User{}, errDeactivated
		}
		return user, nil
	}
	// WithoutCancel, so that a client cannot dodge the throttle by disconnecting.
	if err := a.db.Quick.SignInRecordFailure(context.WithoutCancel(ctx), dbgen.SignInRecordFailureParams{Email: email, Address: address}); err != nil {
		return dbgen.User{}, err
	}
	return dbgen.User{}, errWrongCredentials
}
