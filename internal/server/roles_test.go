package server_test

import (
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"example.com/laneway/internal/account"
	"example.com/laneway/internal/testkit"
	"example.com/laneway/internal/testkit/fakegithub"
)

// A forgotten check in SQL would fail open, so a new operation must be added to a subject.
func TestEveryOperationHasAnAccessRule(t *testing.T) {
	t.Parallel()
	documented, tested := map[string]string{}, map[string]string{}
	for route, operation := range documentedOperations(t) {
		documented[operation.ID] = routeShape(route)
	}
	for id, rule := range accessByOperation {
		tested[id] = routeShape(rule.request)
	}
	testkit.Equal(t, "operations", tested, documented)
}

func routeShape(route string) string {
	route, _, _ = strings.Cut(route, "?")
	return placeholder.ReplaceAllString(route, "{}")
}

// A caller is one kind of client.
type caller struct {
	rank  rank
	guest bool
	// prepare, if set, changes a new world or the client for this kind of caller.
	prepare func(world, *testkit.Client)
}

var callers = map[string]caller{
	"anonymous":   {rank: anyone, prepare: func(_ world, client *testkit.Client) { client.Token = "" }},
	"visitor":     {rank: visitor, prepare: func(w world, client *testkit.Client) { client.Token = w.fill("{link}") }},
	"outsider":    {rank: signedIn},
	"viewer":      {rank: viewer},
	"commenter":   {rank: commenter},
	"editor":      {rank: editor},
	"team member": {rank: editor, prepare: joinThroughTeam},
	"guest":       {rank: editor, guest: true},
	"owner":       {rank: owner},
	"admin":       {rank: admin},
}

func TestEveryOperationByEveryRole(t *testing.T) {
	t.Parallel()
	for name, caller := range callers {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			provider := testkit.StartProvider(t)
			app := testkit.Start(t, fakegithub.Start(t).Configure, provider.Configure, testkit.StartMailServer(t, testkit.NoTLS).Configure)
			bystander := app.Admin("Bystander")
			userID := app.User("Caller").ID
			app.SQL.Exec("UPDATE users SET is_admin = $2, is_guest = $3 WHERE id = $1", userID, caller.rank == admin, caller.guest)

			var (
				w      world
				client *testkit.Client
			)
			renew := func() {
				w, client = newWorld(app, bystander, userID, caller.rank), app.SignIn("caller@example.com", testkit.Password)
				if caller.prepare != nil {
					caller.prepare(w, client)
				}
			}
			send := func(id string) testkit.Reply {
				rule, cookie := accessByOperation[id], client.Cookie
				if id == "finishSignOn" {
					connecting := app.SignIn("caller@example.com", testkit.Password)
					trip := provider.Visit(connecting, JSON{"connect": JSON{"email": client.Email, "password": testkit.Password}}, JSON{"sub": "caller"})
					cookie, rule.body = trip.Cookie, strings.NewReplacer("{code}", trip.Answer.Code, "{state}", trip.Answer.State).Replace(rule.body)
				}
				reply := client.With("Cookie", cookie.Name+"="+cookie.Value).Do(w.fill(rule.request), []byte(w.fill(rule.body)))
				if roleNames[caller.rank] == "" && rule.needs != visitor && strings.Contains(string(reply.Body), "Secret") {
					t.Errorf("%s shows what is on a stranger's board: %s", id, reply.Body)
				}
				if caller.guest && rule.needs != anyone && strings.Contains(string(reply.Body), "Colleague") {
					t.Errorf("%s shows a guest someone who is on none of their boards: %s", id, reply.Body)
				}
				return reply
			}

			// Refusals and reads come first, as they prove something only while the world is whole.
			renew()
			var writes []string
			for _, id := range slices.Sorted(maps.Keys(accessByOperation)) {
				status, code := caller.refusal(id)
				if status == 0 && !strings.HasPrefix(accessByOperation[id].request, "GET ") {
					writes = append(writes, id)
					continue
				}
				w = w.readyFor(id)
				if before := fingerprint(app); status != 0 {
					send(id).Refused(status, code)
					testkit.Equal(t, "boards after a refused "+id, fingerprint(app), before)
				} else {
					send(id).OK()
				}
				if beforeOperation[id] != nil {
					renew()
				}
			}

			// A world is slow to make, so a write gets a new one only if it needs that to succeed.
			for _, id := range writes {
				if id == "finishSignOn" || beforeOperation[id] != nil || send(id).Status/100 != 2 {
					renew()
					w = w.readyFor(id)
					send(id).OK()
				}
			}
		})
	}
}

// refusal returns 0 if the caller may call the operation.
func (c caller) refusal(id string) (status int, code string) {
	switch needs := accessByOperation[id].needs; {
	case c.guest && slices.Contains(notForGuests, id):
		return http.StatusForbidden, "forbidden"
	case needs == anyone, needs == c.rank:
		return 0, ""
	case needs == visitor:
		return http.StatusForbidden, "invalid_public_link"
	case c.rank <= visitor:
		return http.StatusUnauthorized, "unauthenticated"
	case needs == signedIn:
		return 0, ""
	case needs == admin:
		return http.StatusForbidden, "forbidden"
	case c.rank == signedIn, c.rank == admin:
		return http.StatusNotFound, "not_found"
	case c.rank < needs:
		return http.StatusForbidden, "forbidden"
	}
	return 0, ""
}

func TestAReadTokenCanCallOnlyWhatReads(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	maker, caller := app.Admin("Bystander"), app.Admin("Caller")
	fill := newWorld(app, maker, caller.ID, owner).fill
	caller.Token = testkit.Call[account.CreatedToken](caller, "POST /tokens", JSON{"name": "Reader", "scope": "read"}).Secret

	for _, rule := range accessByOperation {
		switch {
		case rule.needs <= visitor:
		case strings.HasPrefix(rule.request, "GET "):
			caller.Do(fill(rule.request), nil).OK()
		default:
			caller.Do(fill(rule.request), []byte(fill(rule.body))).Refused(http.StatusForbidden, "read_only")
		}
	}
}

func TestAWriteTokenCannotChangeAccounts(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	maker, caller := app.Admin("Bystander"), app.Admin("Caller")
	fill := newWorld(app, maker, caller.ID, owner).fill
	caller.Token = testkit.Call[account.CreatedToken](caller, "POST /tokens", JSON{"name": "Writer", "scope": "write"}).Secret

	for id, rule := range accessByOperation {
		if slices.Contains(sessionOnly, id) || rule.needs == admin && !strings.HasPrefix(rule.request, "GET ") {
			caller.Do(fill(rule.request), []byte(fill(rule.body))).Refused(http.StatusForbidden, "forbidden")
		}
	}
}
