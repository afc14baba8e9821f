package account_test

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
	"time"

	"github.com/oauth2-proxy/mockoidc"

	"example.com/laneway/internal/account"
	"example.com/laneway/internal/api"
	"example.com/laneway/internal/server"
	"example.com/laneway/internal/testkit"
)

// A directory answers refreshes in the mock's place. As a strict provider does, it replaces a refresh token at each
// use, and refuses one that is used again.
type directory struct {
	mu sync.Mutex
	directoryState

	valid     map[string]bool
	refreshes int
}

type directoryState struct {
	noRefreshTokens bool
	refreshSeconds  int    // how long a refresh token is said to last
	failure         string // the error that refreshes get
	userInfo        JSON
}

func (c company) useDirectory() *directory {
	d := &directory{valid: map[string]bool{}}
	answer := func(w http.ResponseWriter, status int, body JSON) {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_, _ = w.Write(api.JSON(body))
	}
	c.provider.Replace(mockoidc.UserinfoEndpoint, func(w http.ResponseWriter, _ *http.Request) {
		d.mu.Lock()
		defer d.mu.Unlock()
		answer(w, http.StatusOK, d.userInfo)
	})
	c.provider.Replace(mockoidc.TokenEndpoint, func(w http.ResponseWriter, r *http.Request) {
		d.mu.Lock()
		defer d.mu.Unlock()
		status, body := d.grant(c.provider, r)
		delete(body, "refresh_token")
		if status == http.StatusOK && !d.noRefreshTokens {
			next := rand.Text()
			body["refresh_token"], d.valid[next] = next, true
			body["refresh_expires_in"] = d.refreshSeconds
		}
		answer(w, status, body)
	})
	return d
}

func (d *directory) grant(mock *testkit.Provider, r *http.Request) (status int, body JSON) {
	switch token := r.FormValue("refresh_token"); {
	case token == "":
		reply := httptest.NewRecorder()
		mock.Token(reply, r)
		_ = json.Unmarshal(reply.Body.Bytes(), &body)
		return reply.Code, body
	case d.failure != "":
		return http.StatusBadRequest, JSON{"error": d.failure}
	case !d.valid[token]:
		return http.StatusBadRequest, JSON{"error": "invalid_grant"}
	default:
		delete(d.valid, token)
		d.refreshes++
		return http.StatusOK, JSON{"access_token": "unused", "token_type": "Bearer"}
	}
}

// set returns how many refreshes have succeeded since it was last called.
func (d *directory) set(state directoryState) (refreshes int) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.directoryState, refreshes, d.refreshes = state, d.refreshes, 0
	return refreshes
}

// checkAfter lets time pass, and has several checks run at once.
func (c company) checkAfter(passed string) {
	c.SQL.Exec(`
		WITH sessions AS (UPDATE credentials SET expires_at = expires_at - $1::interval WHERE kind = 'session')
		UPDATE identities SET confirmed_at = confirmed_at - $1::interval, next_check_at = next_check_at - $1::interval`, passed)
	c.SQL.Exec("SELECT enqueue_job('check_sign_ons', '{}') FROM generate_series(1, 3)")
	testkit.Eventually(c.Anonymous().T, "the checks are done", func() bool {
		return testkit.Value[bool](c.SQL, "SELECT bool_and(state = 'completed') FROM river.river_job WHERE kind = 'check_sign_ons'")
	})
}

func quickJobs(c *server.Config) { c.Jobs.PollInterval = 20 * time.Millisecond }

func TestTheProviderIsAskedAgain(t *testing.T) {
	c := startCompany(t, quickJobs, admitting("example.com"))
	other := c.sibling(quickJobs)
	provider, person := c.useDirectory(), verified("7", "employee@example.com")
	signOn := func() *testkit.Client { return signedIn(c.Instance, c.signOn(JSON{}, person)) }
	renew := func(user *testkit.Client) account.Session {
		return testkit.Call[account.Session](withCookie(c.Instance, user), "POST /auth/refresh", nil)
	}
	laptop, phone, bystander := signOn(), signOn(), c.User("Bystander")
	script, _ := withToken(laptop, JSON{"scope": "write"})

	t.Log("a rotating refresh token is used once for each check")
	for range 3 {
		c.checkAfter("2 days")
	}
	testkit.Equal(t, "refreshes", provider.set(directoryState{}), 3)
	laptop.Do("GET /me", nil).OK()

	t.Log("an outage, or a fault in the settings, is no refusal")
	c.provider.Down.Store(true)
	c.checkAfter("1 day")
	c.provider.Down.Store(false)
	provider.set(directoryState{failure: "invalid_client"})
	c.checkAfter("1 day")
	testkit.Equal(t, "a deadline", renew(phone).SignOnBy, nil)

	t.Log("but it is no pass for ever")
	c.checkAfter("1 day")
	expectSignedOut(laptop)
	script.Do("GET /me", nil).OK()
	c.checkAfter("4 days")
	script.Do("GET /me", nil).Refused(http.StatusForbidden, "token_paused")
	provider.set(directoryState{})
	c.checkAfter("10 minutes")
	script.Do("GET /me", nil).OK()
	expectSignedOut(laptop)

	t.Log("a refusal ends sessions and pauses tokens, until the next sign-on")
	laptop = signOn()
	sockets := []*testkit.Socket{laptop.On(other.Instance).Socket(), script.On(other.Instance).Socket()}
	provider.set(directoryState{failure: "invalid_grant"})
	c.checkAfter("1 hour")
	for _, socket := range sockets {
		socket.ExpectClose(4401)
	}
	expectSignedOut(laptop)
	script.Do("GET /me", nil).Refused(http.StatusForbidden, "token_paused")
	provider.set(directoryState{noRefreshTokens: true})
	laptop = signOn()
	script.Do("GET /me", nil).OK()

	t.Log("without a refresh token, a session lasts a day however much it is used")
	c.checkAfter("23 hours 30 minutes")
	testkit.Equal(t, "is told to sign on again", renew(laptop).SignOnBy != nil, true)
	c.checkAfter("30 minutes")
	expectSignedOut(laptop)
	withCookie(c.Instance, laptop).Do("POST /auth/refresh", nil).Refused(http.StatusUnauthorized, "unauthenticated")
	script.Do("GET /me", nil).OK()

	t.Log("a refresh token that expires before the check counts as none")
	provider.set(directoryState{refreshSeconds: 1800, failure: "invalid_grant"})
	laptop = signOn()
	c.checkAfter("1 hour")
	for _, kept := range []*testkit.Client{laptop, script, bystander} {
		kept.Do("GET /me", nil).OK()
	}
}

