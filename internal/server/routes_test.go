package server_test

import (
	"net"
	"net/http"
	"strings"
	"testing"

	"example.com/laneway/internal/server"
	"example.com/laneway/internal/testkit"
)

func TestEverythingWorksUnderASubPath(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t, func(c *server.Config) { c.PublicURL.Path = "/todo" })
	socket, _ := owner.Watch(board.ID)
	owner.NewCard(board.Todo, "a")
	socket.Expect("changed")

	for _, path := range []string{"", "/", "/boards/1", "/docs", "/healthz", "/readyz"} {
		owner.DoAtRoot("GET "+path, nil).OK()
	}
	document := testkit.Decode[struct{ Servers []struct{ URL string } }](owner.DoAtRoot("GET /openapi.json", nil))
	testkit.Equal(t, "the document's server", document.Servers[0].URL, "/todo")

	app.URL = strings.TrimSuffix(app.URL, "/todo")
	owner.DoAtRoot("GET /healthz", nil).OK()
	testkit.Equal(t, "the API outside the sub-path", owner.Do("GET /me", nil).Status, http.StatusNotFound)
}

func TestMetricsAreNotOnThePublicPort(t *testing.T) {
	_, owner, _ := testkit.StartWithBoard(t)
	testkit.Equal(t, "status", owner.DoAtRoot("GET /metrics", nil).Status, http.StatusNotFound)
}

func TestAnAgentFindsNoOAuthServer(t *testing.T) {
	_, owner, _ := testkit.StartWithBoard(t)
	for _, path := range []string{"oauth-protected-resource/mcp", "oauth-authorization-server"} {
		testkit.Equal(t, path, owner.DoAtRoot("GET /.well-known/"+path, nil).Status, http.StatusNotFound)
	}
}

func TestPublicURL(t *testing.T) {
	t.Parallel()
	everywhere := &net.TCPAddr{IP: net.IPv6unspecified, Port: 8080}

	for setting, want := range map[string]string{
		"":                           "http://localhost:8080",
		"https://Example.com/":       "https://example.com",
		"http://example.com:81/a/b/": "http://example.com:81/a/b",
	} {
		got, err := server.PublicURL(setting, everywhere)
		testkit.Check(t, err)
		testkit.Equal(t, setting, got.String(), want)
	}
	for _, setting := range []string{"example.com", "/todo", "ftp://example.com", "http://example.com/?a", "http://u@example.com", "http://example.com/{x}", "http://example.com/../a"} {
		if _, err := server.PublicURL(setting, everywhere); err == nil {
			t.Errorf("%s was accepted", setting)
		}
	}
}

func TestExpiredRowsAreDeleted(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	owner.With("Idempotency-Key", "old").NewCard(board.Todo, "a")
	owner.With("Idempotency-Key", "new").NewCard(board.Todo, "b")
	app.SQL.Exec("UPDATE idempotency_keys SET created_at = now() - interval '25 hours' WHERE key = 'old'")

	app.Stop() // so that the next instance leads, and starts the periodic jobs
	app.Sibling()
	testkit.Eventually(t, "only the new key is left", func() bool {
		return testkit.Value[string](app.SQL, "SELECT string_agg(key, ' ') FROM idempotency_keys") == "new"
	})
}
