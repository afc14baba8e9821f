package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"example.com/laneway/internal/account"
	"example.com/laneway/internal/testkit"
	"example.com/laneway/internal/testkit/fakegithub"
	"example.com/laneway/internal/webhook"
)

func TestNoSecretReachesTheLogOrAnError(t *testing.T) {
	t.Parallel()
	const key, typed = "an-encryption-key-of-32-characters", "typed-by-a-user"
	databaseURL, github, log := testkit.Database(t), fakegithub.Start(t), new(testkit.Log)
	provider := testkit.StartProvider(t)
	cmd := laneway(t, nil, "serve", "--log-level", "debug", "--log-format", "json", "--http-rate", "0", "--database-url", databaseURL,
		"--encryption-key", key, "--github-url", github.URL, "--allow-outbound", "127.0.0.1/32",
		"--oidc-issuer", provider.Issuer(), "--oidc-client-id="+provider.ClientID, "--oidc-client-secret="+provider.ClientSecret, "--oidc-domains", "*")
	cmd.Stderr = io.MultiWriter(log, t.Output())
	url, output, stop := start(t, cmd)
	output.Scan()
	_, setup, _ := strings.Cut(output.Text(), "#invitation=")

	app := testkit.Remote(t, url, databaseURL, new(http.Transport))
	stranger, admin := app.Anonymous(), app.Admin("Admin")
	board := admin.NewBoard("Board")
	secrets := []string{key, typed, setup, testkit.Password, admin.Token, admin.Cookie.Value, fakegithub.Token, app.SQL.Pool.Config().ConnConfig.Password}
	var problems []string
	fails := func(reply testkit.Reply) testkit.Reply {
		t.Helper()
		if reply.Status < http.StatusBadRequest {
			t.Errorf("answered %d %s, want a failure", reply.Status, reply.Body)
		}
		problems = append(problems, string(reply.Body))
		return reply
	}

	// Signing in and up.
	fails(stranger.Do("POST /auth/login", testkit.JSON{"email": admin.Email, "password": typed}))
	fails(stranger.Do("POST /auth/login", testkit.JSON{"email": typed, "password": []string{typed}}))
	fails(stranger.Do("POST /auth/login", []byte(`{"password": "`+typed)))
	stranger.With("Cookie", admin.Cookie.Name+"="+admin.Cookie.Value).Do("POST /auth/refresh", nil).OK()
	fails(stranger.With("Cookie", admin.Cookie.Name+"="+typed).Do("POST /auth/refresh", nil))
	invitation := testkit.Call[account.CreatedInvitation](admin, "POST /invitations", testkit.JSON{}).Token
	joining := testkit.JSON{"email": admin.Email, "name": "Invited", "password": typed, "invitation": invitation}
	fails(stranger.Do("POST /auth/register", joining))
	joining["email"] = "invited@example.com"
	invited := testkit.Call[account.User](stranger, "POST /auth/register", joining)
	reset := testkit.Call[account.ResetLink](admin, fmt.Sprintf("POST /accounts/%d/reset-link", invited.ID), nil).Token
	stranger.Do("POST /auth/reset", testkit.JSON{"reset": reset, "password": typed}).OK()
	fails(stranger.Do("POST /auth/reset", testkit.JSON{"reset": reset, "password": typed}))

	// Single sign-on, and its code used a second time.
	trip := provider.Visit(stranger, testkit.JSON{}, testkit.JSON{"sub": "1", "email": "visitor@example.com", "email_verified": true})
	trip.Finish(stranger).OK()
	fails(trip.Finish(stranger))
	secrets = append(secrets, reset, provider.ClientSecret, trip.Cookie.Value, trip.Answer.Code)

	// Tokens, in their place and out of it.
	token := testkit.Call[account.CreatedToken](admin, "POST /tokens", testkit.JSON{"name": "Script", "scope": "read"}).Secret
	stranger.With("Authorization", "Bearer "+token).Do("GET /search?q="+typed, nil).OK()
	fails(stranger.With("Authorization", "Bearer "+token+"x").Do("GET /me?token="+token, nil))
	fails(stranger.Do("GET /"+token, nil))
	admin.Socket()
	socket := stranger.Dial()
	socket.Send(testkit.JSON{"type": "auth", "token": typed})
	socket.ExpectClose(4401)

	// A webhook with a secret in its address, whose receiver hangs up.
	receiver := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	defer receiver.Close()
	hook := testkit.Call[webhook.CreatedWebhook](admin, fmt.Sprintf("POST /boards/%d/webhooks", board.ID), testkit.JSON{"url": receiver.URL + "/" + typed})
	admin.NewCard(board.Todo, typed)
	testkit.Eventually(t, "a delivery has failed", func() bool {
		return strings.Contains(string(admin.Do(fmt.Sprintf("GET /webhooks/%d/deliveries", hook.ID), nil).Body), `"attempted_at":"`)
	})

	// GitHub refuses, accepts and is lost.
	connect := func(token string) testkit.Reply {
		return admin.Do(fmt.Sprintf("PUT /boards/%d/tracker", board.ID),
			testkit.JSON{"repository": fakegithub.Repository, "token": token, "open_column_id": board.Todo, "closed_column_id": board.Done})
	}
	fails(connect(typed))
	fails(connect(typed + " with spaces"))
	connect(fakegithub.Token).OK()
	github.SetFault(func(http.ResponseWriter, *http.Request, func(http.ResponseWriter)) { panic(http.ErrAbortHandler) })
	fails(connect(fakegithub.Token))

	// A fault of the server's own, which PostgreSQL reports with the whole row.
	app.SQL.Exec("ALTER TABLE cards ADD CONSTRAINT planted CHECK (false) NOT VALID")
	broken := fails(admin.Do(fmt.Sprintf("POST /columns/%d/cards", board.Todo), testkit.JSON{"title": typed}))
	request := broken.Header.Get("X-Request-Id")
	testkit.Equal(t, "the problem names its request", strings.HasSuffix(broken.Refused(500, "internal").Detail, " "+request+"."), true)
	stop()

	var about []string
	for text := range strings.Lines(log.String()) {
		var line map[string]any
		testkit.Check(t, json.Unmarshal([]byte(text), &line))
		if line["request"] == request {
			about = append(about, fmt.Sprint(line["level"], " ", line["operation"], " ", strings.Contains(text, "planted")))
		}
	}
	testkit.Equal(t, "the lines about that request", about, []string{"ERROR createCard true", "DEBUG createCard false"})
	for _, secret := range append(secrets, invitation, token, hook.Secret) {
		for text := range strings.Lines(log.String() + strings.Join(problems, "\n")) {
			if strings.Contains(text, secret) {
				t.Errorf("%q is in: %s", secret, text)
			}
		}
	}
}

func TestABadDatabaseURLKeepsItsPassword(t *testing.T) {
	t.Parallel()
	nowhere := t.TempDir() // a socket folder with no database in it
	for _, url := range []string{
		"postgres://user:front-back@/db?host=" + nowhere,
		"postgres://user:front@back@/db?host=" + nowhere,
		"postgres://:1/front-back@/db?host=" + nowhere,
		"postgres://user:front%back@/db?host=" + nowhere,
		"postgres:///db?password=front-back&sslmode=x&host=" + nowhere,
		"password = 'front back' port=x host=" + nowhere,
		"password=front back host=" + nowhere,
	} {
		printed, succeeded := run(t, []string{"DATABASE_URL=" + url}, "", "serve", "--log-level", "debug")
		if succeeded || !strings.Contains(printed, "the database") || strings.Contains(printed, "front") || strings.Contains(printed, "back") {
			t.Errorf("%s printed %q", url, printed)
		}
	}
}
