package realtime

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"time"

	"example.com/laneway/internal/dbgen"
)

// A signal is a notification's payload, as db/functions writes it. It is only a hint
// of where to look: what a socket may be sent is always read from the tables.
type signal struct {
	Board    int64   `json:"board"`
	Rev      int64   `json:"rev"`
	Cards    []int64 `json:"cards"` // with none of these three, the whole board must be read again
	Notes    []int64 `json:"notes"`
	Canvases []int64 `json:"canvases"`
	Lease    int64   `json:"lease"` // a canvas that was taken or released, which is no revision

	Users            []int64 `json:"users"`             // whose boards changed, or who lost a card
	Inboxes          []int64 `json:"inboxes"`           // whose inbox changed
	Assignees        []int64 `json:"assignees"`         // who are assigned to a card that changed
	EndedCredentials []int64 `json:"ended_credentials"` // whose sockets must close
	Presence         int64   `json:"presence"`          // a board whose watchers changed
	Teams            bool    `json:"teams"`             // some team changed, which everyone's lists may show
	Automation       int64   `json:"automation"`        // a board whose rules, their logs or its schedules changed
	AuditLog         bool    `json:"audit_log"`         // it has a new entry
}

func (s signal) change() change {
	unspecified := len(s.Cards)+len(s.Notes)+len(s.Canvases) == 0
	return change{from: s.Rev - 1, rev: s.Rev, cards: s.Cards, notes: s.Notes, canvases: s.Canvases, reload: unspecified}
}

// dispatch runs on the listener's goroutine, so it never waits for the network.
func (h *Hub) dispatch(payload string) {
	var s signal
	if err := json.Unmarshal([]byte(payload), &s); err != nil {
		h.Log.Warn("ignoring a malformed notification", "error", err)
		return
	}

	h.mu.Lock()
	defer h.mu.Unlock()
	if r := h.rooms[s.Board]; r != nil && s.Lease != 0 {
		r.noteLease(s.Lease)
	} else if r != nil {
		r.note(s.change())
	}
	if r := h.publicRooms[s.Board]; r != nil && s.Lease == 0 {
		r.note(s.change())
	}
	if r := h.rooms[s.Presence]; r != nil {
		wake(r.presenceDue)
	}
	if len(h.digestReaders) > 0 && h.digest.note(s) {
		wake(h.digestDue)
	}
	h.tell(s.Users, userChangedFrame)
	h.tell(s.Assignees, myCardsChangedFrame)
	if s.Teams {
		h.tell(slices.Collect(maps.Keys(h.byUser)), teamsChangedFrame)
	}
	h.tell(s.Inboxes, inboxChangedFrame)
	if len(s.EndedCredentials) > 0 {
		h.revocations++
		for _, socket := range h.authenticated() {
			if slices.Contains(s.EndedCredentials, socket.credential.Load()) {
				socket.close(closeUnauthenticated, "signed out, or the token was revoked")
			}
		}
	}
}

// tell queues a frame on each of the users' sockets. The caller holds h.mu.
func (h *Hub) tell(users []int64, data []byte) {
	for _, user := range users {
		for socket := range h.byUser[user] {
			socket.sendOnce(data)
		}
	}
}

// recheckEverything does what any signal that we missed would have done.
func (h *Hub) recheckEverything() {
	h.mu.Lock()
	h.revocations++
	for _, r := range h.rooms {
		r.recheck()
	}
	for _, r := range h.publicRooms {
		r.recheck()
	}
	// After a failover a credential's id may be someone else's, so it counts only with its user.
	held := map[*socket]dbgen.CredentialListStandingRow{}
	var credentials []int64
	for _, s := range h.authenticated() {
		held[s] = dbgen.CredentialListStandingRow{ID: s.credential.Load(), UserID: s.user}
		credentials = append(credentials, held[s].ID)
	}
	h.mu.Unlock()

	ctx, cancel := context.WithTimeout(h.ctx, 5*time.Second)
	defer cancel()
	rows, err := h.DB.CredentialListStanding(ctx, credentials)
	if err != nil {
		return // a room checks for itself before it sends anything
	}
	standing := make(map[dbgen.CredentialListStandingRow]bool, len(rows))
	for _, row := range rows {
		standing[row] = true
	}
	for s, credential := range held {
		if standing[credential] {
			s.sendOnce(userChangedFrame)
		} else {
			s.close(closeUnauthenticated, "signed out, or the token was revoked")
		}
	}
}

// wake wakes the goroutine that reads c, without blocking. c must have a buffer of one.
func wake(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
