package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"os"
	"time"

	"example.com/laneway/internal/localpg"
	"example.com/laneway/internal/outbound"
	"example.com/laneway/internal/server"
)

type serveCommand struct {
	databaseFlags

	Listen           string         `default:"127.0.0.1:8080" placeholder:"HOST:PORT" help:"The address to listen on (${default})."`
	PublicURL        string         `placeholder:"URL" help:"Where people reach the server, with any sub-path. By default, the address listened on."`
	OpenRegistration bool           `help:"Let anyone who can reach the server create an account."`
	HTTPRate         float64        `name:"http-rate" default:"100" help:"Requests a second allowed to each user; 0 is no limit."`
	TrustedProxies   []netip.Prefix `placeholder:"CIDR" help:"Networks whose X-Forwarded-For header is believed."`
	AllowOutbound    []netip.Prefix `placeholder:"CIDR" help:"Private networks that webhooks and sync may call. By default, only public addresses."`
	AnalystListen    netip.AddrPort `placeholder:"IP:PORT" help:"Let analysts into the embedded database over TCP, by password. Off by default."`
	AccessTokenTTL   time.Duration  `default:"15m" help:"How long an access token lasts before it must be renewed."`
}

func (c serveCommand) Validate() error {
	if c.HTTPRate < 0 {
		return errors.New("--http-rate cannot be negative")
	}
	if c.AnalystListen.IsValid() && (c.DatabaseURL != "" || c.AnalystListen.Port() == 0) {
		return errors.New("--analyst-listen needs a port other than 0, and is only for the embedded database")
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
	log := slog.New(slog.NewTextHandler(os.Stderr, nil))

	start := func(ctx context.Context, dir string) (*localpg.Cluster, error) {
		return localpg.StartForAnalysts(ctx, dir, c.AnalystListen)
	}
	return c.withURL(ctx, start, func(ctx context.Context, url string) error {
		s, err := server.New(ctx, server.Config{
			DatabaseURL: url, PublicURL: public, OpenRegistration: c.OpenRegistration,
			TrustedProxies: c.TrustedProxies, Outbound: outbound.Options{Allow: c.AllowOutbound},
			HTTPRate: c.HTTPRate, AccessTokenTTL: c.AccessTokenTTL, Version: currentVersion(), Log: log,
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