func TestSigningOnAgainKeepsOnlyOnesOwnSession(t *testing.T) {
	c := startCompany(t, admitting("example.com"))
	first, second := verified("1", "first@example.com"), verified("2", "second@example.com")
	held := signedIn(c.Instance, c.signOn(JSON{}, first))
	inThatBrowser := func(person JSON) *testkit.Client {
		trip := c.visit(JSON{}, person)
		cookies := fmt.Sprintf("%s=%s; %s=%s", trip.Cookie.Name, trip.Cookie.Value, held.Cookie.Name, held.Cookie.Value)
		return signedIn(c.Instance, c.Anonymous().With("Cookie", cookies).Do("POST /auth/sso/finish", trip.Answer))
	}

	testkit.Equal(t, "the same person's session", inThatBrowser(first).Cookie.Value, held.Cookie.Value)
	testkit.Equal(t, "who another person is", inThatBrowser(second).Email, "second@example.com")
	c.SQL.Exec("UPDATE credentials SET expires_at = now()")
	inThatBrowser(first).Do("GET /me", nil).OK()
	expectSignedOut(held)
}

func TestGroupsFillTeams(t *testing.T) {
	c := startCompany(t, quickJobs, admitting("example.com"), func(c *server.Config) { c.SignOn.GroupsClaim = "access.groups" })
	provider, admin := c.useDirectory(), c.Admin("Admin")
	board, teams := admin.NewBoard("Shared"), map[string]int64{}
	for _, name := range []string{"design", "sales", "support"} {
		teams[name] = testkit.Value[int64](c.SQL, "SELECT create_team($1, $2)", admin.ID, name)
		c.SQL.Exec("SELECT edit_team($1, $2, $3)", admin.ID, teams[name], JSON{"provider_group": name})
	}
	for _, name := range []string{"design", "sales"} {
		c.SQL.Exec("SELECT set_team_grant($1, $2, $3, 'editor')", admin.ID, board.ID, teams[name])
	}

	var user *testkit.Client
	expectTeams := func(when string, want ...string) {
		t.Helper()
		testkit.Equal(t, "teams "+when, testkit.Column[string](c.SQL,
			"SELECT name::text FROM teams JOIN team_members ON team_id = id WHERE user_id = $1 ORDER BY name", user.ID), want)
	}
	signOnWith := func(claim string, value any) {
		person := verified("7", "employee@example.com")
		person[claim] = value
		user = signedIn(c.Instance, c.signOn(JSON{}, person))
	}

	signOnWith("access", JSON{"groups": []string{"design", "unknown"}})
	expectTeams("at first", "design")
	card := admin.NewCard(board.Todo, "Mine")
	user.Do(fmt.Sprintf("PUT /cards/%d/assignees/%d", card.ID, user.ID), nil).OK()
	c.SQL.Exec("SELECT set_team_member($1, $2, $3)", admin.ID, teams["support"], user.ID)

	signOnWith("access.groups", "sales")
	expectTeams("after a transfer", "sales", "support")
	testkit.Equal(t, "assignees on a board of both teams", admin.Card(card.ID).AssigneeIDs, []int64{user.ID})

	for _, unclear := range []any{nil, 7, []any{JSON{"name": "design"}}} {
		signOnWith("access.groups", unclear)
		expectTeams(fmt.Sprint("with the claim ", unclear), "sales", "support")
	}
	provider.set(directoryState{userInfo: JSON{"sub": "someone else", "access.groups": []string{}}})
	c.checkAfter("1 hour")
	expectTeams("after an answer about someone else", "sales", "support")

	provider.set(directoryState{userInfo: JSON{"sub": "7", "access.groups": []string{}}})
	c.checkAfter("1 hour")
	expectTeams("with no groups at the check", "support")
	user.Do(fmt.Sprint("GET /boards/", board.ID), nil).Refused(http.StatusNotFound, "not_found")

	editAccount(admin, user.ID, JSON{"is_guest": true}).OK()
	signOnWith("access.groups", "sales")
	expectTeams("of a guest")
}
