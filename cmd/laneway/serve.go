package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"net/url"
	"os"
	"time"

	"example.com/laneway/internal/attachment"
	"example.com/laneway/internal/filestore"
	"example.com/laneway/internal/localpg"
	"example.com/laneway/internal/outbound"
	"example.com/laneway/internal/postgres"
	"example.com/laneway/internal/realtime"
	"example.com/laneway/internal/server"
	"example.com/laneway/internal/tracker"
)

type serveCommand struct {
	databaseFlags
	storageFlag
	SignOn signOnFlags `embed:"" prefix:"oidc-" group:"Single sign-on"`
	Mail   mailFlags   `embed:"" group:"Mail"`

	Listen           string         `default:"127.0.0.1:8080" placeholder:"HOST:PORT" help:"The address to listen on (${default})."`
	PublicURL        string         `placeholder:"URL" help:"Where people reach the server, with any sub-path. By default, the address listened on."`
	OpenRegistration bool           `help:"Let anyone who can reach the server create an account."`
	HTTPRate         float64        `name:"http-rate" default:"100" help:"Requests a second allowed to each user; 0 is no limit."`
	TrustedProxies   []netip.Prefix `placeholder:"CIDR" help:"Networks whose X-Forwarded-For header is believed."`
	AllowOutbound    []netip.Prefix `placeholder:"CIDR" help:"Private networks that webhooks and sync may call. By default, only public addresses."`
	GitHubURL        *url.URL       `name:"github-url" default:"https://api.github.com" placeholder:"URL" help:"The GitHub API that boards sync with. For Enterprise Server, https://HOST/api/v3."`
	EncryptionKey    string         `placeholder:"KEY" help:"At least 32 random characters, the same on every instance. Without it, a copy of the database reveals repositories' tokens and webhook secrets in it."`
	OldEncryptionKey string         `placeholder:"KEY" help:"The key that --encryption-key replaces. What it sealed is sealed again at start."`
	StorageRetention time.Duration  `default:"720h" help:"How long a removed file stays in S3, where a restored backup can still find it."`
	AnalystListen    netip.AddrPort `placeholder:"IP:PORT" help:"Let analysts into the embedded database over TCP, by password. Off by default."`
	MetricsListen    string         `placeholder:"HOST:PORT" help:"A private address for Prometheus metrics and Go profiles. Off by default."`
	LogFormat        string         `enum:"text,json" default:"text" help:"How the log is written: text or json."`
	LogLevel         slog.Level     `default:"info" placeholder:"LEVEL" help:"The least that is logged: debug, info, warn or error. At debug, each request has a line."`
	MaxUpload        byteSize       `default:"100MiB" placeholder:"SIZE" help:"The largest file that can be attached (${default})."`
	BoardQuota       byteSize       `default:"10GiB" placeholder:"SIZE" help:"The most that one board's files may take (${default}), the same on every instance."`
	MaxSockets       int            `default:"20000" help:"The most sockets that this instance holds."`
	ShutdownDelay    time.Duration  `default:"0s" help:"How long to go on serving after a signal, while /readyz fails, for a load balancer to notice."`
	AccessTokenTTL   time.Duration  `default:"15m" help:"How long an access token lasts before it must be renewed."`
}

func (c serveCommand) Validate() error {
	if c.HTTPRate < 0 {
		return errors.New("--http-rate cannot be negative")
	}
	if c.AnalystListen.IsValid() && (c.DatabaseURL != "" || c.AnalystListen.Port() == 0) {
		return errors.New("--analyst-listen needs a port other than 0, and is only for the embedded database")
	}
	if c.GitHubURL != nil && !isPlainURL(c.GitHubURL) {
		return errors.New("--github-url must be a plain address, such as https://HOST/api/v3")
	}
	if c.EncryptionKey != "" && len(c.EncryptionKey) < 32 {
		return errors.New("--encryption-key must have at least 32 characters; make one with: openssl rand -hex 32")
	}
	if c.StorageRetention < time.Hour {
		return errors.New("--storage-retention must be at least 1h")
	}
	if _, err := c.Mail.settings(); err != nil {
		return err
	}
	if c.MaxSockets < 1 {
		return errors.New("--max-sockets must be at least 1")
	}
	if c.ShutdownDelay < 0 {
		return errors.New("--shutdown-delay cannot be negative")
	}
	if c.AccessTokenTTL < 2*time.Second {
		return errors.New("--access-token-ttl must be at least 2s")
	}
	return nil
}

func (c serveCommand) Run(ctx context.Context) error {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", c.Listen)
	if err != nil {
		return fmt.Errorf("%w; choose another address with --listen", err)
	}
	defer listener.Close()
	public, err := server.PublicURL(c.PublicURL, listener.Addr().(*net.TCPAddr)) //nolint:forcetypeassert // it is a TCP listener
	if err != nil {
		return err
	}
	log := c.logger()
	slog.SetDefault(log)         // for libraries that log
	mail, _ := c.Mail.settings() // Validate has checked them
	if mail.Enabled() && c.PublicURL == "" {
		log.Warn("links in mail lead to the address listened on; set --public-url", "url", public.String())
	}
	var monitoring net.Listener
	if c.MetricsListen != "" {
		if monitoring, err = new(net.ListenConfig).Listen(ctx, "tcp", c.MetricsListen); err != nil {
			return fmt.Errorf("%w; choose another address with --metrics-listen", err)
		}
		defer monitoring.Close()
		log.Info("serving metrics", "address", monitoring.Addr().String())
	}

	start := func(ctx context.Context, dir string) (*localpg.Cluster, error) {
		return localpg.StartForAnalysts(ctx, dir, c.AnalystListen)
	}
	return c.withURL(ctx, start, func(ctx context.Context, url string) error {
		if _, err := postgres.Migrate(ctx, url); err != nil {
			return err
		}
		database, err := postgres.Open(ctx, url)
		if err != nil {
			return err
		}
		defer database.Close()
		s, err := server.New(ctx, database, server.Config{
			PublicURL: public, OpenRegistration: c.OpenRegistration, SignOn: c.SignOn.settings(), Mail: mail,
			TrustedProxies: c.TrustedProxies, Outbound: outbound.Options{Allow: c.AllowOutbound},
			Trackers: tracker.Settings{GitHubURL: *c.GitHubURL}, EncryptionKey: c.EncryptionKey, OldEncryptionKey: c.OldEncryptionKey,
			Storage:  filestore.Settings{URL: c.StorageURL, Retention: c.StorageRetention},
			HTTPRate: c.HTTPRate, AccessTokenTTL: c.AccessTokenTTL, Version: currentVersion(), Log: log,
			Attachments: attachment.Limits{MaxUpload: int64(c.MaxUpload), BoardQuota: int64(c.BoardQuota)},
			Monitoring:  monitoring, Sockets: realtime.Limits{Sockets: c.MaxSockets}, ShutdownDelay: c.ShutdownDelay,
		})
		if err != nil {
			return err
		}
		defer s.Close()
		setupURL, err := s.SetupURL(ctx)
		if err != nil {
			return err
		}

		log.Info("listening", "address", listener.Addr().String(), "version", currentVersion())
		fmt.Println("Laneway is ready at", public.String())
		if setupURL != "" {
			fmt.Println("Create the first account at", setupURL)
		}
		return s.Serve(ctx, listener)
	})
}

func (c serveCommand) logger() *slog.Logger {
	options := &slog.HandlerOptions{Level: c.LogLevel}
	if c.LogFormat == "json" {
		return slog.New(slog.NewJSONHandler(os.Stderr, options))
	}
	return slog.New(slog.NewTextHandler(os.Stderr, options))
}
