package account

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"net/http"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/jackc/pgx/v5"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

const (
	codeRequired   = "code_required"
	ticketLifetime = 10 * time.Minute
)

// A firstFactor is what someone has shown of who they are: a password, or an identity at the provider.
type firstFactor struct {
	UserID     int64   `json:"user"`
	HashDigest []byte  `json:"digest,omitempty"` // of the password's hash, by which a change since then is noticed
	Issuer     *string `json:"issuer,omitempty"`
	Subject    string  `json:"subject,omitempty"`
}

// A ticket carries a sign-in that waits for its code. It is signed, so any instance can finish it.
type ticket struct {
	jwt.RegisteredClaims

	Shown firstFactor `json:"shown"`
}

type CodeAnswer struct {
	Ticket string `json:"ticket" maxLength:"4000" doc:"From the refusal with the code code_required"`
	Code   string `json:"code" maxLength:"100" example:"123456" doc:"From the authenticator app, or a recovery code"`
}

var errStaleTicket = api.NewProblem(http.StatusForbidden, "sign_in_expired", "This sign-in took too long. Sign in again.")

func (a *Accounts) registerCodeStep(to *api.API) {
	api.Register(to, "POST /auth/code", api.Doc{
		ID: "loginWithCode", Tag: tag, Summary: "Finish signing in with a one-time code", Public: true,
		Description: "Within 10 minutes of a sign-in or sign-on that answered `code_required`. " +
			"A repeat with the same ticket and code gets the same session.",
		Errors: []int{http.StatusForbidden},
	}, a.startSessionWithCode)
}

// passwordOf is for a user who has just shown or chosen their password.
func passwordOf(user dbgen.User) firstFactor {
	return firstFactor{UserID: user.ID, HashDigest: api.HashSecret(user.PasswordHash)}
}

// startSessionBy refuses with a ticket if a code is needed too.
func (a *Accounts) startSessionBy(ctx context.Context, shown firstFactor, codeShown bool) (*sessionOutput, error) {
	secret, hash := newSecret()
	err := a.db.Quick.SessionStart(ctx, dbgen.SessionStartParams{
		UserID: shown.UserID, HashDigest: shown.HashDigest, Issuer: shown.Issuer, Subject: shown.Subject, CodeShown: codeShown, SecretHash: hash,
	})
	switch refusal, _ := postgres.Explain(err); {
	case err == nil:
		return a.renew(ctx, &renewInput{Secret: secret})
	case refusal.Code == "wrong_password":
		return nil, errWrongCredentials
	case refusal.Code != codeRequired:
		return nil, err
	default:
		waiting := ticket{RegisteredClaims: expiringIn(ticketLifetime), Shown: shown}
		waiting.ID = rand.Text()
		problem := api.NewProblem(refusal.Status, refusal.Code, refusal.Message)
		if problem.Ticket, err = sign(a.keyFor("ticket"), waiting); err != nil {
			return nil, err
		}
		return nil, problem
	}
}

func (a *Accounts) startSessionWithCode(ctx context.Context, in *struct{ Body CodeAnswer }) (*sessionOutput, error) {
	var waiting ticket
	if verify(a.keyFor("ticket"), in.Body.Ticket, &waiting, jwt.WithExpirationRequired()) != nil {
		return nil, errStaleTicket
	}
	shown := waiting.Shown
	code, err := a.readCode(ctx, shown.UserID, in.Body.Code)
	if errors.Is(err, pgx.ErrNoRows) { // the codes were reset meanwhile
		return nil, errStaleTicket
	}
	if err != nil {
		return nil, err
	}
	// Not random, so that a repeat finds the session. A lost reply could otherwise use up the last recovery code.
	secret := hex.EncodeToString(a.keyFor("session " + waiting.ID + normalizeCode(in.Body.Code)))
	verdict, err := a.db.SessionStartWithCode(ctx, dbgen.SessionStartWithCodeParams{
		UserID: shown.UserID, HashDigest: shown.HashDigest, Issuer: shown.Issuer, Subject: shown.Subject,
		Step: code.Step, RecoveryHash: code.RecoveryHash, SecretHash: api.HashSecret(secret),
	})
	if err != nil {
		return nil, err
	}
	if err := a.explainVerdict(ctx, shown.UserID, verdict); err != nil {
		return nil, err
	}
	return a.renew(ctx, &renewInput{Secret: secret})
}
