package account_test

import (
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/oauth2-proxy/mockoidc"

	"example.com/laneway/internal/account"
	"example.com/laneway/internal/server"
	"example.com/laneway/internal/testkit"
)

func TestASignOnFinishesOnAnotherInstanceUnderASubPath(t *testing.T) {
	public := func(c *server.Config) {
		c.PublicURL.Scheme, c.PublicURL.Host, c.PublicURL.Path = "https", "boards.example.com", "/todo"
	}
	c := startCompany(t, public, admitting("example.com"))
	trip := c.visit(JSON{}, verified("7", "employee@example.com"))
	testkit.Equal(t, "request", []string{trip.Request.Get("redirect_uri"), trip.Request.Get("code_challenge_method")}, []string{"https://boards.example.com/todo/sso", "S256"})
	testkit.Equal(t, "cookie", []any{trip.Cookie.HttpOnly, trip.Cookie.Secure, trip.Cookie.Path}, []any{true, true, "/todo/api/v1/auth"})

	reply := trip.Finish(c.sibling(public, admitting("example.com")).Anonymous()).OK()
	cookies := (&http.Response{Header: reply.Header}).Cookies()
	testkit.Equal(t, "the trip's cookie is removed", []any{cookies[2].Name, cookies[2].MaxAge}, []any{trip.Cookie.Name, -1})
	renewed := withCookie(c.Instance, &testkit.Client{Cookie: cookies[0]}).Do("POST /auth/refresh", nil)
	testkit.Equal(t, "user", userOf(renewed), userOf(reply))
}

func TestAnAnswerCountsOnlyForTheTripThatAskedForIt(t *testing.T) {
	c := startCompany(t, admitting(account.AnyDomain))
	person := verified("7", "employee@example.com")
	accessToken := c.User("User").Token

	for _, spoil := range []func(trip *testkit.Trip, other testkit.Trip){
		func(trip *testkit.Trip, _ testkit.Trip) { trip.Cookie.Value = "" },
		func(trip *testkit.Trip, _ testkit.Trip) { trip.Cookie.Value += "A" },
		func(trip *testkit.Trip, _ testkit.Trip) { trip.Cookie.Value, trip.Answer.State = accessToken, "" },
		func(trip *testkit.Trip, other testkit.Trip) { trip.Answer.State = other.Answer.State },
		func(trip *testkit.Trip, other testkit.Trip) { trip.Answer.Code = other.Answer.Code },
		func(trip *testkit.Trip, _ testkit.Trip) { trip.Finish(c.Anonymous()).OK() },
	} {
		trip := c.visit(JSON{}, person)
		spoil(&trip, c.visit(JSON{}, person))
		trip.Finish(c.Anonymous()).Refused(http.StatusForbidden, "sign_on_failed")
	}
}

func TestAnIDTokenForSomethingElseIsRefused(t *testing.T) {
	c := startCompany(t, admitting(account.AnyDomain))
	for claim, value := range (JSON{
		"nonce": "another", "aud": "another client", "iss": "https://another.example.com", "sub": "", "exp": time.Now().Add(-time.Hour).Unix(),
	}) {
		person := verified("7", "employee@example.com")
		person[claim] = value
		c.signOn(JSON{}, person).Refused(http.StatusForbidden, "sign_on_failed")
	}
}

func TestAProviderThatIsDownStopsOnlySignOns(t *testing.T) {
	t.Parallel()
	provider := testkit.StartProvider(t)
	provider.Down.Store(true)
	c := company{testkit.Start(t, provider.Configure, admitting("example.com")), provider}
	c.User("User").Do("POST /auth/sso/start", JSON{}).Refused(http.StatusServiceUnavailable, "provider_unavailable")

	provider.Down.Store(false)
	trip := c.visit(JSON{}, verified("7", "employee@example.com"))
	provider.Down.Store(true)
	trip.Finish(c.Anonymous()).Refused(http.StatusServiceUnavailable, "provider_unavailable")
	provider.Down.Store(false)
	trip.Finish(c.Anonymous()).OK()
}

