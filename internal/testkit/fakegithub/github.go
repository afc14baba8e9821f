// Package fakegithub plays GitHub's API for issues, comments and pull requests on loopback, for tests, with the habits that make
// syncing hard: whole seconds, CRLF, pull requests among the issues, and labels dropped in silence.
package fakegithub

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"slices"
	"sync"
	"testing"
	"time"

	"example.com/laneway/internal/server"
)

const (
	Repository = "acme/website"
	Token      = "github_pat_of_the_owner"
	// TriageToken may edit issues, but has no push access.
	TriageToken = "github_pat_without_push"

	repositoryID = 1 << 33
)

type Issue struct {
	Pull

	Number      int
	Title, Body string
	Closed      bool
	Reason      string
	Labels      []string
	PullRequest bool
	// Gone is the status that a request for it gets, once it is deleted, transferred or hidden.
	Gone                 int
	CreatedAt, UpdatedAt time.Time
}

// A Fault stands between a request and the API. Calling serve lets the request take effect.
type Fault func(w http.ResponseWriter, r *http.Request, serve func(http.ResponseWriter))

// GitHub holds one repository.
type GitHub struct {
	URL   string
	serve http.HandlerFunc

	mu       sync.Mutex
	name     string
	usurper  http.Handler
	issues   []*Issue
	comments []*Comment
	branches []string
	versions map[string]int // the status that refuses a version of the API
	offset   time.Duration
	fault    Fault
	requests []string
}

func Start(t testing.TB) *GitHub {
	g := &GitHub{name: Repository}
	routes := g.routes()
	g.serve = func(w http.ResponseWriter, r *http.Request) {
		serve := func(w http.ResponseWriter) {
			g.mu.Lock()
			defer g.mu.Unlock()
			reply := &noting{ResponseWriter: w}
			routes.ServeHTTP(reply, r)
			g.requests = append(g.requests, fmt.Sprint(r.Method, " ", reply.status))
		}
		g.mu.Lock()
		fault := g.fault
		g.mu.Unlock()
		if fault == nil {
			serve(w)
		} else {
			fault(w, r, serve)
		}
	}
	listening := httptest.NewServer(g.serve)
	t.Cleanup(listening.Close)
	g.URL = listening.URL
	return g
}

type noting struct {
	http.ResponseWriter

	status int
}

func (n *noting) WriteHeader(status int) {
	n.status = status
	n.ResponseWriter.WriteHeader(status)
}

// Configure is a testkit.Option, which points an instance here.
func (g *GitHub) Configure(c *server.Config) {
	address, _ := url.Parse(g.URL)
	c.Trackers.GitHubURL, c.Trackers.WriteGap = *address, time.Nanosecond
	c.Outbound.Allow = []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")}
}

func (g *GitHub) locked(change func()) {
	g.mu.Lock()
	defer g.mu.Unlock()
	change()
}

// Add opens an issue as a person would, and returns its number.
func (g *GitHub) Add(issue Issue) (number int) {
	g.locked(func() { number = g.add(issue).Number })
	return number
}

func (g *GitHub) add(issue Issue) *Issue {
	issue.Number = len(g.issues) + 1
	if issue.UpdatedAt.IsZero() {
		issue.UpdatedAt = g.now()
	}
	if issue.CreatedAt.IsZero() {
		issue.CreatedAt = issue.UpdatedAt
	}
	g.issues = append(g.issues, &issue)
	return &issue
}

// Edit changes an issue as a person would.
func (g *GitHub) Edit(number int, change func(*Issue)) {
	g.locked(func() {
		g.issues[number-1].UpdatedAt = g.now()
		change(g.issues[number-1])
	})
}

func (g *GitHub) Issues() (issues []Issue) {
	g.locked(func() {
		for _, issue := range g.issues {
			issues = append(issues, *issue)
			issues[len(issues)-1].Labels = slices.Clone(issue.Labels)
		}
	})
	return issues
}

func (g *GitHub) Issue(number int) Issue { return g.Issues()[number-1] }

// RefuseVersions gives the status for each version of the API that is unknown (400) or retired (410).
func (g *GitHub) RefuseVersions(statuses map[string]int) { g.locked(func() { g.versions = statuses }) }

func (g *GitHub) Rename(name string) { g.locked(func() { g.name = name }) }

// ReuseName gives the repository's first name, after a renaming, to the one that other holds.
func (g *GitHub) ReuseName(other *GitHub) { g.locked(func() { g.usurper = other.serve }) }

// Advance moves GitHub's clock.
func (g *GitHub) Advance(by time.Duration) { g.locked(func() { g.offset += by }) }

func (g *GitHub) now() time.Time { return time.Now().Add(g.offset).Truncate(time.Second).UTC() }

func (g *GitHub) SetFault(fault Fault) { g.locked(func() { g.fault = fault }) }

// TakeRequests returns those that reached the API since the last call, as in "GET 304".
func (g *GitHub) TakeRequests() (requests []string) {
	g.locked(func() { requests, g.requests = g.requests, nil })
	return requests
}

// LoseReply lets a request take effect, and then answers as a gateway that gave up.
func LoseReply(w http.ResponseWriter, _ *http.Request, serve func(http.ResponseWriter)) {
	serve(httptest.NewRecorder())
	w.WriteHeader(http.StatusBadGateway)
}

// RateLimit refuses a request with this status, and these pairs of header and value.
func RateLimit(status int, headers ...string) Fault {
	return func(w http.ResponseWriter, _ *http.Request, _ func(http.ResponseWriter)) {
		for pair := range slices.Chunk(headers, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		refuse(w, status, "You have exceeded a rate limit.")
	}
}

// On applies a fault to one method only.
func On(method string, fault Fault) Fault {
	return func(w http.ResponseWriter, r *http.Request, serve func(http.ResponseWriter)) {
		if r.Method == method {
			fault(w, r, serve)
		} else {
			serve(w)
		}
	}
}
