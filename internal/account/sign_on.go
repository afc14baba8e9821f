package account

import (
	"context"
	"crypto/rand"
	"net/http"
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
	GroupsClaim  string
	Scopes       []string // in place of the usual ones
	Consent      bool     // the provider gives a refresh token only with prompt=consent
}

// SignOnStart holds a reset link, or else any of an invitation and an account to connect.
type SignOnStart struct {
	Invitation string       `json:"invitation,omitempty" maxLength:"200" doc:"The token of an invitation, for a new account or to join its board"`
	Reset      string       `json:"reset,omitempty" maxLength:"200" doc:"The token of a reset link, whose account gets this sign-on in place of a password"`
	Connect    *Credentials `json:"connect,omitempty" doc:"The account to connect this sign-on to"`
	Code       string       `json:"code,omitempty" maxLength:"100" doc:"With reset or connect, if that account has one-time codes"`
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
	State  string `cookie:"laneway_sign_on"`
	Secret string `cookie:"laneway_session" hidden:"true"`
	Body   SignOnAnswer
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
	// Whose password or reset link was shown, and a digest of the password's hash, by which a change since then is noticed.
	UserID     int64  `json:"user,omitempty"`
	HashDigest []byte `json:"digest,omitempty"`
	CodeShown  bool   `json:"code_shown,omitempty"`
}

func (a *Accounts) registerSignOn(to *api.API) {
	api.Register(to, "POST /auth/sso/start", api.Doc{
		ID: "startSignOn", Tag: tag, Summary: "Start a single sign-on", Public: true,
		Description: "`reset` goes with neither `invitation` nor `connect`. Sets a cookie that finishing needs, within 15 minutes.",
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
		if start != (SignOnStart{Reset: start.Reset, Code: start.Code}) {
			return nil, api.Invalid("A reset cannot be given with invitation or connect.")
		}
		state.ResetHash = api.HashSecret(start.Reset)
		if state.UserID, err = a.db.ResetLinkGetUser(ctx, state.ResetHash); err != nil {
			return nil, err
		}
	}
	if start.Invitation != "" {
		state.InvitationHash = api.HashSecret(start.Invitation)
	}
	if start.Connect != nil {
		user, err := a.checkPassword(ctx, strings.TrimSpace(start.Connect.Email), start.Connect.Password, in.address)
		if err != nil {
			return nil, err
		}
		state.UserID, state.HashDigest = user.ID, api.HashSecret(user.PasswordHash)
	}
	if state.UserID != 0 {
		// The code comes first, or a password or a link alone could tie a stranger's sign-on to the account.
		if state.CodeShown, err = a.useCodeIfOn(ctx, state.UserID, start.Code); err != nil {
			return nil, err
		}
	}
	signed, err := sign(a.keyFor(signOnCookie), state)
	return &startSignOnOutput{SetCookie: a.cookie(signOnCookie, signed, signOnLifetime), Body: SignOnRedirect{URL: url}}, err
}

func (a *Accounts) finishSignOn(ctx context.Context, in *finishSignOnInput) (*finishSignOnOutput, error) {
	var state signOnState
	if verify(a.keyFor(signOnCookie), in.State, &state, jwt.WithExpirationRequired()) != nil || state.State != in.Body.State {
		return nil, api.NewProblem(http.StatusForbidden, "sign_on_failed", "This sign-on took too long, or was started in another tab or browser. Try again.")
	}
	who, err := a.provider.identify(ctx, in.Body.Code, state.challenge)
	if err != nil {
		return nil, err
	}
	if err := a.connectOrCreateAccount(ctx, who, state); err != nil {
		return nil, err
	}

	userID, err := a.confirmIdentity(ctx, who)
	if err != nil {
		return nil, err
	}
	shown := firstFactor{UserID: userID, Issuer: &a.SignOn.Issuer, Subject: who.Subject}
	out, err := a.keepOrStartSession(ctx, in.Secret, shown, state.CodeShown && state.UserID == userID)
	if err != nil {
		return nil, err
	}
	// The state may hold the proof of a password, so its cookie must not be left for the browser's next user.
	return &finishSignOnOutput{SetCookie: append(out.SetCookie, a.expiredCookie(signOnCookie)), Body: out.Body}, nil
}

// keepOrStartSession keeps the browser's session if it came from the same sign-on, or signing on again each day would
// fill the person's list with sessions that no browser holds.
func (a *Accounts) keepOrStartSession(ctx context.Context, secret string, shown firstFactor, codeShown bool) (*sessionOutput, error) {
	held, err := a.db.Quick.SessionIsFromProvider(ctx, dbgen.SessionIsFromProviderParams{
		SecretHash: api.HashSecret(secret), UserID: shown.UserID, Issuer: shown.Issuer,
	})
	if err != nil {
		return nil, err
	}
	if held {
		return a.renew(ctx, &renewInput{Secret: secret})
	}
	return a.startSessionBy(ctx, shown, codeShown)
}

// confirmIdentity keeps what the provider has just said of someone, and returns their user.
func (a *Accounts) confirmIdentity(ctx context.Context, who identity) (int64, error) {
	userID, err := a.db.IdentityGetUser(ctx, dbgen.IdentityGetUserParams{Issuer: a.SignOn.Issuer, Subject: who.Subject})
	if err != nil {
		return 0, err
	}
	err = a.db.IdentityConfirm(ctx, dbgen.IdentityConfirmParams{
		Issuer: a.SignOn.Issuer, Subject: who.Subject, UserID: userID, SealedRefreshToken: a.sealRefreshToken(userID, lastingRefreshToken(who.token)),
	})
	if err != nil {
		return 0, err
	}
	return userID, a.followGroups(ctx, userID, who.Subject, who.token)
}

// connectOrCreateAccount connects the identity to the account that the state has proof of or, if it has no account, makes one.
// Either way, an invitation puts the account on its board.
func (a *Accounts) connectOrCreateAccount(ctx context.Context, who identity, state signOnState) error {
	issuer := a.SignOn.Issuer
	switch {
	case state.ResetHash != nil:
		return a.db.IdentityConnectByResetLink(ctx, dbgen.IdentityConnectByResetLinkParams{
			Issuer: issuer, Subject: who.Subject, SecretHash: state.ResetHash,
		})
	case state.UserID != 0:
		err := a.db.IdentityConnectByPassword(ctx, dbgen.IdentityConnectByPasswordParams{
			Issuer: issuer, Subject: who.Subject, UserID: state.UserID, HashDigest: state.HashDigest,
		})
		if err != nil || state.InvitationHash == nil {
			return err
		}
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
