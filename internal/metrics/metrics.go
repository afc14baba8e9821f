// Package metrics reports one instance to Prometheus. docs/monitoring.md lists the figures.
package metrics

import (
	"log/slog"
	"net/http"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/jobs"
	"example.com/laneway/internal/mail"
	"example.com/laneway/internal/postgres"
	"example.com/laneway/internal/realtime"
)

// Sources keep their own counts, and are read only when Prometheus asks.
type Sources struct {
	Admission *api.Admission
	DB        *postgres.DB
	Hub       *realtime.Hub
	Jobs      *jobs.Runner
	Mail      *mail.Mailer
	Version   string
}

// Metrics serves the figures.
type Metrics struct {
	http.Handler

	requests  *prometheus.CounterVec
	durations *prometheus.HistogramVec
}

func New(sources Sources, log *slog.Logger) *Metrics {
	m := &Metrics{
		requests: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "laneway_http_requests_total", Help: "Requests answered.",
		}, []string{"operation", "status"}),
		durations: prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name: "laneway_http_request_duration_seconds", Help: "Time from a request's headers to the end of its reply.",
			Buckets: []float64{0.0025, 0.01, 0.025, 0.1, 0.25, 1, 2.5, 10},
		}, []string{"operation"}),
	}
	registry := prometheus.NewRegistry()
	registry.MustRegister(m.requests, m.durations, sources,
		collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	m.Handler = promhttp.HandlerFor(registry, promhttp.HandlerOpts{
		ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelWarn), MaxRequestsInFlight: 4, DisableCompression: true,
	})
	return m
}

func (m *Metrics) CountRequest(operation string, status int, took time.Duration) {
	m.requests.WithLabelValues(operation, strconv.Itoa(status)).Inc()
	m.durations.WithLabelValues(operation).Observe(took.Seconds())
}
