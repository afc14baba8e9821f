package account_test

import (
	"fmt"
	"net/http"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"example.com/laneway/internal/account"
	"example.com/laneway/internal/postgres"
	"example.com/laneway/internal/server"
	"example.com/laneway/internal/testkit"
)

func withCookie(app *testkit.Instance, user *testkit.Client) *testkit.Client {
	return app.Anonymous().With("Cookie", user.Cookie.Name+"="+user.Cookie.Value)
}

func TestPasswordsAreStoredAsArgon2id(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t, func(c *server.Config) { c.OpenRegistration = true })
	short := app.Anonymous().Do("POST /auth/register", JSON{"email": "a@example.com", "name": "A", "password": "hunter2"})
	short.Refused(http.StatusUnprocessableEntity, "invalid")
	testkit.Equal(t, "the refusal echoes the password", strings.Contains(string(short.Body), "hunter2"), false)

	app.Anonymous().Do("POST /auth/register", JSON{"email": "a@example.com", "name": "A", "password": "crème brûlée"}).OK()
	testkit.Equal(t, "hash", testkit.Value[string](app.SQL, "SELECT left(password_hash, 31) FROM users"), "$argon2id$v=19$m=19456,t=2,p=1$")
	app.SignIn(" A@Example.com", "cre\u0300me bru\u0302le\u0301e")
	for _, email := range []string{"a@example.com", "nobody@example.com"} {
		app.Anonymous().Do("POST /auth/login", JSON{"email": email, "password": "wrong"}).Refused(http.StatusUnauthorized, "wrong_credentials")
	}
}

func TestGuessesAreThrottledAcrossInstances(t *testing.T) {
	t.Parallel()
	first := testkit.Start(t)
	apps := []*testkit.Instance{first, first.Sibling()}
	target, bystander := first.User("Target"), first.User("Bystander")
	signIn := func(i int, password string) testkit.Reply {
		return apps[i%2].Anonymous().Do("POST /auth/login", JSON{"email": target.Email, "password": password})
	}

	for i := range 10 {
		signIn(i, "wrong").Refused(http.StatusUnauthorized, "wrong_credentials")
	}
	refusal := signIn(0, testkit.Password)
	refusal.Refused(http.StatusTooManyRequests, "rate_limited")
	testkit.Equal(t, "says when to retry", refusal.Header.Get("Retry-After") != "", true)
	first.SignIn(bystander.Email, testkit.Password)

	first.SQL.Exec("UPDATE sign_in_failures SET drained_at = drained_at - interval '1 minute'")
	signIn(1, testkit.Password).OK()
}

func TestCookieRenewsButDoesNotAuthenticate(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t, func(c *server.Config) { c.PublicURL.Scheme, c.PublicURL.Path = "https", "/todo" })
	user := app.User("User")
	cookie := user.Cookie
	testkit.Equal(t, "cookie", []any{cookie.HttpOnly, cookie.Secure, cookie.SameSite, cookie.Path}, []any{true, true, http.SameSiteStrictMode, "/todo/api/v1/auth"})

	browser := withCookie(app, user)
	browser.Do("GET /me", nil).Refused(http.StatusUnauthorized, "unauthenticated")
	browser.With("Sec-Fetch-Site", "same-site").Do("POST /auth/refresh", nil).Refused(http.StatusForbidden, "cross_origin")
	app.Anonymous().Do("POST /auth/refresh", nil).Refused(http.StatusUnauthorized, "unauthenticated")

	browser.Token = testkit.Call[account.Session](browser, "POST /auth/refresh", nil).AccessToken
	testkit.Equal(t, "user", testkit.Call[account.User](browser, "GET /me", nil), user.User)
}

func TestSessionsEndAtOnceOnEveryInstance(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	other := app.Sibling()
	db, err := postgres.OpenLazily(t.Context(), app.DatabaseURL)
	testkit.Check(t, err)
	defer db.Close()

	for name, end := range map[string]func(*testkit.Client){
		"token":  func(user *testkit.Client) { user.Do("POST /auth/logout", nil).OK() },
		"cookie": func(user *testkit.Client) { withCookie(app, user).Do("POST /auth/logout", nil).OK() },
		"deactivated": func(user *testkit.Client) {
			app.SQL.Exec("UPDATE users SET deactivated_at = now() WHERE id = $1", user.ID)
		},
		"reset": func(user *testkit.Client) {
			testkit.Check(t, account.ResetPassword(t.Context(), db, user.Email, "another password"))
		},
	} {
		user := app.User(name)
		socket := user.On(other).Socket()
		end(user)
		user.On(other).Do("GET /me", nil).Refused(http.StatusUnauthorized, "unauthenticated")
		withCookie(other, user).Do("POST /auth/refresh", nil).Refused(http.StatusUnauthorized, "unauthenticated")
		socket.ExpectClose(4401)
	}
}

func TestSigningOutLeavesOtherSessions(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	laptop := app.User("User")
	phone := app.SignIn(laptop.Email, testkit.Password)

	laptop.Do("POST /auth/logout", nil).OK()
	phone.Do("GET /me", nil).OK()
}

func TestForgedTokensAreRefused(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	user, victim := app.User("User"), app.User("Victim")
	key := testkit.Value[[]byte](app.SQL, "SELECT signing_key FROM secrets")
	sign := func(method jwt.SigningMethod, key any, userID int64, lifetime time.Duration) string {
		token, err := jwt.NewWithClaims(method, jwt.MapClaims{"uid": userID, "sid": 1, "exp": time.Now().Add(lifetime).Unix()}).SignedString(key)
		testkit.Check(t, err)
		return token
	}

	user.Token = sign(jwt.SigningMethodHS256, key, user.ID, time.Hour)
	user.Do("GET /me", nil).OK()
	for _, token := range []string{
		"nonsense",
		sign(jwt.SigningMethodNone, jwt.UnsafeAllowNoneSignatureType, user.ID, time.Hour),
		sign(jwt.SigningMethodHS256, []byte("a guessed key"), user.ID, time.Hour),
		sign(jwt.SigningMethodHS256, key, user.ID, -time.Second),
		sign(jwt.SigningMethodHS256, key, victim.ID, time.Hour),
	} {
		user.Token = token
		user.Do("GET /me", nil).Refused(http.StatusUnauthorized, "unauthenticated")
	}
}

func TestForwardedAddressesCountOnlyFromTrustedProxies(t *testing.T) {
	t.Parallel()
	direct := testkit.Start(t)
	proxied := direct.Sibling(func(c *server.Config) { c.TrustedProxies = []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8")} })

	for app, ownerGets := range map[*testkit.Instance]int{direct: http.StatusTooManyRequests, proxied: http.StatusOK} {
		email := app.User(fmt.Sprint("User ", ownerGets)).Email
		signIn := func(forwardedFor, password string) int {
			return app.Anonymous().With("X-Forwarded-For", forwardedFor).Do("POST /auth/login", JSON{"email": email, "password": password}).Status
		}
		for i := range 10 {
			signIn(fmt.Sprintf("198.51.100.%d, 192.0.2.1", i), "wrong") // the first is the guesser's own invention
		}
		testkit.Equal(t, "the guesser", signIn("192.0.2.1", testkit.Password), http.StatusTooManyRequests)
		testkit.Equal(t, "the owner, elsewhere", signIn("192.0.2.2", testkit.Password), ownerGets)
	}
}
