package server_test

import (
	"fmt"
	"maps"
	"net"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"example.com/laneway/internal/server"
	"example.com/laneway/internal/testkit"
)

// monitored is an instance with its private listener open.
type monitored struct {
	*testkit.Instance

	t       *testing.T
	private *testkit.Client
}

func startMonitored(t *testing.T, options ...testkit.Option) monitored {
	return monitor(t, func(options ...testkit.Option) *testkit.Instance { return testkit.StartFresh(t, options...) }, options...)
}

func monitor(t *testing.T, start func(...testkit.Option) *testkit.Instance, options ...testkit.Option) monitored {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	testkit.Check(t, err)
	app := start(append(options, func(c *server.Config) { c.Monitoring = listener })...)
	return monitored{app, t, testkit.Remote(t, "http://"+listener.Addr().String(), app.DatabaseURL, new(http.Transport)).Anonymous()}
}

// figures are keyed by name and labels, as Prometheus reads them.
func (m monitored) figures() map[string]float64 {
	figures := map[string]float64{}
	for line := range strings.Lines(string(m.private.DoAtRoot("GET /metrics", nil).OK().Body)) {
		if fields := strings.Fields(line); len(fields) == 2 {
			figures[fields[0]], _ = strconv.ParseFloat(fields[1], 64)
		}
	}
	return figures
}

// await allows for a count being made just after its reply is sent.
func (m monitored) await(name string, want float64) {
	m.t.Helper()
	testkit.Eventually(m.t, fmt.Sprint(name, " is ", want), func() bool {
		got, reported := m.figures()[name]
		return reported && got == want
	})
}

func TestMetricsFollowWhatHappens(t *testing.T) {
	t.Parallel()
	app := startMonitored(t)
	owner := app.User("Owner")
	board := owner.NewBoard("Board")
	socket, _ := owner.Watch(board.ID)
	before := app.figures()
	owner.NewCards(board.Todo, "a", "b")
	socket.Expect("changed")
	owner.Do("GET /cards/999", nil)

	app.await(`laneway_http_requests_total{operation="createCard",status="201"}`, 2)
	app.await(`laneway_http_requests_total{operation="getCard",status="404"}`, 1)
	app.await(`laneway_http_requests_total{operation="socket",status="101"}`, 1)
	app.await(`laneway_http_request_duration_seconds_count{operation="createCard"}`, 2)
	app.await("laneway_writes_total", before["laneway_writes_total"]+2)
	app.await(`laneway_pool_size{pool="general"}`, 8)
	app.await("laneway_sockets", 1)
	app.await("laneway_rooms", 1)
	testkit.Eventually(t, "the frame is counted", func() bool { return app.figures()["laneway_frames_total"] > before["laneway_frames_total"] })

	app.SQL.Exec("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND application_name LIKE '% listener'")
	app.await("laneway_listener_reconnects_total", 1)
	app.await("laneway_listener_up", 1)

	app.SQL.Exec("SELECT enqueue_job('of a later release', '{}', now() - interval '1 hour')")
	app.await(`laneway_jobs{state="due"}`, 1)
	testkit.Eventually(t, "the delay shows", func() bool { return app.figures()["laneway_job_delay_seconds"] >= 3600 })
	app.SQL.Exec("ALTER TABLE idempotency_keys RENAME TO planted; SELECT enqueue_job('delete_expired', '{}')")
	testkit.Eventually(t, "the failure shows", func() bool { return app.figures()["laneway_job_failures_total"] > 0 })
}

func TestClientsCannotInventSeries(t *testing.T) {
	t.Parallel()
	app := startMonitored(t)
	for _, route := range []string{"GET /api/v1/invented", "INVENTED /api/v1/me", "GET /invented", "GET /assets/invented.js"} {
		app.Anonymous().DoAtRoot(route, nil)
	}
	app.await(`laneway_http_request_duration_seconds_count{operation="none"}`, 2)
	app.await(`laneway_http_request_duration_seconds_count{operation="web"}`, 2)
	for series := range app.figures() {
		if strings.Contains(strings.ToLower(series), "invented") {
			t.Error(series)
		}
	}
}

func TestMetricsAndProfilesArePrivate(t *testing.T) {
	t.Parallel()
	app := startMonitored(t)
	for route, mark := range map[string]string{"GET /metrics": "go_goroutines", "GET /debug/pprof/heap?debug=1": "heap profile"} {
		shows := func(c *testkit.Client) bool { return strings.Contains(string(c.DoAtRoot(route, nil).Body), mark) }
		testkit.Equal(t, route+", in private and in public", []bool{shows(app.private), shows(app.Anonymous())}, []bool{true, false})
	}
	testkit.Equal(t, "the command line", app.private.DoAtRoot("GET /debug/pprof/cmdline", nil).Status, http.StatusNotFound)
	app.private.DoAtRoot("GET /readyz", nil).OK()
}

func TestTheManualNamesEveryMetric(t *testing.T) {
	t.Parallel()
	app := startMonitored(t)
	app.Anonymous().Do("GET /instance", nil).OK()
	app.await(`laneway_http_request_duration_seconds_count{operation="getInstance"}`, 1)
	manual, err := os.ReadFile("../../docs/monitoring.md")
	testkit.Check(t, err)

	names := func(text string) []string {
		text = regexp.MustCompile(`_(bucket|count|sum)\b`).ReplaceAllString(text, "")
		return slices.Compact(slices.Sorted(slices.Values(regexp.MustCompile(`\blaneway_\w+`).FindAllString(text, -1))))
	}
	testkit.Eventually(t, "the database's figures are in", func() bool {
		figures := app.figures()
		if figures["laneway_database_up"] == 1 {
			testkit.Equal(t, "metrics in the manual", names(string(manual)), names(strings.Join(slices.Collect(maps.Keys(figures)), " ")))
		}
		return figures["laneway_database_up"] == 1
	})
}