func TestAFailingUserInfoEndpointStopsOnlyThoseWhoNeedIt(t *testing.T) {
	c := startCompany(t, admitting("example.com"))
	c.signOn(JSON{}, verified("known", "known@example.com")).OK()
	c.provider.Replace(mockoidc.UserinfoEndpoint, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) })

	c.signOn(JSON{}, JSON{"sub": "known"}).OK()
	c.signOn(JSON{}, JSON{"sub": "new"}).Refused(http.StatusServiceUnavailable, "provider_unavailable")
	c.signOn(JSON{}, JSON{"sub": "new", "email": "new@example.com"}).Refused(http.StatusServiceUnavailable, "provider_unavailable")
	c.signOn(JSON{}, JSON{"sub": "stranger", "email": "stranger@example.org"}).Refused(http.StatusForbidden, "no_account")
	c.signOn(invite(c.Admin("Admin"), JSON{}), JSON{"sub": "guest", "email": "guest@example.org"}).OK()
}

func TestAnIDTokenSignedWithTheClientSecretIsRefusedWithTheFix(t *testing.T) {
	c := startCompany(t, admitting(account.AnyDomain))
	trip := c.visit(JSON{}, JSON{})
	token, err := jwt.NewWithClaims(jwt.SigningMethodHS256, jwt.MapClaims{
		"iss": c.provider.Issuer(), "aud": c.provider.ClientID, "sub": "7", "email": "employee@example.com",
		"nonce": trip.Request.Get("nonce"), "exp": time.Now().Add(time.Hour).Unix(),
	}).SignedString([]byte(c.provider.ClientSecret))
	testkit.Check(t, err)
	c.provider.Replace(mockoidc.TokenEndpoint, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = fmt.Fprintf(w, `{"access_token":"unused","token_type":"Bearer","id_token":%q}`, token)
	})

	reply := trip.Finish(c.Anonymous())
	reply.Refused(http.StatusForbidden, "sign_on_failed")
	for _, words := range []string{"HS256", "choose a signing key"} {
		testkit.Equal(t, "says "+words, strings.Contains(string(reply.Body), words), true)
	}
}

// The mock quotes a wrong code or client secret in its errors, as some real providers do.
func TestTheLogGivesCausesButNoSecrets(t *testing.T) {
	file, err := os.Create(filepath.Join(t.TempDir(), "log"))
	testkit.Check(t, err)
	t.Cleanup(func() { _ = file.Close() })
	logged := func(c *server.Config) {
		c.Log = slog.New(slog.NewTextHandler(io.MultiWriter(file, t.Output()), &slog.HandlerOptions{Level: slog.LevelDebug}))
	}
	c := startCompany(t, logged, admitting("example.com"))
	mistyped := c.sibling(logged, func(c *server.Config) { c.SignOn.ClientSecret = "a-mistyped-secret" })

	trip := c.visit(JSON{}, verified("7", "employee@example.com"))
	trip.Finish(mistyped.Anonymous()).Refused(http.StatusForbidden, "sign_on_failed")
	trip.Finish(c.Anonymous()).OK()
	trip.Finish(c.Anonymous()).Refused(http.StatusForbidden, "sign_on_failed")
	c.signOn(JSON{}, JSON{"sub": "8", "email": "unverified@example.com"}).Refused(http.StatusForbidden, "no_account")

	log, err := os.ReadFile(file.Name())
	testkit.Check(t, err)
	for text, wanted := range map[string]bool{
		"invalid_client": true, "invalid_grant": true, "a-mistyped-secret": false, trip.Answer.Code: false, "eyJ": false,
		"email_verified": true, "unverified@": false,
	} {
		testkit.Equal(t, "the log has "+text, strings.Contains(string(log), text), wanted)
	}
}
