package server

import (
	"context"
	"encoding/json"
	"net/http"
	"time"
)

// The health checks stand outside the gate, so that an overloaded instance still answers them.
func (s *Server) addHealthChecks(mux *http.ServeMux) {
	mux.Handle("GET /healthz", named("healthz", http.HandlerFunc(serveLiveness)))
	mux.Handle("GET /readyz", named("readyz", http.HandlerFunc(s.serveReadiness)))
}

func serveLiveness(w http.ResponseWriter, _ *http.Request) { report(w, map[string]bool{"alive": true}) }

func (s *Server) serveReadiness(w http.ResponseWriter, _ *http.Request) {
	report(w, map[string]bool{"database": s.databaseAnswers(), "listener": s.hub.Listening(), "serving": !s.draining.Load()})
}

// databaseAnswers asks once for all the probes that are waiting, since anyone may send them.
func (s *Server) databaseAnswers() bool {
	_, err, _ := s.pings.Do("", func() (any, error) {
		ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
		defer cancel()
		return nil, s.db.Ping(ctx)
	})
	return err == nil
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
