package realtime

import (
	"net/http"

	"github.com/coder/websocket"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/limit"
)

// ServeHTTP upgrades the request and returns, which frees what net/http holds for it.
func (h *Hub) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if h.isFull() {
		api.WriteProblem(w, api.Busy("The server cannot take another socket. Try again in a moment."))
		return
	}
	// Any origin may connect: cookies count for nothing here, so a foreign page gains nothing.
	conn, err := websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: true})
	if err != nil {
		return // Accept has answered
	}
	conn.SetReadLimit(maxRequestBytes)
	s := &socket{outbox: outbox{hub: h, conn: conn}, client: limit.Anonymous(r.RemoteAddr), gone: make(chan struct{})}

	h.mu.Lock()
	defer h.mu.Unlock()
	if h.isFullLocked() {
		s.close(websocket.StatusTryAgainLater, "the server cannot take another socket")
		return
	}
	h.waiting[s] = struct{}{}
	h.sockets++
	h.running.Go(s.serve)
}

func (h *Hub) isFull() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.isFullLocked()
}

func (h *Hub) isFullLocked() bool {
	return h.closing || len(h.waiting) >= h.Limits.Unauthenticated || h.sockets >= h.Limits.Sockets
}

func (h *Hub) revocationCount() int {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.revocations
}

// admit records a socket under its user and credential. It reports whether any credential has ended since revocations
// was counted, in which case the revocation might have missed this socket.
func (h *Hub) admit(s *socket, caller api.Caller, revocations int) (mayHaveMissed bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if s.user == 0 {
		s.user = caller.UserID
	}
	s.credential.Store(caller.CredentialID)
	delete(h.waiting, s)
	if h.byUser[s.user] == nil {
		h.byUser[s.user] = map[*socket]struct{}{}
	}
	if _, known := h.byUser[s.user][s]; !known && len(h.byUser[s.user]) >= (h.Limits.Sockets+1)/2 {
		s.close(websocket.StatusTryAgainLater, "you have too many sockets open")
	}
	h.byUser[s.user][s] = struct{}{}
	if s.digests {
		h.digestReaders[s] = struct{}{}
	}
	return h.revocations != revocations
}

func (h *Hub) forget(s *socket) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.sockets--
	if s.visitor {
		h.visitors[s].Release()
		delete(h.visitors, s)
	}
	delete(h.waiting, s)
	delete(h.digestReaders, s)
	delete(h.byUser[s.user], s)
	if len(h.byUser[s.user]) == 0 {
		delete(h.byUser, s.user)
	}
}
