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

// fileCookieKey differs from the access tokens' key, so that neither can pass for the other.
func (a *Accounts) fileCookieKey() []byte { return hashSecret("files " + string(a.SigningKey)) }

func (a *Accounts) newFileCookie(userID, sessionID int64) (http.Cookie, error) {
	value, err := sign(a.fileCookieKey(), claims{RegisteredClaims: expiringIn(sessionLifetime), UserID: userID, SessionID: sessionID})
	return a.fileCookie(value, sessionLifetime), err
}

func (a *Accounts) fileCookie(value string, lifetime time.Duration) http.Cookie {
	cookie := a.cookie(api.FileCookie, value, lifetime)
	cookie.Path = a.PublicURL.Path + api.Prefix
	return cookie
}

// AuthenticateFileCookie is Authenticate for that cookie's value.
func (a *Accounts) AuthenticateFileCookie(ctx context.Context, value string) (api.Caller, error) {
	var parsed claims
	if verify(a.fileCookieKey(), value, &parsed, jwt.WithExpirationRequired()) != nil {
		return api.Caller{}, api.ErrUnauthenticated
	}
	return a.authenticateSession(ctx, parsed)
}
