package api

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"example.com/laneway/internal/limit"
	"example.com/laneway/internal/postgres"
)

// Caller is whoever presented a valid token.
type Caller struct {
	UserID       int64
	CredentialID int64  // the session or the API token
	TokenName    string // empty for a session
	ReadOnly     bool
	BoardIDs     []int64   // the only ones that the token reaches, or nil for all of the user's
	ExpiresAt    time.Time // of the token
}

// An Authenticator returns ErrUnauthenticated for a token that is forged, expired or revoked.
type Authenticator func(ctx context.Context, token string) (Caller, error)

// WithTimeout authenticates, but gives up on a database that does not answer. This is the first query of every request
// and socket, so none of them hangs on an instance that is cut off.
func (authenticate Authenticator) WithTimeout(ctx context.Context, token string) (Caller, error) {
	ctx, cancel := context.WithTimeout(ctx, 15*time.Second)
	defer cancel()
	return authenticate(ctx, token)
}

var ErrUnauthenticated = NewProblem(http.StatusUnauthorized, "unauthenticated", "Sign in: the token is missing, expired or revoked.")

// ErrSecondFactorRequired comes with its Caller, for the operations whose Doc has SetsUpSecondFactor.
var ErrSecondFactorRequired = NewProblem(http.StatusForbidden, "second_factor_required", "An admin requires one-time codes. Set them up first.")

const setsUpSecondFactor = "sets up second factor"

type callerKey struct{}

// CallerOf panics in a public operation, which has no caller.
func CallerOf(ctx context.Context) Caller {
	return ctx.Value(callerKey{}).(Caller) //nolint:forcetypeassert // a missing caller must not pass as user 0
}

func UserID(ctx context.Context) int64 { return CallerOf(ctx).UserID }

// BearerToken returns the token in an Authorization header, or "".
func BearerToken(header string) string {
	scheme, token, _ := strings.Cut(header, " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(token)
}

// FileCookie stands in for a bearer token, in the operations whose Doc has ServesFile.
const FileCookie = "laneway_files"

func servesFile(op *huma.Operation) bool { return op.Metadata[FileCookie] == true }

// requireCaller runs before the body is read, so that an unauthenticated client cannot make us read one.
func (a *API) requireCaller(ctx huma.Context, next func(huma.Context)) {
	authenticate, token, rate := a.Authenticate, BearerToken(ctx.Header("Authorization")), a.userRate
	if servesFile(ctx.Operation()) {
		rate = a.fileRate
		if cookie, err := huma.ReadCookie(ctx, FileCookie); err == nil && token == "" {
			authenticate, token = a.AuthenticateFileCookie, cookie.Value
		}
	}
	caller, err := authenticate.WithTimeout(ctx.Context(), token)
	if errors.Is(err, ErrSecondFactorRequired) && ctx.Operation().Metadata[setsUpSecondFactor] == true {
		err = nil
	}
	if err != nil {
		a.refuse(ctx, err)
		return
	}
	signedIn, err := admitCaller(ctx.Context(), caller, rate)
	if err != nil {
		a.refuse(ctx, err)
		return
	}
	if caller.ReadOnly && ctx.Operation().Method != http.MethodGet {
		a.refuse(ctx, NewProblem(http.StatusForbidden, "read_only", "This API token can only read."))
		return
	}
	if caller.BoardIDs != nil {
		if !staysInScope(ctx.Operation()) {
			a.refuse(ctx, errLimitedToken)
			return
		}
		signedIn = postgres.WithScope(signedIn, postgres.Scope{UserID: caller.UserID, BoardIDs: caller.BoardIDs})
	}
	if caller.TokenName != "" {
		signedIn = postgres.WithToken(signedIn, caller.TokenName)
	}
	next(huma.WithContext(ctx, context.WithValue(signedIn, callerKey{}, caller)))
}

// RequireToken is for a route outside the API, which acts only by calling its operations. It must stand behind Admission.
func (a *API) RequireToken(next http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		ctx := r.Context()
		caller, err := a.Authenticate.WithTimeout(ctx, BearerToken(r.Header.Get("Authorization")))
		if err == nil {
			_, err = admitCaller(ctx, caller, a.userRate)
		}
		if err != nil {
			WriteProblem(w, a.ProblemFor(ctx, TraceOf(ctx).Operation, err))
			return
		}
		next.ServeHTTP(w, r)
	}
}

// admitCaller counts the request against the caller's share of the instance, and their rate.
func admitCaller(ctx context.Context, caller Caller, rate *limit.Rate) (context.Context, error) {
	TraceOf(ctx).UserID = caller.UserID
	ctx, admitted := identify(ctx, limit.User(caller.UserID))
	if !admitted {
		return nil, errCallerFull
	}
	if rate != nil {
		if wait := rate.Take(caller.UserID); wait > 0 {
			return nil, RateLimited("Too many requests. Slow down.", wait)
		}
	}
	return ctx, nil
}

func (a *API) refuse(ctx huma.Context, err error) {
	_, w := humago.Unwrap(ctx)
	WriteProblem(w, a.ProblemFor(ctx.Context(), ctx.Operation().OperationID, err))
}
