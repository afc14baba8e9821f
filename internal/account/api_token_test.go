package account_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"example.com/laneway/internal/account"
	"example.com/laneway/internal/testkit"
)

// withToken returns the user as a script would be, and the token's id.
func withToken(user *testkit.Client, request JSON) (*testkit.Client, int64) {
	user.T.Helper()
	request["name"] = "Script"
	token := testkit.Call[account.CreatedToken](user, "POST /tokens", request)
	script := *user
	script.Token = token.Secret
	return &script, token.ID
}

func TestAPITokenWorksUntilItIsRevoked(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	script, id := withToken(owner, JSON{"scope": "write"})
	script = script.On(app.Sibling())
	socket, _ := script.Watch(board.ID)

	script.NewCard(board.Todo, "from a script")
	socket.Expect("changed")
	script.Do("POST /auth/logout", nil).OK()
	script.Do("POST /tokens", JSON{"name": "Another", "scope": "write"}).Refused(http.StatusForbidden, "forbidden")

	listing := owner.Do("GET /tokens", nil)
	tokens := testkit.Decode[account.TokenList](listing).Tokens
	testkit.Equal(t, "listed as used, and for ever", len(tokens) == 1 && tokens[0].LastUsedAt != nil && tokens[0].ExpiresAt == nil, true)
	testkit.Equal(t, "shown again", strings.Contains(string(listing.Body), script.Token), false)
	testkit.Equal(t, "stored as a hash", testkit.Value[bool](app.SQL, "SELECT secret_hash = sha256($1::text::bytea) FROM credentials WHERE id = $2", script.Token, id), true)

	app.User("Stranger").Do(fmt.Sprintf("DELETE /tokens/%d", id), nil).Refused(http.StatusNotFound, "not_found")
	owner.Do(fmt.Sprintf("DELETE /tokens/%d", id), nil).OK()
	script.Do("GET /me", nil).Refused(http.StatusUnauthorized, "unauthenticated")
	socket.ExpectClose(4401)
}

func TestAPITokenExpires(t *testing.T) {
	_, owner, board := testkit.StartWithBoard(t)
	owner.Do("POST /tokens", JSON{"name": "Late", "scope": "read", "expires_at": "2020-01-01T00:00:00Z"}).Refused(http.StatusUnprocessableEntity, "invalid")
	script, _ := withToken(owner, JSON{"scope": "read", "expires_at": time.Now().Add(3 * time.Second)})
	socket, _ := script.Watch(board.ID)

	socket.ExpectClose(4401)
	testkit.Eventually(t, "requests are refused", func() bool { return script.Do("GET /me", nil).Status == http.StatusUnauthorized })
}

func TestAPITokenIsNoSessionAndEndsWithItsAccount(t *testing.T) {
	app, owner, _ := testkit.StartWithBoard(t)
	reader, _ := withToken(owner, JSON{"scope": "read"})

	app.Anonymous().With("Cookie", "laneway_session="+reader.Token).Do("POST /auth/refresh", nil).Refused(http.StatusUnauthorized, "unauthenticated")
	owner.Do("POST /auth/logout", nil).OK()
	reader.Do("GET /me", nil).OK()
	app.SQL.Exec("UPDATE users SET deactivated_at = now()")
	reader.Do("GET /me", nil).Refused(http.StatusUnauthorized, "unauthenticated")
}
