package account

import (
	"context"
	"crypto/sha256"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/jackc/pgx/v5"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
)

type claims struct {
	jwt.RegisteredClaims

	UserID    int64 `json:"uid"`
	SessionID int64 `json:"sid"`
}

func (a *Accounts) signToken(userID, sessionID int64) (string, error) {
	return sign(a.SigningKey, claims{RegisteredClaims: expiringIn(a.AccessTokenTTL), UserID: userID, SessionID: sessionID})
}

func (a *Accounts) parseToken(token string, option jwt.ParserOption) (parsed claims, err error) {
	err = verify(a.SigningKey, token, &parsed, option)
	return parsed, err
}

// keyFor derives a key for one purpose, so that nothing signed with it can pass for an access token or for another kind.
func (a *Accounts) keyFor(purpose string) []byte {
	key := sha256.Sum256(slices.Concat([]byte(purpose), a.SigningKey))
	return key[:]
}

func expiringIn(lifetime time.Duration) jwt.RegisteredClaims {
	return jwt.RegisteredClaims{ExpiresAt: jwt.NewNumericDate(time.Now().Add(lifetime))}
}

func sign(key []byte, claims jwt.Claims) (string, error) {
	return jwt.NewWithClaims(jwt.SigningMethodHS256, claims).SignedString(key)
}

func verify(key []byte, token string, into jwt.Claims, option jwt.ParserOption) error {
	_, err := jwt.ParseWithClaims(token, into, func(*jwt.Token) (any, error) { return key, nil },
		jwt.WithValidMethods([]string{jwt.SigningMethodHS256.Alg()}), jwt.WithStrictDecoding(), option)
	return err
}

// Authenticate asks the database each time whether the token is still valid, which is what makes signing out or
// revoking immediate on every instance.
func (a *Accounts) Authenticate(ctx context.Context, token string) (api.Caller, error) {
	if strings.HasPrefix(token, tokenPrefix) {
		return a.authenticateAPIToken(ctx, token)
	}
	parsed, err := a.parseToken(token, jwt.WithExpirationRequired())
	if err != nil {
		return api.Caller{}, api.ErrUnauthenticated
	}
	return a.authenticateSession(ctx, parsed)
}

func (a *Accounts) authenticateSession(ctx context.Context, parsed claims) (api.Caller, error) {
	session, err := a.sessions.Get(ctx, parsed.SessionID)
	switch {
	case errors.Is(err, pgx.ErrNoRows), err == nil && session.UserID != parsed.UserID:
		return api.Caller{}, api.ErrUnauthenticated
	case err != nil:
		return api.Caller{}, err
	case session.Paused:
		err = api.ErrSecondFactorRequired
	}
	return api.Caller{UserID: parsed.UserID, CredentialID: parsed.SessionID, ExpiresAt: parsed.ExpiresAt.Time}, err
}

func findSessions(ctx context.Context, q *dbgen.Queries, ids []int64) (map[int]dbgen.SessionFindEachRow, error) {
	rows, err := q.SessionFindEach(ctx, ids)
	return api.ByKey(rows, func(row dbgen.SessionFindEachRow) int { return int(row.Index) }), err
}
