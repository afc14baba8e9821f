package metrics

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"
)

const queryTimeout = 2 * time.Second

// Describe sends nothing, since the figures that are collected depend on whether the database answers.
func (Sources) Describe(chan<- *prometheus.Desc) {}

func (s Sources) Collect(metrics chan<- prometheus.Metric) {
	out := figures{to: metrics}
	out.with("version", s.Version).gauge("build_info", "Always 1.", 1)

	requests, bytes := s.Admission.Load()
	out.gauge("http_requests_in_progress", "Requests being served.", float64(requests))
	out.gauge("http_held_bytes", "Large bodies and replies being held.", float64(bytes))

	s.collectWrites(out)
	s.collectSockets(out)
	out.counter("job_failures_total", "Attempts at a job that failed on this instance.", float64(s.Jobs.Failures()))
	for outcome, count := range s.Mail.Attempts() {
		out.with("outcome", outcome).counter("mail_attempts_total", "Attempts to send a mail from this instance.", float64(count))
	}
	out.gauge("database_up", "Whether the database answered for this scrape.", oneIf(s.collectShared(out) == nil))
}

func (s Sources) collectWrites(out figures) {
	db := s.DB.Stats()
	out.counter("writes_total", "Writes that were run, whatever came of them.", float64(db.Writes))
	out.counter("commits_total", "Commits, each of one or more writes.", float64(db.Commits))
	out.counter("write_retries_total", "Transactions that PostgreSQL aborted for a conflict.", float64(db.Retries))
	out.counter("writes_busy_total", "Writes that were turned away untried.", float64(db.Busy))
	out.gauge("writes_queued", "Writes waiting for their boards.", float64(db.Queued))
	out.gauge("reads_queued", "Queries waiting for their share of the connections.", float64(db.ReadsQueued))

	for name, pool := range db.Pools {
		out := out.with("pool", name)
		out.gauge("pool_size", "Connections that the pool may hold.", float64(pool.MaxConns()))
		out.gauge("pool_connections", "Connections that it holds.", float64(pool.TotalConns()))
		out.gauge("pool_connections_in_use", "Connections that are lent out.", float64(pool.AcquiredConns()))
		out.counter("pool_acquires_total", "Times that a connection was lent.", float64(pool.AcquireCount()))
		out.counter("pool_wait_seconds_total", "Time spent waiting for one.", pool.EmptyAcquireWaitTime().Seconds())
		out.counter("pool_abandoned_waits_total", "Waits that ended without one.", float64(pool.CanceledAcquireCount()))
	}
}

func (s Sources) collectSockets(out figures) {
	hub := s.Hub.Stats()
	out.gauge("sockets", "Authenticated sockets.", float64(hub.Sockets))
	out.gauge("sockets_unauthenticated", "Sockets waiting to authenticate.", float64(hub.Unauthenticated))
	out.gauge("rooms", "Boards being watched.", float64(hub.Rooms))
	out.counter("frames_total", "Frames written to sockets.", float64(hub.Frames))
	out.counter("collapses_total", "Times that a slow socket's changes became one reload.", float64(hub.Collapses))
	out.gauge("listener_up", "Whether changes are heard as they commit.", oneIf(s.Hub.Listening()))
	out.counter("listener_reconnects_total", "Times that the listener came back.", float64(hub.Reconnects))
}

// collectShared reads the figures that are the same on every instance.
func (s Sources) collectShared(out figures) error {
	ctx, cancel := context.WithTimeout(context.Background(), queryTimeout)
	defer cancel()

	usage, err := s.DB.NotifyQueueUsage(ctx)
	if err != nil {
		return err
	}
	out.gauge("notify_queue_usage_ratio", "How full PostgreSQL's queue of notifications is.", usage)

	backlog, err := s.Jobs.Backlog(ctx)
	if err != nil {
		return err
	}
	for state, count := range map[string]int64{"due": backlog.Due, "running": backlog.Running, "retrying": backlog.Retrying} {
		out.with("state", state).gauge("jobs", "Unfinished jobs.", float64(count))
	}
	out.gauge("job_delay_seconds", "How long the oldest due job has waited.", backlog.LongestDue.Seconds())
	return nil
}

type figures struct {
	to     chan<- prometheus.Metric
	labels prometheus.Labels
}

func (f figures) with(label, value string) figures {
	return figures{to: f.to, labels: prometheus.Labels{label: value}}
}

func (f figures) gauge(name, help string, value float64) {
	f.to <- prometheus.MustNewConstMetric(prometheus.NewDesc("laneway_"+name, help, nil, f.labels), prometheus.GaugeValue, value)
}

func (f figures) counter(name, help string, value float64) {
	f.to <- prometheus.MustNewConstMetric(prometheus.NewDesc("laneway_"+name, help, nil, f.labels), prometheus.CounterValue, value)
}

func oneIf(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}
