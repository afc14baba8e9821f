package server

import (
	"net/http"
	"net/http/pprof"

	"example.com/laneway/internal/metrics"
)

// serveMonitoring answers on the private listener, if there is one, until stop is called.
func (s *Server) serveMonitoring() (stop func()) {
	if s.config.Monitoring == nil {
		return func() {}
	}
	s.metrics = metrics.New(metrics.Sources{Admission: s.admission, DB: s.db, Hub: s.hub, Jobs: s.jobs, Mail: s.mailer, Version: s.config.Version}, s.config.Log)

	mux := http.NewServeMux()
	mux.Handle("GET /metrics", s.metrics)
	// Not pprof.Cmdline, since flags may hold the database's password.
	mux.HandleFunc("GET /debug/pprof/", pprof.Index)
	mux.HandleFunc("GET /debug/pprof/profile", pprof.Profile)
	mux.HandleFunc("GET /debug/pprof/trace", pprof.Trace)
	s.addHealthChecks(mux)

	server := s.httpServer(mux)
	go server.Serve(s.config.Monitoring) //nolint:errcheck // it ends when it is closed
	return func() { _ = server.Close() }
}
