// Package mail sends what waits in the table mails, and serves people's choices about it and the admins' view of it.
// A mail is composed only as it is sent: access is checked then, and the secret in its link is never stored.
package mail

import (
	"context"
	"log/slog"
	netmail "net/mail"
	"net/url"
	"sync/atomic"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/postgres"
)

const tag = "Mail"

type Settings struct {
	// Relay is nil on a server that sends no mail.
	Relay *Relay
	From  netmail.Address
	// Delay is how long a notification stays unread before it is mailed.
	Delay time.Duration
}

func (s Settings) Enabled() bool { return s.Relay != nil }

type Options struct {
	Settings

	PublicURL url.URL
	Log       *slog.Logger
}

type Mailer struct {
	Options

	db *postgres.DB
	// connections holds a value for each conversation with the relay.
	connections            chan struct{}
	sent, deferred, failed atomic.Int64
}

// New notes whether mail is on, so that what happened while it was off is never sent.
func New(ctx context.Context, db *postgres.DB, options Options) (*Mailer, error) {
	m := &Mailer{Options: options, db: db, connections: make(chan struct{}, maxConnections)}
	return m, db.MailSetEnabled(ctx, options.Enabled())
}

func (m *Mailer) Register(to *api.API) {
	m.registerPreferences(to)
	m.registerUnsubscribe(to)
	m.registerAdmin(to)
}

// Attempts counts this instance's attempts to send a mail, by outcome.
func (m *Mailer) Attempts() map[string]int64 {
	return map[string]int64{"sent": m.sent.Load(), "deferred": m.deferred.Load(), "failed": m.failed.Load()}
}

func (m *Mailer) url(path string) string { return m.PublicURL.String() + path }
