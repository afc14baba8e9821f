package account

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"golang.org/x/oauth2"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

const (
	signOnCookie   = "laneway_sign_on"
	signOnLifetime = 15 * time.Minute
)

// SignOnSettings name an OpenID Connect provider. With no Issuer there is no single sign-on.
type SignOnSettings struct {
	Issuer       string
	ClientID     string
	ClientSecret string
	Label        string
	Domains      []string // whose verified addresses need no invitation
	Only         bool     // passwords are off
}

// SignOnStart holds a reset link alone, or any of its other fields.
type SignOnStart struct {
	Invitation string       `json:"invitation,omitempty" maxLength:"200" doc:"The token of an invitation, for a new account or to join its board"`
	Reset      string       `json:"reset,omitempty" maxLength:"200" doc:"The token of a reset link, whose account gets this sign-on in place of a password"`
	Connect    *Credentials `json:"connect,omitempty" doc:"The account to connect this sign-on to"`
}

type SignOnRedirect struct {
	URL string `json:"url" example:"https://login.example.com/authorize?state=N3EXAMPLE" doc:"Send the browser here"`
}

type startSignOnOutput struct {
	SetCookie http.Cookie `header:"Set-Cookie"`
	Body      SignOnRedirect
}

type SignOnAnswer struct {
	Code  string `json:"code" maxLength:"8000"`
	State string `json:"state" maxLength:"200"`
}

type finishSignOnInput struct {
	State string `cookie:"laneway_sign_on"`
	Body  SignOnAnswer
}

type finishSignOnOutput struct {
	SetCookie []http.Cookie `header:"Set-Cookie"`
	Body      Session
}

// A signOnState is what must outlive the redirect to the provider. The browser keeps it, signed, in a cookie, so any
// instance can finish what another started, and starting a sign-on stores nothing on the server.
type signOnState struct {
	jwt.RegisteredClaims
	challenge

	InvitationHash []byte `json:"invitation,omitempty"`
	ResetHash      []byte `json:"reset,omitempty"`
	// Whose password was shown, and a digest of its hash, by which a change since then is noticed.
	UserID     int64  `json:"user,omitempty"`
	HashDigest []byte `json:"digest,omitempty"`
}

func (a *Accounts) registerSignOn(to *api.API) {
	api.Register(to, "POST /auth/sso/start", api.Doc{
		ID: "startSignOn", Tag: tag, Summary: "Start a single sign-on", Public: true,
		Description: "`reset` goes with no other field. Sets a cookie that finishing needs, within 15 minutes.",
		Errors:      []int{http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound, http.StatusTooManyRequests},
	}, a.startSignOn)
	api.Register(to, "POST /auth/sso/finish", api.Doc{
		ID: "finishSignOn", Tag: tag, Summary: "Finish a single sign-on", Public: true,
		Description: "Takes what the provider sent to the page at `/sso`, and answers as signing in does.",
		Errors:      []int{http.StatusForbidden, http.StatusConflict},
	}, a.finishSignOn)
}

func (a *Accounts) startSignOn(ctx context.Context, in *attempt[SignOnStart]) (*startSignOnOutput, error) {
	state := signOnState{
		RegisteredClaims: expiringIn(signOnLifetime),
		challenge:        challenge{State: rand.Text(), Nonce: rand.Text(), Verifier: oauth2.GenerateVerifier()},
	}
	url, err := a.provider.authorizationURL(ctx, state.challenge)
	if err != nil {
		return nil, err
	}
	start := in.Body
	if start.Reset != "" {
		if start != (SignOnStart{Reset: start.Reset}) {
			return nil, api.Invalid("A reset cannot be given with invitation or connect.")
		}
		state.ResetHash = hashSecret(start.Reset)
	}
	if start.Invitation != "" {
		state.InvitationHash = hashSecret(start.Invitation)
	}
	if start.Connect != nil {
		user, err := a.checkPassword(ctx, strings.TrimSpace(start.Connect.Email), start.Connect.Password, in.address)
		if err != nil {
			return nil, err
		}
		state.UserID, state.HashDigest = user.ID, hashSecret(user.PasswordHash)
	}
	signed, err := sign(a.signOnKey(), state)
	return &startSignOnOutput{SetCookie: a.cookie(signOnCookie, signed, signOnLifetime), Body: SignOnRedirect{URL: url}}, err
}

