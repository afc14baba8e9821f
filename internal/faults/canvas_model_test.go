package faults

import (
	"time"

	"example.com/laneway/internal/testkit"
)

// leaseTerm is a second short, since the database's clock is not the test's.
const leaseTerm = 29 * time.Second

// A canvasState is what the model knows of a canvas and its lease.
type canvasState struct {
	Version int64  `json:"version"`
	Title   string `json:"title"`

	token     string        // empty while the canvas is free
	safeUntil time.Duration // the lease cannot lapse before this
	clock     time.Duration // it is at least this late, since a lease has lapsed
}

// unheard is the token of a lease whose taker got no answer.
const unheard = "unheard"

// A canvasRule is what a request should do to a canvas. It returns the outcome.
type canvasRule func(s *canvasState, rep reply) string

func (s *canvasState) heldWith(token string) bool { return token != "" && token == s.token }

func (s *canvasState) renew(rep reply) { s.safeUntil = max(s.safeUntil, rep.sent+leaseTerm) }

// taken has the token that was sent, and the token and version that came back.
func taken(sent, given string, version int64) canvasRule {
	return func(s *canvasState, rep reply) string {
		switch {
		case s.token != "" && !s.heldWith(sent):
			return "leased"
		case rep.outcome == done && (version != s.Version || s.heldWith(sent) != (given == sent)):
			return "another version or token"
		case s.token == "":
			s.token = given
		}
		s.renew(rep)
		return done
	}
}

func released(token string) canvasRule {
	return func(s *canvasState, _ reply) string {
		if s.token != "" && !s.heldWith(token) {
			return "leased"
		}
		s.token, s.safeUntil = "", 0
		return done
	}
}

func saved(token string, version int64, title string) canvasRule {
	return func(s *canvasState, rep reply) string {
		switch {
		case s.token == "":
			return "no_lease"
		case !s.heldWith(token):
			return "leased"
		case s.Version != version:
			return "stale_version"
		}
		s.Version, s.Title = s.Version+1, title
		s.renew(rep)
		return done
	}
}

// canvasStep tries a rule with the lease standing and with it lapsed, which no request that ended too early can see.
func canvasStep(rule canvasRule, rep reply) step[canvasState] {
	return func(standing canvasState) (after []canvasState) {
		lapsed := standing
		lapsed.token, lapsed.safeUntil, lapsed.clock = "", 0, max(standing.clock, standing.safeUntil)
		for _, s := range []canvasState{standing, lapsed} {
			if expected := rule(&s, rep); s.clock <= rep.end() && (rep.outcome == unknown || rep.outcome == expected) {
				after = append(after, s)
			}
		}
		return after
	}
}

func (r *run) leaseHistories() []string {
	read := func() map[int64]canvasState {
		return testkit.Value[map[int64]canvasState](r.db.SQL,
			"SELECT jsonb_object_agg(id, jsonb_build_object('version', version, 'title', title)) FROM canvases")
	}
	return r.canvases.check(r, "canvas", read, func(state, stored canvasState) bool {
		return state.Version == stored.Version && state.Title == stored.Title
	})
}
