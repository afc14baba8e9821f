package testkit

import (
	"context"
	"encoding/json"
	"slices"
	"testing"

	"github.com/coder/websocket"

	"example.com/laneway/internal/api"
)

// Frame is anything that the server sends on a socket.
type Frame struct {
	Type         string           `json:"type"`
	Code         string           `json:"code"`
	Only         string           `json:"only"`
	Reason       string           `json:"reason"`
	BoardID      int64            `json:"board_id"`
	BoardIDs     []int64          `json:"board_ids"`
	AuditLog     bool             `json:"audit_log"`
	From         int64            `json:"from"`
	Rev          int64            `json:"rev"`
	CardIDs      []int64          `json:"card_ids"`
	NoteIDs      []int64          `json:"note_ids"`
	CanvasIDs    []int64          `json:"canvas_ids"`
	CanvasID     int64            `json:"canvas_id"`
	Cards        []api.Card       `json:"cards"`
	Counts       map[string]int64 `json:"counts"`
	UserIDs      []int64          `json:"user_ids"`
	RetryAfterMS int64            `json:"retry_after_ms"`
}

// ambient frames come at times of their own, so tests see them only when they ask.
var ambient = []string{"heartbeat", "presence", "user_changed"}

type Socket struct {
	Conn *websocket.Conn

	t testing.TB
}

// Dial opens a socket and sends nothing.
func (c *Client) Dial() *Socket {
	c.T.Helper()
	conn, _, err := websocket.Dial(c.T.Context(), c.instance.URL+api.Prefix+"/ws", &websocket.DialOptions{ //nolint:bodyclose // Dial closes it
		HTTPClient: c.instance.http, HTTPHeader: c.headers,
	})
	Check(c.T, err)
	conn.SetReadLimit(-1)
	c.T.Cleanup(func() { _ = conn.CloseNow() })
	return &Socket{Conn: conn, t: c.T}
}

// Socket opens an authenticated socket.
func (c *Client) Socket() *Socket {
	c.T.Helper()
	s := c.Dial()
	s.Send(JSON{"type": "auth", "token": c.Token})
	s.Expect("ready")
	return s
}

// Watch opens a socket in a board's room, with deltas, and returns the revision it starts from.
func (c *Client) Watch(boardID int64) (*Socket, int64) {
	c.T.Helper()
	s := c.Socket()
	s.Send(JSON{"type": "subscribe", "board_id": boardID, "deltas": true})
	return s, s.Expect("subscribed").Rev
}

func (s *Socket) Send(frame JSON) {
	s.t.Helper()
	Check(s.t, s.Conn.Write(s.t.Context(), websocket.MessageText, api.JSON(frame)))
}

// Next returns the next frame that is not ambient, or is of one of the given types.
func (s *Socket) Next(types ...string) Frame {
	s.t.Helper()
	frame, err := s.read(types)
	Check(s.t, err)
	return frame
}

// Expect fails unless the next frame is of this type.
func (s *Socket) Expect(kind string) Frame {
	s.t.Helper()
	frame := s.Next(kind)
	if frame.Type != kind {
		s.t.Fatalf("got %+v, want a %s frame", frame, kind)
	}
	return frame
}

// ExpectClose fails unless the socket closes next, with this code.
func (s *Socket) ExpectClose(code websocket.StatusCode) {
	s.t.Helper()
	if frame, err := s.read(nil); websocket.CloseStatus(err) != code {
		s.t.Fatalf("got frame %+v and error %v, want close code %d", frame, err, code)
	}
}

func (s *Socket) read(wanted []string) (Frame, error) {
	ctx, cancel := context.WithTimeout(s.t.Context(), Patience)
	defer cancel()
	for {
		var frame Frame
		_, data, err := s.Conn.Read(ctx)
		if err == nil {
			err = json.Unmarshal(data, &frame)
		}
		if err != nil || slices.Contains(wanted, frame.Type) || !slices.Contains(ambient, frame.Type) {
			return frame, err
		}
	}
}
