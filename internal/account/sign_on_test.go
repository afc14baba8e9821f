package account_test

import (
	"net/http"
	"strings"
	"testing"

	"example.com/laneway/internal/account"
	"example.com/laneway/internal/server"
	"example.com/laneway/internal/testkit"
)

// A company is an instance and its provider.
type company struct {
	*testkit.Instance

	provider *testkit.Provider
}

func startCompany(t *testing.T, options ...testkit.Option) company {
	t.Helper()
	t.Parallel()
	provider := testkit.StartProvider(t)
	return company{testkit.Start(t, append([]testkit.Option{provider.Configure}, options...)...), provider}
}

func (c company) sibling(options ...testkit.Option) company {
	return company{c.Sibling(append([]testkit.Option{c.provider.Configure}, options...)...), c.provider}
}

func admitting(domains ...string) testkit.Option {
	return func(c *server.Config) { c.SignOn.Domains = domains }
}

func (c company) visit(start, claims JSON) testkit.Trip {
	return c.provider.Visit(c.Anonymous(), start, claims)
}

func (c company) signOn(start, claims JSON) testkit.Reply {
	return c.visit(start, claims).Finish(c.Anonymous())
}

func verified(subject, email string) JSON {
	return JSON{"sub": subject, "email": email, "email_verified": true, "name": "Employee"}
}

func connecting(user *testkit.Client) JSON {
	return JSON{"connect": JSON{"email": user.Email, "password": testkit.Password}}
}

func userOf(reply testkit.Reply) account.User { return testkit.Decode[account.Session](reply).User }

func TestTheSubjectNamesTheAccountWhateverTheAddress(t *testing.T) {
	c := startCompany(t, admitting("example.com"))
	first := userOf(c.signOn(JSON{}, verified("7", "employee@example.com")))
	testkit.Equal(t, "account", []any{first.Name, first.Email, first.IsAdmin}, []any{"Employee", "employee@example.com", false})

	testkit.Equal(t, "with a new address", userOf(c.signOn(JSON{}, verified("7", "moved@example.org"))), first)
	c.signOn(JSON{}, verified("8", "employee@example.com")).Refused(http.StatusConflict, "email_taken")
	tryPassword(c.Instance, first.Email, "").Refused(http.StatusUnauthorized, "wrong_credentials")

	another := testkit.StartProvider(t)
	company{c.Sibling(another.Configure), another}.signOn(JSON{}, verified("7", first.Email)).Refused(http.StatusForbidden, "no_account")
}

func TestADomainAdmitsOnlyItsVerifiedAddresses(t *testing.T) {
	c := startCompany(t, admitting("example.com"))
	for _, person := range []struct {
		admitted bool
		claims   JSON
	}{
		{true, JSON{"sub": "a", "email": "a@EXAMPLE.com", "email_verified": true}},
		{true, JSON{"sub": "b", "email": "b@example.com", "email_verified": "true"}},
		{true, JSON{"sub": "c", "userinfo": verified("c", "c@example.com")}},
		{false, JSON{"sub": "d", "email": "d@example.com", "email_verified": false}},
		{false, JSON{"sub": "e", "email": "e@example.com", "email_verified": "false"}},
		{false, JSON{"sub": "f", "email": "f@example.com"}},
		{false, JSON{"sub": "g", "email_verified": true, "userinfo": JSON{"sub": "g", "email": "g@example.com"}}},
		{false, JSON{"sub": "h", "userinfo": verified("someone else", "h@example.com")}},
		{false, verified("i", "i@notexample.com")},
		{false, verified("j", "j@example.com.example.org")},
		{false, verified("k", "k@example.org@example.com")},
	} {
		if reply := c.signOn(JSON{}, person.claims); person.admitted {
			reply.OK()
		} else {
			reply.Refused(http.StatusForbidden, "no_account")
		}
	}
	testkit.Equal(t, "names", testkit.Column[string](c.SQL, "SELECT name FROM users ORDER BY id"), []string{"a", "b", "Employee"})
}

