// Package server wires the features into one HTTP server, and runs it.
package server

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"sync/atomic"
	"time"

	"golang.org/x/sync/singleflight"

	"example.com/laneway/internal/account"
	"example.com/laneway/internal/api"
	"example.com/laneway/internal/attachment"
	"example.com/laneway/internal/card"
	"example.com/laneway/internal/filestore"
	"example.com/laneway/internal/jobs"
	"example.com/laneway/internal/mail"
	"example.com/laneway/internal/metrics"
	"example.com/laneway/internal/outbound"
	"example.com/laneway/internal/postgres"
	"example.com/laneway/internal/publiclink"
	"example.com/laneway/internal/realtime"
	"example.com/laneway/internal/tracker"
	"example.com/laneway/internal/vault"
	"example.com/laneway/internal/webhook"
)

type Config struct {
	// PublicURL is where people reach the server, without a final slash. Every link derives from it.
	PublicURL        url.URL
	OpenRegistration bool
	SignOn           account.SignOnSettings
	Mail             mail.Settings
	HTTPRate         float64
	TrustedProxies   []netip.Prefix
	AccessTokenTTL   time.Duration
	Requests         api.Limits
	Attachments      attachment.Limits
	Connections      ConnectionLimits
	Sockets          realtime.Limits
	Outbound         outbound.Options
	Jobs             jobs.Options
	Trackers         tracker.Settings
	Storage          filestore.Settings
	EncryptionKey    string
	OldEncryptionKey string
	Version          string
	Log              *slog.Logger
	// Monitoring is a private listener for metrics and profiles, or nil.
	Monitoring net.Listener
	// ShutdownDelay is how long the server goes on serving after /readyz has begun to fail.
	ShutdownDelay time.Duration
}

// Server is one instance. Any number of them can share a database.
type Server struct {
	config    Config
	db        *postgres.DB
	accounts  *account.Accounts
	files     *filestore.Store
	mailer    *mail.Mailer
	trackers  *tracker.Trackers
	webhooks  *webhook.Sender
	links     *publiclink.Links
	vault     vault.Vault
	hub       *realtime.Hub
	jobs      *jobs.Runner
	outbound  *http.Client
	admission *api.Admission
	handler   http.Handler
	metrics   *metrics.Metrics // nil unless they are served
	draining  atomic.Bool
	pings     singleflight.Group
}

// New makes an instance on a migrated database. The caller must close it before the database.
func New(ctx context.Context, db *postgres.DB, config Config) (*Server, error) {
	s := &Server{config: config, db: db, admission: api.NewAdmission(config.Requests), outbound: outbound.NewClient(config.Outbound)}
	if err := s.repairTimeZones(ctx); err != nil {
		return nil, err
	}

	secrets, err := s.db.SecretsGet(ctx)
	if err != nil {
		return nil, fmt.Errorf("read the shared secrets: %w", err)
	}
	fileLimits := config.Attachments.OrDefaults()
	if err := s.db.StorageSetQuota(ctx, fileLimits.BoardQuota); err != nil {
		return nil, fmt.Errorf("store the boards' quota: %w", err)
	}
	if s.mailer, err = mail.New(ctx, s.db, mail.Options{Settings: config.Mail, PublicURL: config.PublicURL, Log: config.Log}); err != nil {
		return nil, fmt.Errorf("note whether mail is on: %w", err)
	}
	s.vault = vault.New(secrets.SealingKey, config.EncryptionKey, config.OldEncryptionKey)
	s.accounts = account.New(s.db, account.Options{
		PublicURL: config.PublicURL, SigningKey: secrets.SigningKey, Vault: s.vault, AccessTokenTTL: config.AccessTokenTTL,
		OpenRegistration: config.OpenRegistration, SignOn: config.SignOn, Mail: config.Mail.Enabled(), Version: config.Version, Log: config.Log,
		MaxUpload: fileLimits.MaxUpload, BoardQuota: fileLimits.BoardQuota,
	})
	if err := webhook.SealOldAddresses(ctx, s.db.Queries, secrets.SealingKey); err != nil {
		return nil, fmt.Errorf("seal the webhooks' addresses: %w", err)
	}
	if err := s.vault.Reseal(ctx, s.db.Queries, config.Trackers.GitHubURL.Host, config.Log); err != nil {
		return nil, fmt.Errorf("seal the stored secrets again: %w", err)
	}
	if s.files, err = filestore.New(s.db, config.Log, config.Storage); err != nil {
		return nil, err
	}
	if err := s.files.Probe(ctx); err != nil {
		return nil, err
	}
	s.trackers = tracker.New(s.db, tracker.Options{
		Settings: config.Trackers, PublicURL: config.PublicURL, Vault: s.vault, Outbound: s.outbound, Log: config.Log,
	})
	s.links = publiclink.New(s.db, publiclink.Options{PublicURL: config.PublicURL, Vault: s.vault, Files: s.files})
	s.webhooks = webhook.NewSender(s.db, s.vault, s.outbound, config.PublicURL.String())
	if s.jobs, err = jobs.New(s.db, config.Log, config.Jobs); err != nil {
		return nil, err
	}
	s.registerJobs()
	if s.handler, err = s.routes(); err != nil {
		return nil, err
	}
	s.hub, err = realtime.Start(ctx, realtime.Options{
		DB: s.db, Log: config.Log, Channel: secrets.Channel, Limits: config.Sockets,
		Authenticate: s.accounts.Authenticate, ReadCards: card.ReadSet, PublicLinks: s.links,
	})
	if err != nil {
		return nil, err
	}
	return s, nil
}

// SetupURL makes a link that creates the first admin, or returns "" if there is one.
func (s *Server) SetupURL(ctx context.Context) (string, error) { return s.accounts.SetupURL(ctx) }

// Close releases the connections that the server made for itself.
func (s *Server) Close() {
	s.hub.Close()
	s.files.Close()
	s.outbound.CloseIdleConnections()
}
