package account

import (
	"context"
	"net/http"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"example.com/laneway/internal/api"
)

// An <img> cannot send a bearer token, so a session has a second cookie, which only reads of files accept.
// It names the session, and so ends with it.

func (a *Accounts) newFileCookie(userID, sessionID int64) (http.Cookie, error) {
	value, err := sign(a.keyFor(api.FileCookie), claims{RegisteredClaims: expiringIn(sessionLifetime), UserID: userID, SessionID: sessionID})
	return a.fileCookie(value, sessionLifetime), err
}

func (a *Accounts) fileCookie(value string, lifetime time.Duration) http.Cookie {
	cookie := a.cookie(api.FileCookie, value, lifetime) //nolint:gosec // a.cookie sets its attributes
	cookie.Path = a.PublicURL.Path + api.Prefix
	return cookie
}

// AuthenticateFileCookie is Authenticate for that cookie's value.
func (a *Accounts) AuthenticateFileCookie(ctx context.Context, value string) (api.Caller, error) {
	var parsed claims
	if verify(a.keyFor(api.FileCookie), value, &parsed, jwt.WithExpirationRequired()) != nil {
		return api.Caller{}, api.ErrUnauthenticated
	}
	return a.authenticateSession(ctx, parsed)
}
