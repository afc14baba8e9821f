package server

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"time"

	"example.com/laneway/internal/postgres"
)

const checkDatabaseEvery = 2 * time.Second

// The health checks stand outside the limits, so that an overloaded instance still answers them.
func (s *Server) addHealthChecks(mux *http.ServeMux) {
	mux.Handle("GET /healthz", named("healthz", http.HandlerFunc(serveLiveness)))
	mux.Handle("GET /readyz", named("readyz", http.HandlerFunc(s.serveReadiness)))
}

func serveLiveness(w http.ResponseWriter, _ *http.Request) { report(w, map[string]bool{"alive": true}) }

func (s *Server) serveReadiness(w http.ResponseWriter, _ *http.Request) {
	err := s.checkDatabase()
	checks := map[string]bool{"database": err == nil, "listener": s.hub.Listening(), "serving": !s.draining.Load()}
	checks[failedCheck(err)] = err == nil
	report(w, checks)
}

// failedCheck names what is wrong with the database. /readyz is public, so the details are only logged.
func failedCheck(err error) string {
	switch {
	case errors.Is(err, postgres.ErrDiskFull):
		return "disk_space"
	case errors.Is(err, postgres.ErrBlocked):
		return "unblocked"
	case errors.Is(err, postgres.ErrReadOnly):
		return "writable"
	case errors.Is(err, postgres.ErrNewerDatabase):
		return "schema_known"
	}
	return "database"
}

// checkDatabase asks once for all the probes that are waiting, since anyone may send them.
func (s *Server) checkDatabase() error {
	_, err, _ := s.pings.Do("", func() (any, error) {
		ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
		defer cancel()
		return nil, s.db.Check(ctx)
	})
	return err
}

// watchDatabase logs each change in the database's health until ctx ends, or returns an error once this program is too old for it.
func (s *Server) watchDatabase(ctx context.Context) error {
	ticker := time.NewTicker(checkDatabaseEvery)
	defer ticker.Stop()
	for failing := ""; ; {
		select {
		case <-ctx.Done():
			return nil
		case <-ticker.C:
		}
		switch err := s.checkDatabase(); {
		case errors.Is(err, postgres.ErrNewerDatabase):
			return err
		case err != nil && failedCheck(err) != failing:
			failing = failedCheck(err)
			s.config.Log.Warn("not ready", "error", err)
		case err == nil && failing != "":
			failing = ""
			s.config.Log.Info("the database is serving again")
		}
	}
}

func report(w http.ResponseWriter, checks map[string]bool) {
	status := http.StatusOK
	for _, passed := range checks {
		if !passed {
			status = http.StatusServiceUnavailable
			w.Header().Set("Retry-After", "1")
		}
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(checks)
}
