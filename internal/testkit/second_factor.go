package testkit

import (
	"testing"
	"time"

	"github.com/pquerna/otp/totp"

	"example.com/laneway/internal/account"
)

// An Authenticator is a user's app, and their recovery codes.
type Authenticator struct {
	Key      string
	Recovery []string

	owner *Client
}

// TurnOnCodes sets up the user's second factor.
func (c *Client) TurnOnCodes() Authenticator {
	c.T.Helper()
	app := Authenticator{Key: Call[account.SecondFactorKey](c, "POST /me/second-factor/key", nil).Key, owner: c}
	body := JSON{"key": app.Key, "code": app.CodeAt(c.T, time.Now()), "password": Password}
	app.Recovery = Call[account.RecoveryCodes](c, "PUT /me/second-factor", body).Codes
	return app
}

func (a Authenticator) CodeAt(t testing.TB, moment time.Time) string {
	code, err := totp.GenerateCode(a.Key, moment)
	Check(t, err)
	return code
}

// FreshCode has the server forget which codes were used, in place of a wait for the next one.
func (a Authenticator) FreshCode() string {
	a.owner.instance.SQL.Exec("UPDATE second_factors SET last_step = 0 WHERE user_id = $1", a.owner.ID)
	return a.CodeAt(a.owner.T, time.Now())
}
