package api

import (
	"cmp"
	"context"
	"net/http"
	"net/netip"
	"sync"
	"time"
)

// Limits bound the requests that an instance holds at once. They are left zero for their defaults.
// One caller may have a quarter of the requests, and half of the bytes.
type Limits struct {
	Requests int           // 1,024
	Bytes    int           // of large bodies and replies; 32 MiB
	Deadline time.Duration // for the work of one request; 45 s, within a proxy's usual minute
}

// smallBytes of each body and reply are not counted, so large ones never crowd out a move.
const smallBytes = 16 << 10

var (
	errServerFull = Busy("The server has too much to do. Try again in a moment.")
	errCallerFull = RateLimited("Too many of your requests are in progress. Let some finish first.", time.Second)
	errOverdue    = Busy("The request waited too long. Try again in a moment.")
)

// A Gate refuses at once what it has no room for. Every queue behind it is thereby bounded.
type Gate struct {
	limits Limits

	mu      sync.Mutex
	total   Load
	byParty map[party]Load
}

// Load is what requests in progress are holding.
type Load struct{ Requests, Bytes int }

// A party is a user or, for a stranger, the network that they call from.
type party struct {
	user    int64
	network netip.Prefix
}

func NewGate(limits Limits) *Gate {
	return &Gate{byParty: map[party]Load{}, limits: Limits{
		Requests: cmp.Or(limits.Requests, 1024),
		Bytes:    cmp.Or(limits.Bytes, 32<<20),
		Deadline: cmp.Or(limits.Deadline, 45*time.Second),
	}}
}

// Admit is for the API, whose operations say who is calling once they know.
func (g *Gate) Admit(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !g.enter() {
			WriteProblem(w, errServerFull)
			return
		}
		ctx, cancel := context.WithCancelCause(r.Context())
		defer cancel(nil)
		p := &pass{ResponseWriter: w, gate: g, body: r.Body, status: http.StatusOK}
		defer g.leave(p)
		p.deadline = time.AfterFunc(g.limits.Deadline, func() { cancel(errOverdue) })
		defer p.deadline.Stop()

		r = r.WithContext(context.WithValue(ctx, passKey{}, p))
		r.Body = countedBody{p}
		next.ServeHTTP(p, r)
		p.finish()
	})
}

// AdmitStrangers is for handlers that never ask who is calling.
func (g *Gate) AdmitStrangers(next http.Handler) http.Handler {
	return g.Admit(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if passOf(r.Context()).claim(party{network: ClientNetwork(r.RemoteAddr)}) {
			next.ServeHTTP(w, r)
		}
	}))
}

// ClientNetwork is what limits count a stranger by. One IPv6 subscriber has a whole /64 to call from.
func ClientNetwork(remoteAddr string) netip.Prefix {
	remote, _ := netip.ParseAddrPort(remoteAddr)
	address := remote.Addr().Unmap()
	network, _ := address.Prefix(min(64, address.BitLen()))
	return network
}

func (g *Gate) Load() Load {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.total
}

func (g *Gate) enter() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.total.Requests >= g.limits.Requests {
		return false
	}
	g.total.Requests++
	return true
}

// claim counts the request against its caller, or refuses it.
func (p *pass) claim(caller party) bool {
	g := p.gate
	g.mu.Lock()
	defer g.mu.Unlock()
	share := g.byParty[caller]
	if share.Requests >= g.limits.Requests/4 {
		p.refusal = errCallerFull
		return false
	}
	share.Requests++
	g.byParty[caller], p.party, p.claimed = share, caller, true
	return true
}

// hold counts bytes until the request ends, or refuses it. A piece fits if any room is left,
// so nothing is too large for a server that is otherwise idle.
func (p *pass) hold(bytes int) bool {
	g := p.gate
	g.mu.Lock()
	defer g.mu.Unlock()
	switch share := g.byParty[p.party]; {
	case !p.claimed:
	case share.Bytes >= g.limits.Bytes/2:
		p.refusal = errCallerFull
	case g.total.Bytes >= g.limits.Bytes:
		p.refusal = errServerFull
	default:
		share.Bytes += bytes
		g.byParty[p.party] = share
		g.total.Bytes += bytes
		p.held += bytes
	}
	return p.refusal == nil
}

func (g *Gate) leave(p *pass) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.total = g.total.without(p)
	if !p.claimed {
		return
	}
	if share := g.byParty[p.party].without(p); share.Requests > 0 {
		g.byParty[p.party] = share
	} else {
		delete(g.byParty, p.party)
	}
}

func (l Load) without(p *pass) Load { return Load{Requests: l.Requests - 1, Bytes: l.Bytes - p.held} }
