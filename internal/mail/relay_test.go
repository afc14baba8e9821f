package mail_test

import (
	"context"
	"errors"
	"io"
	"net"
	"net/url"
	"testing"

	"example.com/laneway/internal/mail"
	"example.com/laneway/internal/testkit"
)

func TestParseRelay(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"smtp://me:hunter2@mail.example.com":         "mail.example.com:587",
		"smtps://mail.example.com/":                  "mail.example.com:465",
		"smtp://relay.internal?tls=off":              "relay.internal:25",
		"smtp://localhost":                           "localhost:25",
		"smtp://[::1]:1025":                          "[::1]:1025",
		"smtp://me:hunter2@mail.example.com?tls=off": "",
		"smtp://me:hunter2#@mail.example.com":        "",
		"smtp://me:12/hunter2@mail.example.com":      "",
		"smtp://me:hunter2%@mail.example.com":        "",
		"smtp://mail.example.com?password=hunter2":   "",
		"smtps://mail.example.com?tls=off":           "",
		"smtp://mail.example.com:70000":              "",
		"mail.example.com:25":                        "",
	} {
		if relay, err := mail.ParseRelay(text); err != nil {
			testkit.Equal(t, text, "", want)
			expectNotIn(t, err.Error(), "hunter2")
		} else {
			testkit.Equal(t, text, relay.String(), want)
		}
	}
}

func TestRelaySecurity(t *testing.T) {
	t.Parallel()
	login := url.UserPassword("laneway", testkit.MailPassword).String() + "@"
	for name, c := range map[string]struct {
		offers           testkit.MailSecurity
		prefix, query    string
		trusted          bool
		encrypted, login bool
		failure          string
	}{
		"STARTTLS":               {offers: testkit.StartTLS, prefix: "smtp://" + login, query: "?tls=required", trusted: true, encrypted: true, login: true},
		"TLS":                    {offers: testkit.ImplicitTLS, prefix: "smtps://" + login, trusted: true, encrypted: true, login: true},
		"local and plain":        {offers: testkit.NoTLS, prefix: "smtp://" + login, login: true},
		"local and self-signed":  {offers: testkit.StartTLS, prefix: "smtp://", encrypted: true},
		"turned off":             {offers: testkit.StartTLS, prefix: "smtp://", query: "?tls=off"},
		"STARTTLS not offered":   {offers: testkit.NoTLS, prefix: "smtp://" + login, query: "?tls=required", failure: "does not support STARTTLS"},
		"STARTTLS by a stranger": {offers: testkit.StartTLS, prefix: "smtp://" + login, query: "?tls=required", failure: "certificate"},
		"TLS by a stranger":      {offers: testkit.ImplicitTLS, prefix: "smtps://" + login, failure: "certificate"},
		"a wrong password":       {offers: testkit.NoTLS, prefix: "smtp://laneway:hunter2@", failure: "535"},
	} {
		t.Run(name, func(t *testing.T) {
			smtp := testkit.StartMailServer(t, c.offers)
			relay, err := mail.ParseRelay(c.prefix + smtp.Address + c.query)
			testkit.Check(t, err)
			if c.trusted {
				relay.Roots = smtp.Roots
			}
			err = relay.SendTest(t.Context(), "ann@example.com")
			if c.failure == "" {
				testkit.Check(t, err)
				got := smtp.Take("ann@example.com")
				testkit.Equal(t, "encrypted, logged in", []bool{got.Encrypted, got.LoggedIn}, []bool{c.encrypted, c.login})
				return
			}
			if err == nil || errors.Is(err, mail.ErrUndeliverable) {
				t.Fatalf("got %v, want a failure that mended settings would cure", err)
			}
			expectIn(t, err.Error(), c.failure)
			expectNotIn(t, err.Error(), "hunter2", testkit.MailPassword)
		})
	}
}

func TestASilentRelayDoesNotHoldUpStopping(t *testing.T) {
	t.Parallel()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	testkit.Check(t, err)
	defer listener.Close()
	relay, err := mail.ParseRelay("smtp://" + listener.Addr().String())
	testkit.Check(t, err)
	ctx, stop := context.WithCancel(t.Context())
	sent := make(chan error, 1)
	go func() { sent <- relay.SendTest(ctx, "ann@example.com") }()

	conn, err := listener.Accept()
	testkit.Check(t, err)
	defer conn.Close()
	_, err = io.WriteString(conn, "220 Hello\r\n")
	testkit.Check(t, err)
	_, err = conn.Read(make([]byte, 1))
	testkit.Check(t, err)
	stop()
	if err := <-sent; !errors.Is(err, net.ErrClosed) {
		t.Errorf("got %v, want the connection closed before its timeout", err)
	}
}
