package realtime

import (
	"encoding/json"
	"errors"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/limit"
)

// A socket is one client's connection. It holds no database connection.
type socket struct {
	outbox

	client     limit.Client // by address
	visitor    bool         // its credential is a public link, and it has no user
	user       int64        // 0 until it authenticates, and then fixed
	digests    bool         // as its first frame asked
	credential atomic.Int64
	watching   atomic.Pointer[subscription]
	deadline   *time.Timer // for the first frame, and then for the token
	gone       chan struct{}
}

func (s *socket) serve() {
	s.deadline = time.AfterFunc(s.hub.Limits.AuthTimeout, func() {
		s.close(closeUnauthenticated, "no valid token: send an auth frame first, and again before the token expires")
	})
	s.scheduleHeartbeat()
	defer func() {
		s.deadline.Stop()
		s.leave()
		s.hub.forget(s)
		s.close(websocket.StatusNormalClosure, "")
		close(s.gone)
	}()

	for {
		kind, data, err := s.conn.Read(s.hub.ctx)
		if err != nil {
			return
		}
		if !s.isClosed() {
			s.handle(kind, data)
		}
	}
}

func (s *socket) handle(kind websocket.MessageType, data []byte) {
	var req request
	wellFormed := kind == websocket.MessageText && json.Unmarshal(data, &req) == nil

	if s.visitor {
		s.close(closeBadFrame, "a visitor sends only one frame")
		return
	}
	if s.user == 0 {
		s.deadline.Stop() // a slow database is no fault of the token's
		switch {
		case wellFormed && req.Type == "auth":
			s.digests = req.Digests
			s.authenticate(req.Token)
		case wellFormed && req.Type == "visit":
			s.visit(req.Token)
		default:
			s.close(closeUnauthenticated, "the first frame must be auth")
		}
		return
	}
	if wait := s.hub.frameRate.Take(s.user); wait > 0 {
		s.send(frame{Type: "rate_limited", RetryAfterMS: wait.Milliseconds() + 1}.encode())
		return
	}

	switch {
	case !wellFormed:
		s.close(closeBadFrame, "a frame must be a JSON object, sent as text, with fields of the right types")
	case req.Type == "auth":
		s.authenticate(req.Token)
	case req.Type != "subscribe" && req.Type != "unsubscribe":
		s.close(closeBadFrame, "type must be auth, subscribe or unsubscribe")
	case req.BoardID == nil:
		s.close(closeBadFrame, "board_id is missing")
	case req.Type == "subscribe":
		s.subscribe(*req.BoardID, req.Deltas)
	default:
		s.unsubscribe(*req.BoardID)
	}
}

func (s *socket) authenticate(token string) {
	revocations := s.hub.revocationCount()
	caller, err := s.hub.Authenticate.WithTimeout(s.hub.ctx, token)
	if err == nil && s.user != 0 && caller.UserID != s.user {
		s.close(closeUnauthenticated, "a socket cannot change its user")
		return
	}
	if err == nil && s.hub.admit(s, caller, revocations) {
		_, err = s.hub.Authenticate.WithTimeout(s.hub.ctx, token)
	}

	switch refusal, refused := errors.AsType[*api.Problem](err); {
	case errors.Is(err, api.ErrUnauthenticated):
		s.close(closeUnauthenticated, "the token is not valid, has expired or was revoked")
	case refused && refusal.Status == http.StatusForbidden:
		s.close(closeUnauthenticated, refusal.Code)
	case err != nil:
		s.close(websocket.StatusTryAgainLater, "the database is out of reach")
	default:
		s.deadline.Reset(time.Until(caller.ExpiresAt))
		s.send(readyFrame)
	}
}

// subscribe waits for the room's answer, so that answers keep the order of their requests.
func (s *socket) subscribe(boardID int64, deltas bool) {
	s.leave()
	sub := s.hub.join(s, boardID, deltas)
	s.watching.Store(sub)
	select {
	case admitted := <-sub.answer:
		if !admitted {
			s.leave()
		}
	case <-s.hub.ctx.Done():
	}
}

func (s *socket) unsubscribe(boardID int64) {
	if sub := s.watching.Load(); sub != nil && sub.room.boardID == boardID {
		s.leave()
	}
	s.send(frame{Type: "unsubscribed", BoardID: boardID}.encode())
}

func (s *socket) leave() {
	if sub := s.watching.Swap(nil); sub != nil {
		s.hub.leave(sub)
	}
}

func (s *socket) scheduleHeartbeat() {
	time.AfterFunc(s.hub.Limits.Heartbeat, func() {
		if s.isClosed() {
			return
		}
		if sub := s.watching.Load(); sub == nil || !sub.room.heartbeat(sub) {
			s.send(frame{Type: "heartbeat"}.encode())
		}
		s.scheduleHeartbeat()
	})
}
