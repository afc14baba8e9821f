package account

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"
	"golang.org/x/sync/errgroup"

	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/jobs"
	"example.com/laneway/internal/vault"
)

// checksAtOnce leaves most of the calls that an instance may make to the provider for people who are signing on.
const checksAtOnce = 4

type checkSignOns struct{}

func (checkSignOns) Kind() string { return "check_sign_ons" }

// RegisterJobs has the provider asked again about the people who have signed on.
func (a *Accounts) RegisterJobs(runner *jobs.Runner) {
	if a.SignOn.Issuer != "" {
		jobs.Handle(runner, a.checkSignOns)
		runner.Every(5*time.Minute, checkSignOns{})
	}
}

func (a *Accounts) checkSignOns(ctx context.Context, _ checkSignOns) error {
	ctx, cancel := context.WithTimeout(ctx, jobs.Timeout/2)
	defer cancel()
	var checkers errgroup.Group
	for range checksAtOnce {
		checkers.Go(func() error { return a.checkDueIdentities(ctx) })
	}
	err := checkers.Wait()
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return river.JobSnooze(0)
	}
	// Last, so that after a long stop the provider is asked before anyone is given up on.
	return errors.Join(err, a.db.IdentityLapseUnconfirmed(ctx, a.SignOn.Issuer))
}

func (a *Accounts) checkDueIdentities(ctx context.Context) error {
	for {
		due, err := a.db.IdentityClaimForCheck(ctx, a.SignOn.Issuer)
		if errors.Is(err, pgx.ErrNoRows) {
			return nil
		}
		if err != nil {
			return err
		}
		if err := a.checkIdentity(ctx, due); err != nil {
			return err
		}
	}
}

// checkIdentity leaves the identity as it is if the provider gives no clear answer.
func (a *Accounts) checkIdentity(ctx context.Context, due dbgen.IdentityClaimForCheckRow) error {
	// The provider may replace the refresh token, and the new one must be stored even if the job is told to stop.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), jobs.Timeout/2)
	defer cancel()

	refreshToken, ok := a.Vault.Open(vault.RefreshTokenScope(due.UserID), due.SealedRefreshToken)
	if !ok {
		return nil // the vault warns of this at every start
	}
	token, err := a.provider.refresh(ctx, refreshToken)
	refused := errors.Is(err, errRefreshRefused)
	if err != nil && !refused {
		return nil //nolint:nilerr // the cause is logged, and the identity is soon due again
	}
	answer := dbgen.IdentityFinishCheckParams{Issuer: a.SignOn.Issuer, UserID: due.UserID, ConfirmedAt: due.ConfirmedAt, Refused: refused}
	if !refused {
		answer.SealedRefreshToken = a.sealRefreshToken(due.UserID, token.RefreshToken)
	}
	recorded, err := a.db.IdentityFinishCheck(ctx, answer)
	if err != nil || !recorded {
		return err
	}
	if refused {
		a.Log.InfoContext(ctx, "the provider no longer confirms a sign-on", "user", due.UserID)
		return nil
	}
	return a.followGroups(ctx, due.UserID, due.Subject, token)
}

// sealRefreshToken returns nil if the provider gave none.
func (a *Accounts) sealRefreshToken(userID int64, token string) []byte {
	if token == "" {
		return nil
	}
	return a.Vault.Seal(vault.RefreshTokenScope(userID), token)
}
