package server

import (
	"net/http"
	"net/http/pprof"
	"time"
)

// serveMonitoring answers on the private listener, if there is one, until stop is called.
func (s *Server) serveMonitoring() (stop func()) {
	if s.config.Monitoring == nil {
		return func() {}
	}
	mux := http.NewServeMux()
	// Not pprof.Cmdline, since flags may hold the database's password.
	mux.HandleFunc("GET /debug/pprof/", pprof.Index)
	mux.HandleFunc("GET /debug/pprof/profile", pprof.Profile)
	mux.HandleFunc("GET /debug/pprof/trace", pprof.Trace)

	server := &http.Server{Handler: mux, ReadHeaderTimeout: 10 * time.Second}
	go server.Serve(s.config.Monitoring) //nolint:errcheck // it ends when it is closed
	return func() { _ = server.Close() }
}