func TestOtherWaysToANewAccount(t *testing.T) {
	c := startCompany(t)
	c.signOn(JSON{}, verified("founder", "founder@example.com")).Refused(http.StatusForbidden, "no_account")
	admin := c.Anonymous()
	session := testkit.Decode[account.Session](c.signOn(JSON{"invitation": setupToken(t, c.Instance)}, verified("founder", "founder@example.com")))
	admin.Token = session.AccessToken

	board := admin.NewBoard("Team")
	invited := JSON{"invitation": testkit.Call[account.CreatedInvitation](admin, "POST /invitations", JSON{"board_id": board.ID}).Token}
	c.signOn(invited, JSON{"sub": "no address"}).Refused(http.StatusForbidden, "no_account")
	guest := userOf(c.signOn(invited, JSON{"sub": "guest", "email": "guest@example.org", "name": strings.Repeat("é", 300)}))
	testkit.Equal(t, "role", testkit.Value[string](c.SQL, "SELECT role FROM members WHERE user_id = $1", guest.ID), "editor")
	c.signOn(invited, verified("latecomer", "latecomer@example.org")).Refused(http.StatusForbidden, "invalid_invitation")

	c.sibling(admitting(account.AnyDomain)).signOn(JSON{}, JSON{"sub": "anyone", "email": "anyone@example.org"}).OK()
	c.sibling(func(c *server.Config) { c.OpenRegistration = true }).signOn(JSON{}, verified("passer-by", "passer-by@example.org")).OK()
}

func TestAnInvitationPutsAKnownPersonOnItsBoard(t *testing.T) {
	c := startCompany(t, admitting("example.com"))
	admin, person := c.Admin("Admin"), verified("7", "employee@example.com")
	user, board := userOf(c.signOn(JSON{}, person)), admin.NewBoard("Team")
	invite := func(role string) JSON {
		return JSON{"invitation": testkit.Call[account.CreatedInvitation](admin, "POST /invitations", JSON{"board_id": board.ID, "role": role}).Token}
	}
	needed, needless := invite("viewer"), invite("owner")

	editAccount(admin, user.ID, JSON{"active": false}).OK()
	c.signOn(needless, person).Refused(http.StatusForbidden, "deactivated")
	editAccount(admin, user.ID, JSON{"active": true}).OK()
	c.signOn(needed, person).OK()
	c.signOn(needless, person).OK()

	testkit.Equal(t, "role", testkit.Column[string](c.SQL, "SELECT role FROM members WHERE user_id = $1", user.ID), []string{"viewer"})
	testkit.Equal(t, "still open", testkit.Column[string](c.SQL, "SELECT role FROM invitations"), []string{"owner"})
}

func TestAnAddressNeverLinksAnAccount(t *testing.T) {
	c := startCompany(t, admitting(account.AnyDomain))
	user := c.User("User")

	c.signOn(JSON{}, JSON{"sub": "impostor", "email": user.Email, "email_verified": false}).Refused(http.StatusConflict, "email_taken")
	c.signOn(JSON{}, verified("real", "USER@example.com")).Refused(http.StatusConflict, "email_taken")
	testkit.Equal(t, "identities", testkit.Value[int](c.SQL, "SELECT count(*) FROM identities"), 0)
}

func TestThePasswordConnectsAnAccount(t *testing.T) {
	c := startCompany(t)
	user, other := c.User("User"), c.User("Other")
	person := JSON{"sub": "user"}
	c.Anonymous().Do("POST /auth/sso/start", JSON{"connect": JSON{"email": user.Email, "password": "wrong"}}).Refused(http.StatusUnauthorized, "wrong_credentials")
	c.Anonymous().Do("POST /auth/sso/start", JSON{"invitation": "a", "reset": "b"}).Refused(http.StatusUnprocessableEntity, "invalid")

	for _, start := range []JSON{connecting(user), connecting(user), {}} {
		testkit.Equal(t, "user", userOf(c.signOn(start, person)), user.User)
	}
	testkit.Equal(t, "connected", testkit.Call[account.Account](user, "GET /me/account", nil).HasSignOn, true)
	c.signOn(connecting(other), person).Refused(http.StatusConflict, "already_connected")
	c.signOn(connecting(user), JSON{"sub": "second"}).Refused(http.StatusConflict, "already_connected")

	underWay := c.visit(connecting(user), person)
	changePassword(user, testkit.Password, false).OK()
	underWay.Finish(c.Anonymous()).Refused(http.StatusForbidden, "wrong_password")
	c.signOn(JSON{}, person).Refused(http.StatusForbidden, "no_account")
}