func (a *Accounts) finishSignOn(ctx context.Context, in *finishSignOnInput) (*finishSignOnOutput, error) {
	var state signOnState
	if verify(a.signOnKey(), in.State, &state, jwt.WithExpirationRequired()) != nil || state.State != in.Body.State {
		return nil, api.NewProblem(http.StatusForbidden, "sign_on_failed", "This sign-on took too long, or was started in another tab or browser. Try again.")
	}
	who, err := a.provider.identify(ctx, in.Body.Code, state.challenge)
	if err != nil {
		return nil, err
	}
	if err := a.connectOrCreateAccount(ctx, who, state); err != nil {
		return nil, err
	}

	secret, hash := newSecret()
	sessionID, err := a.db.IdentitySignOn(ctx, dbgen.IdentitySignOnParams{
		Issuer: a.SignOn.Issuer, Subject: who.Subject, SecretHash: hash, Lifetime: sessionLifetime,
	})
	if err != nil {
		return nil, err
	}
	user, err := a.db.UserGetBySession(ctx, sessionID)
	if err != nil {
		return nil, api.OrNotFound(err, "session")
	}
	out, err := a.sessionOutput(newUser(user), sessionID, secret)
	if err != nil {
		return nil, err
	}
	// The state may hold the proof of a password, so its cookie must not be left for the browser's next user.
	return &finishSignOnOutput{SetCookie: append(out.SetCookie, a.expiredCookie(signOnCookie)), Body: out.Body}, nil
}

// connectOrCreateAccount connects the identity to the account that the state has proof of or, if it has no account, makes one.
// Either way, an invitation puts the account on its board.
func (a *Accounts) connectOrCreateAccount(ctx context.Context, who identity, state signOnState) error {
	issuer := a.SignOn.Issuer
	switch {
	case state.UserID != 0:
		err := a.db.IdentityConnectByPassword(ctx, dbgen.IdentityConnectByPasswordParams{
			Issuer: issuer, Subject: who.Subject, UserID: state.UserID, HashDigest: state.HashDigest,
		})
		if err != nil || state.InvitationHash == nil {
			return err
		}
	case state.ResetHash != nil:
		return a.db.IdentityConnectByResetLink(ctx, dbgen.IdentityConnectByResetLinkParams{
			Issuer: issuer, Subject: who.Subject, SecretHash: state.ResetHash,
		})
	}
	domainErr := who.checkDomain(a.SignOn)
	err := postgres.Exec(ctx, a.db, postgres.Touches{}, func(ctx context.Context, q *dbgen.Queries) error {
		return q.IdentityJoin(ctx, dbgen.IdentityJoinParams{
			Issuer: issuer, Subject: who.Subject, Email: who.Email, Name: who.displayName(),
			InvitationHash: state.InvitationHash, Admitted: a.OpenRegistration || domainErr == nil,
		})
	})
	if refusal, _ := postgres.Explain(err); refusal.Code == "no_account" && who.neededUserInfo(a.SignOn) {
		return a.provider.fail(ctx, errProviderDown, who.userInfoErr)
	}
	if err != nil && domainErr != nil && state.InvitationHash == nil && !a.OpenRegistration {
		a.Log.InfoContext(ctx, "single sign-on made no account", "reason", domainErr)
	}
	return err
}

// signOnKey is not the access tokens' key, so that neither kind can pass for the other.
func (a *Accounts) signOnKey() []byte {
	key := sha256.Sum256(slices.Concat([]byte(signOnCookie), a.SigningKey))
	return key[:]
}
