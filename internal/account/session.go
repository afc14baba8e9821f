package account

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/jackc/pgx/v5"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
)

const (
	sessionCookie = "laneway_session"
	// sessionLifetime is the cookie's, from its last renewal. session_expiry, in db/functions, may end a session sooner.
	sessionLifetime = 30 * 24 * time.Hour
)

type Session struct {
	AccessToken string `json:"access_token"`
	ExpiresIn   int    `json:"expires_in" example:"900" doc:"Seconds for which the access token is valid"`
	User        User   `json:"user"`

	NeedsSecondFactor bool       `json:"needs_second_factor,omitempty" doc:"An admin requires one-time codes, and the token serves only to set them up"`
	SignOnBy          *time.Time `json:"sign_on_by,omitempty" doc:"Given in a session's last hour, if the provider has to confirm its user again"`
}

type sessionOutput struct {
	SetCookie []http.Cookie `header:"Set-Cookie"`
	Body      Session
}

type renewInput struct {
	Secret string `cookie:"laneway_session"`
}

type signOutInput struct {
	Secret        string `cookie:"laneway_session"`
	Authorization string `header:"Authorization" hidden:"true"`
}

type signOutOutput struct {
	SetCookie []http.Cookie `header:"Set-Cookie"`
}

func (a *Accounts) registerSessions(to *api.API) {
	api.Register(to, "POST /auth/refresh", api.Doc{
		ID: "refresh", Tag: tag, Summary: "Get a new access token", Public: true,
		Description: "Needs the cookie that signing in set.", Errors: []int{http.StatusUnauthorized},
	}, a.renew)
	api.Register(to, "POST /auth/logout", api.Doc{
		ID: "logout", Tag: tag, Summary: "Sign out", Public: true,
		Description: "Ends the session of the cookie or of the bearer token, at once and on every instance.",
	}, a.signOut)
}

func (a *Accounts) renew(ctx context.Context, in *renewInput) (*sessionOutput, error) {
	device := api.DeviceOf(ctx)
	session, err := a.db.Quick.SessionRenew(ctx, dbgen.SessionRenewParams{
		SecretHash: api.HashSecret(in.Secret), UserAgent: device.UserAgent, Address: device.Address,
	})
	if errors.Is(err, pgx.ErrNoRows) {
		return nil, api.ErrUnauthenticated
	}
	if err != nil {
		return nil, err
	}
	user, err := readUser(ctx, a.db.Quick, session.UserID)
	if err != nil {
		return nil, err
	}
	return a.sessionOutput(user, session, in.Secret)
}

func (a *Accounts) signOut(ctx context.Context, in *signOutInput) (*signOutOutput, error) {
	session := dbgen.SessionDeleteParams{SecretHash: api.HashSecret(in.Secret)}
	// An expired token may still end its own session.
	if parsed, err := a.parseToken(api.BearerToken(in.Authorization), jwt.WithoutClaimsValidation()); err == nil {
		session.ID = parsed.SessionID
	}
	expired := []http.Cookie{a.expiredCookie(sessionCookie), a.expiredCookie(signOnCookie), a.fileCookie("", -time.Second)}
	return &signOutOutput{SetCookie: expired}, a.db.Quick.SessionDelete(ctx, session)
}

func (a *Accounts) sessionOutput(user User, session dbgen.SessionRenewRow, secret string) (*sessionOutput, error) {
	token, err := a.signToken(user.ID, session.ID)
	if err != nil {
		return nil, err
	}
	body := Session{AccessToken: token, ExpiresIn: int(a.AccessTokenTTL.Seconds()), User: user, NeedsSecondFactor: session.Paused}
	if time.Until(session.ExpiresAt) < time.Hour {
		body.SignOnBy = &session.ExpiresAt
	}
	forFiles, err := a.newFileCookie(user.ID, session.ID)
	return &sessionOutput{SetCookie: []http.Cookie{a.cookie(sessionCookie, secret, sessionLifetime), forFiles}, Body: body}, err
}

func (a *Accounts) cookie(name, value string, lifetime time.Duration) http.Cookie {
	return http.Cookie{ //nolint:gosec // Secure would lose the cookie on a plain-HTTP address
		Name: name, Value: value, MaxAge: int(lifetime.Seconds()), Path: a.PublicURL.Path + api.Prefix + "/auth",
		HttpOnly: true, SameSite: http.SameSiteStrictMode, Secure: a.PublicURL.Scheme == "https",
	}
}

func (a *Accounts) expiredCookie(cookie string) http.Cookie {
	return a.cookie(cookie, "", -time.Second)
}
