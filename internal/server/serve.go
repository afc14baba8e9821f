package server

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"example.com/laneway/internal/automation"
	"example.com/laneway/internal/inbox"
	"example.com/laneway/internal/limit"
	"example.com/laneway/internal/postgres"
)

const (
	drainTimeout    = 15 * time.Second
	transferTimeout = time.Minute
)

// ConnectionLimits bound HTTP connections. A zero field takes its default.
type ConnectionLimits struct {
	Waiting         int           // connections with no request being served; 4,096
	TransferTimeout time.Duration // for a client to send a request, or to read a reply; a minute
}

// Serve answers requests and does background work until ctx ends, and then lets those in progress finish.
// It does the same, and returns postgres.ErrNewerDatabase, when a later release migrates the database.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	defer s.serveMonitoring()()
	server := s.httpServer(behindProxies(s.config.TrustedProxies, s.observe(s.handler)))
	limit.IdleConnections(server, cmp.Or(s.config.Connections.Waiting, 4096))

	ctx, stop := context.WithCancelCause(ctx)
	var background sync.WaitGroup
	defer background.Wait()
	defer stop(nil)

	if err := s.jobs.Start(ctx); err != nil {
		return err
	}
	background.Go(func() { stop(s.watchDatabase(ctx)) })
	background.Go(func() { s.trackers.Watch(ctx, s.jobs) })
	background.Go(func() { automation.FollowEvents(ctx, s.db, s.config.Log) })
	background.Go(func() { s.webhooks.Follow(ctx, s.config.Log) })
	background.Go(func() { inbox.NotifyWatchers(ctx, s.db, s.config.Log) })
	background.Go(func() {
		<-ctx.Done()
		s.jobs.Stop()
	})
	background.Go(func() {
		<-ctx.Done()
		s.drain(server)
	})
	if err := server.Serve(listener); ctx.Err() == nil {
		return err
	}
	if err := context.Cause(ctx); errors.Is(err, postgres.ErrNewerDatabase) {
		return err
	}
	return nil
}

func (s *Server) httpServer(handler http.Handler) *http.Server {
	return &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       cmp.Or(s.config.Connections.TransferTimeout, transferTimeout),
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    64 << 10,
		ErrorLog:          slog.NewLogLogger(s.config.Log.Handler(), slog.LevelWarn),
	}
}

// drain dismisses the sockets as soon as the port is closed: not before, or they would
// come back here, and not after the requests, which may take long.
func (s *Server) drain(server *http.Server) {
	s.draining.Store(true)
	s.config.Log.Info("shutting down")
	time.Sleep(s.config.ShutdownDelay)

	ctx, cancel := context.WithTimeout(context.Background(), drainTimeout)
	defer cancel()
	server.RegisterOnShutdown(s.hub.Dismiss)
	if server.Shutdown(ctx) != nil {
		requests, _ := s.admission.Load()
		s.config.Log.Warn("cutting off the requests that did not finish in time", "requests", requests)
		_ = server.Close()
	}
}
