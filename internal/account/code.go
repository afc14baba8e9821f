package account

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"
	"unicode"

	"github.com/jackc/pgx/v5"
	"github.com/pquerna/otp/hotp"
	"golang.org/x/text/unicode/norm"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/vault"
)

const (
	stepSeconds        = 30
	recoveryCodeCount  = 10
	recoveryCodeLength = 16 // 80 bits, so that neither guessing nor a stolen hash finds one
)

var (
	errWrongCode = api.NewProblem(http.StatusForbidden, "wrong_code",
		"That code is wrong. A recovery code works only once, and the app needs the phone's clock to be right.")
	errUsedCode      = api.NewProblem(http.StatusForbidden, "code_used", "That code has been used. Wait for the next one.")
	errUnreadableKey = api.NewProblem(http.StatusForbidden, "code_unavailable",
		"The server cannot check codes from the app, because its encryption key has changed. Use a recovery code, or ask an admin.")
)

// normalizeCode drops the spaces, dashes and invisible characters that typing and pasting add.
func normalizeCode(typed string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			return -1
		}
		return unicode.ToUpper(r)
	}, norm.NFKC.String(typed))
}

// matchStep finds the time step whose code was typed, allowing for a clock that is one step off. totp.Validate
// would not say which step it was, and that is what stops a code from working twice.
func matchStep(key, typed string) *int64 {
	now := time.Now().Unix() / stepSeconds
	for step := now + 1; step >= now-1; step-- {
		if hotp.Validate(normalizeCode(typed), uint64(step), key) {
			return &step
		}
	}
	return nil
}

// newRecoveryCodes returns them as they are shown, and as they are stored.
func newRecoveryCodes() (codes []string, hashes [][]byte) {
	for range recoveryCodeCount {
		text := strings.ToLower(rand.Text())
		code := strings.Join([]string{text[:4], text[4:8], text[8:12], text[12:recoveryCodeLength]}, "-")
		codes, hashes = append(codes, code), append(hashes, hashRecoveryCode(code))
	}
	return codes, hashes
}

// Recovery codes hold none of these digits, so they can only be letters that were misread.
var misreadLetters = strings.NewReplacer("0", "O", "1", "I", "8", "B")

func hashRecoveryCode(typed string) []byte {
	return api.HashSecret(misreadLetters.Replace(normalizeCode(typed)))
}

// readCode puts what was typed in the form that the database judges. It returns pgx.ErrNoRows if the user has no
// second factor.
func (a *Accounts) readCode(ctx context.Context, userID int64, typed string) (dbgen.CodeUseParams, error) {
	code := dbgen.CodeUseParams{UserID: userID}
	sealed, err := a.db.SecondFactorGetKey(ctx, userID)
	if err != nil {
		return code, err
	}
	if len(normalizeCode(typed)) == recoveryCodeLength {
		code.RecoveryHash = hashRecoveryCode(typed)
		return code, nil
	}
	key, ok := a.Vault.Open(vault.SecondFactorScope(userID), sealed)
	if !ok {
		return code, errUnreadableKey
	}
	code.Step = matchStep(key, typed)
	return code, nil
}

// useCodeIfOn is for a code that allows something other than a session. It reports whether the user has one-time codes,
// and refuses a missing or wrong one if they have.
func (a *Accounts) useCodeIfOn(ctx context.Context, userID int64, typed string) (bool, error) {
	code, err := a.readCode(ctx, userID, typed)
	switch {
	case errors.Is(err, pgx.ErrNoRows):
		return false, nil
	case typed == "" && (err == nil || errors.Is(err, errUnreadableKey)): // a recovery code needs no key
		return true, api.NewProblem(http.StatusForbidden, codeRequired, "Enter the code from your authenticator app, or a recovery code.")
	case err != nil:
		return false, err
	}
	verdict, err := a.db.CodeUse(ctx, code)
	if err != nil {
		return true, err
	}
	return true, a.explainVerdict(ctx, userID, verdict)
}

// explainVerdict turns the answer of use_code, in db/functions, into an error.
func (a *Accounts) explainVerdict(ctx context.Context, userID int64, verdict string) error {
	switch verdict {
	case "accepted":
		return nil
	case "used":
		return errUsedCode
	case "throttled":
		seconds, err := a.db.CodeWait(ctx, userID)
		if err != nil {
			return err
		}
		a.Log.WarnContext(ctx, "too many wrong one-time codes", "user", userID)
		return api.RateLimited(fmt.Sprintf("Too many wrong codes. Use a recovery code, or try again in %d min.", seconds/60+1),
			time.Duration(seconds)*time.Second)
	}
	return errWrongCode
}
