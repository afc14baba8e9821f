package account_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"

	"example.com/laneway/internal/account"
	"example.com/laneway/internal/api"
	"example.com/laneway/internal/testkit"
)

func TestPeopleSeeAndEndTheirSessions(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	laptop, stranger := app.User("User"), app.User("Stranger")
	from := func(userAgent string) *testkit.Client {
		credentials := JSON{"email": laptop.Email, "password": testkit.Password}
		return signedIn(app, app.Anonymous().With("User-Agent", userAgent).Do("POST /auth/login", credentials))
	}
	desktop, odd := from("Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0"), from("\xff")
	script, tokenID := withToken(laptop, JSON{"scope": "write"})

	page := testkit.Call[account.SessionPage](laptop, "GET /me/sessions?limit=2", nil)
	sessions := slices.Concat(page.Sessions, testkit.Call[account.SessionPage](laptop, "GET /me/sessions?cursor="+*page.NextCursor, nil).Sessions)
	testkit.Equal(t, "sessions", api.Map(sessions, func(s account.ListedSession) []any { return []any{s.Current, s.Browser, s.Address} }), [][]any{
		{true, "Go-http-client", "127.0.0.1"}, {false, "Unknown browser", "127.0.0.1"}, {false, "Firefox on Linux", "127.0.0.1"},
	})

	other := app.Sibling()
	endDesktop, sockets := fmt.Sprint("DELETE /me/sessions/", sessions[2].ID), []*testkit.Socket{desktop.On(other).Socket(), odd.On(other).Socket()}
	stranger.Do(endDesktop, nil).Refused(http.StatusNotFound, "not_found")
	laptop.Do(fmt.Sprint("DELETE /me/sessions/", tokenID), nil).Refused(http.StatusNotFound, "not_found")
	laptop.Do(endDesktop, nil).OK()
	sockets[0].ExpectClose(4401)
	expectSignedOut(desktop.On(other))
	odd.Do("GET /me", nil).OK()

	laptop.Do("DELETE /me/sessions", nil).OK()
	sockets[1].ExpectClose(4401)
	expectSignedOut(odd.On(other))
	for _, kept := range []*testkit.Client{laptop, script, stranger} {
		kept.Do("GET /me", nil).OK()
	}
}
