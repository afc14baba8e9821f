package realtime

import (
	"github.com/coder/websocket"

	"example.com/laneway/internal/api"
)

const (
	closeBadFrame        websocket.StatusCode = 4400 // reconnecting will not help
	closeUnauthenticated websocket.StatusCode = 4401 // get a new token first
)

// maxRequestBytes is far more than any frame that a client has reason to send.
const maxRequestBytes = 4096

// A request is a frame from a client.
type request struct {
	Type    string `json:"type"`
	Token   string `json:"token"`
	BoardID *int64 `json:"board_id"`
	Deltas  bool   `json:"deltas"`
	Digests bool   `json:"digests"`
}

// A frame goes to a client. Each type sets only its own fields.
type frame struct {
	Type         string           `json:"type"`
	Code         string           `json:"code,omitzero"`
	Only         string           `json:"only,omitzero"`
	Reason       string           `json:"reason,omitzero"`
	BoardID      int64            `json:"board_id,omitzero"`
	BoardIDs     []int64          `json:"board_ids,omitzero"`
	AuditLog     bool             `json:"audit_log,omitzero"`
	From         *int64           `json:"from,omitzero"`
	Rev          *int64           `json:"rev,omitzero"`
	Epoch        string           `json:"epoch,omitzero"`
	CardIDs      []int64          `json:"card_ids,omitzero"`
	NoteIDs      []int64          `json:"note_ids,omitzero"`
	CanvasIDs    []int64          `json:"canvas_ids,omitzero"`
	CanvasID     int64            `json:"canvas_id,omitzero"`
	Cards        []api.Card       `json:"cards,omitzero"`
	Counts       map[string]int64 `json:"counts,omitzero"`
	UserIDs      []int64          `json:"user_ids,omitzero"`
	RetryAfterMS int64            `json:"retry_after_ms,omitzero"`
}

func (f frame) encode() []byte { return api.JSON(f) }

var (
	readyFrame          = frame{Type: "ready"}.encode()
	userChangedFrame    = frame{Type: "user_changed"}.encode()
	myCardsChangedFrame = frame{Type: "user_changed", Only: "cards"}.encode()
	teamsChangedFrame   = frame{Type: "user_changed", Only: "teams"}.encode()
	inboxChangedFrame   = frame{Type: "user_changed", Only: "inbox"}.encode()
)