func TestAResetLinkTakesAnAccountFromWhoeverTypedItsAddress(t *testing.T) {
	c := startCompany(t)
	admin, squatter := c.Admin("Admin"), c.User("Employee")
	c.signOn(connecting(squatter), JSON{"sub": "squatter"}).OK()
	start := JSON{"reset": resetLink(admin, squatter.ID).Token}
	late := c.visit(start, JSON{"sub": "squatter"})

	testkit.Equal(t, "account", userOf(c.signOn(start, verified("real", squatter.Email))), squatter.User)
	expectSignedOut(squatter)
	tryPassword(c.Instance, squatter.Email, testkit.Password).Refused(http.StatusUnauthorized, "wrong_credentials")
	c.signOn(JSON{}, JSON{"sub": "squatter"}).Refused(http.StatusForbidden, "no_account")
	late.Finish(c.Anonymous()).Refused(http.StatusForbidden, "invalid_reset_link")
	c.Anonymous().Do("POST /auth/sso/start", start).Refused(http.StatusForbidden, "invalid_reset_link")
}

func TestAResetLinkTakesASignOnOnlyFromADeactivatedAccount(t *testing.T) {
	c := startCompany(t, admitting("example.com"))
	admin, user, person := c.Admin("Admin"), c.User("User"), verified("7", "another.address@example.com")
	stray := userOf(c.signOn(JSON{}, person))
	start := JSON{"reset": resetLink(admin, user.ID).Token}
	c.signOn(start, person).Refused(http.StatusConflict, "already_connected")

	editAccount(admin, stray.ID, JSON{"active": false}).OK()
	c.signOn(connecting(user), person).Refused(http.StatusConflict, "already_connected")
	c.signOn(start, person).OK()
	testkit.Equal(t, "account", userOf(c.signOn(JSON{}, person)), user.User)
}

func TestSigningOutDropsAnUnfinishedSignOn(t *testing.T) {
	c := startCompany(t)
	user := c.User("User")
	trip := c.visit(connecting(user), JSON{"sub": "user"})

	var removed []string
	for _, cookie := range (&http.Response{Header: user.Do("POST /auth/logout", nil).OK().Header}).Cookies() {
		if cookie.MaxAge < 0 {
			removed = append(removed, cookie.Name)
		}
	}
	testkit.Equal(t, "removed cookies", removed, []string{user.Cookie.Name, trip.Cookie.Name, "laneway_files"})
}

func TestADeactivatedAccountCannotSignOn(t *testing.T) {
	c := startCompany(t, admitting("example.com"))
	admin, person := c.Admin("Admin"), verified("7", "employee@example.com")
	user := userOf(c.signOn(JSON{}, person))

	editAccount(admin, user.ID, JSON{"active": false}).OK()
	c.signOn(JSON{}, person).Refused(http.StatusForbidden, "deactivated")
	editAccount(admin, user.ID, JSON{"active": true}).OK()
	testkit.Equal(t, "reactivated", userOf(c.signOn(JSON{}, person)), user)
}

func TestWithPasswordsOffTheFirstAdminSignsOn(t *testing.T) {
	c := startCompany(t, func(c *server.Config) { c.SignOn.Only = true })
	founder := userOf(c.signOn(JSON{"invitation": setupToken(t, c.Instance)}, verified("founder", "founder@example.com")))
	testkit.Equal(t, "is an admin", founder.IsAdmin, true)
}

func TestWithPasswordsOffOneOnlyConnects(t *testing.T) {
	before := startCompany(t)
	user := before.Admin("User")
	c := before.sibling(func(c *server.Config) { c.SignOn.Only, c.OpenRegistration = true, true })

	for _, reply := range []testkit.Reply{
		tryPassword(c.Instance, user.Email, testkit.Password),
		register(c.Instance, "newcomer", ""),
		changePassword(user.On(c.Instance), testkit.Password, false),
		reset(c.Instance, resetLink(user, user.ID)),
	} {
		reply.Refused(http.StatusForbidden, "passwords_off")
	}
	testkit.Equal(t, "user", userOf(c.signOn(connecting(user), JSON{"sub": "user"})).ID, user.ID)
}
