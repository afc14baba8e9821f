package server_test

import (
	"bytes"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"example.com/laneway/internal/server"
	"example.com/laneway/internal/testkit"
)

var internals = regexp.MustCompile(`SQLSTATE|pgx|Go struct|Go value|\.go:|goroutine|violates`)

// Each operation's good request is spoiled in every way that applies to it.
func TestSpoiledRequestsAreRefusedCleanly(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	maker, caller := app.Admin("Bystander"), app.Admin("Caller")
	fill := newWorld(app, maker, caller.ID, owner).fill
	before := fingerprint(app)

	for id, rule := range accessByOperation {
		route, body := fill(rule.request), fill(rule.body)
		var replies []testkit.Reply
		if strings.HasPrefix(body, "{") {
			for _, spoiled := range spoil(body) {
				replies = append(replies, caller.Do(route, []byte(spoiled)))
			}
		}
		if path, _, _ := strings.Cut(rule.request, "?"); placeholder.MatchString(path) {
			for _, badID := range []string{"999999", "-1", "0", "x", "1.5", "9223372036854775807", "9223372036854775808", "%00"} {
				replies = append(replies, caller.Do(placeholder.ReplaceAllLiteralString(rule.request, badID), []byte(body)))
			}
		}
		replies = append(replies, caller.Do(route+"?q=%", []byte(body)))

		for _, reply := range replies {
			if reply.Status/100 != 4 || reply.Header.Get("Content-Type") != "application/problem+json" || internals.Match(reply.Body) {
				t.Errorf("%s answered %d: %.300s", id, reply.Status, reply.Body)
			}
		}
	}
	testkit.Equal(t, "boards", fingerprint(app), before)
}

func TestNoOperationIgnoresAParameterOrAPrecondition(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	maker, caller := app.Admin("Bystander"), app.Admin("Caller")
	fill := newWorld(app, maker, caller.ID, owner).fill
	before := fingerprint(app)

	for id, rule := range accessByOperation {
		t.Run(id, func(t *testing.T) {
			route, body := fill(rule.request), []byte(fill(rule.body))
			separator := map[bool]string{false: "?", true: "&"}[strings.Contains(route, "?")]
			problem := caller.In(t).Do(route+separator+"asignee=me", body).Refused(http.StatusUnprocessableEntity, "invalid")
			testkit.Equal(t, "named in "+problem.Detail, strings.Contains(problem.Detail, "asignee"), true)
			caller.In(t).With("If-Match", `"999"`).Do(route, body).Refused(http.StatusPreconditionFailed, "stale_version")
		})
	}
	testkit.Equal(t, "boards", fingerprint(app), before)
}

func spoil(body string) []string {
	spoiled := []string{body[:len(body)-1], body + "}", "[]", `"text"`, "\xff\xfe", `{"unknown":1}`, strings.Repeat("[", 100_000)}
	for pattern, replacements := range map[string][]string{
		`"New"`:  {`"a\u0000b"`, "\"a\xffb\"", `7`, `{}`},
		`:\d+\b`: {`:1e30`, `:1.5`, `:"1"`, `:9223372036854775808`},
	} {
		if found := regexp.MustCompile(pattern); found.MatchString(body) {
			for _, replacement := range replacements {
				spoiled = append(spoiled, found.ReplaceAllLiteralString(body, replacement))
			}
		}
	}
	return spoiled
}

func TestOversizedBodyIsRefused(t *testing.T) {
	_, owner, _ := testkit.StartWithBoard(t)
	owner.Do("POST /boards", bytes.Repeat([]byte(" "), 1<<20+1)).Refused(http.StatusRequestEntityTooLarge, "too_large")
}

func TestUnknownOperationsAreProblemsToo(t *testing.T) {
	_, owner, _ := testkit.StartWithBoard(t)
	owner.Do("GET /nothing", nil).Refused(http.StatusNotFound, "not_found")
	reply := owner.Do("PUT /boards", nil)
	reply.Refused(http.StatusMethodNotAllowed, "method_not_allowed")
	testkit.Equal(t, "allowed", reply.Header.Get("Allow"), "GET, HEAD, POST")
}

func TestRequestRateIsLimitedPerUser(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t, func(c *server.Config) { c.HTTPRate = 0.01 })
	hasty := app.User("Hasty")

	hasty.Do("GET /me", nil).OK()
	reply := hasty.Do("GET /me", nil)
	reply.Refused(http.StatusTooManyRequests, "rate_limited")
	testkit.Equal(t, "says when to retry", reply.Header.Get("Retry-After") != "", true)
	app.User("Patient").Do("GET /me", nil).OK()
}
