package realtime

import (
	"context"
	"errors"
	"time"

	"github.com/coder/websocket"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/limit"
	"example.com/laneway/internal/postgres"
)

// A visitor's socket presents a public link in place of a token. Visitors have a room of their
// own for each board, so members never wait for them, and it sends them only publicFrames.

// publicPause lets changes merge, so that a crowd on a busy board costs a few frames a second each.
const publicPause = 200 * time.Millisecond

const linkEnded = "the link is mistyped, or its board is no longer shared"

// PublicLinks is what the hub needs to serve visitors.
type PublicLinks interface {
	// Find returns api.ErrBadLink for a link that does not work.
	Find(ctx context.Context, link api.LinkHash) (linkID, boardID int64, err error)
	ReadCards(ctx context.Context, q *dbgen.Queries, boardID int64, ids []int64) (api.PublicCardSet, error)
}

type publicFrame struct {
	Type    string           `json:"type"`
	From    *int64           `json:"from,omitzero"`
	Rev     int64            `json:"rev"`
	Epoch   string           `json:"epoch,omitzero"`
	ReadAt  int64            `json:"read_at,omitzero"` // the revision of Cards and Counts, which may be past Rev
	CardIDs []int64          `json:"card_ids,omitzero"`
	Cards   []api.PublicCard `json:"cards,omitzero"`
	Counts  map[string]int64 `json:"counts,omitzero"`
}

func (s *socket) visit(secret string) {
	if !s.hub.admitVisitor(s) {
		s.close(websocket.StatusTryAgainLater, "the server cannot take another visitor")
		return
	}
	linkID, boardID, err := s.hub.PublicLinks.Find(s.hub.ctx, api.HashLink(secret))
	if errors.Is(err, api.ErrBadLink) {
		s.close(closeUnauthenticated, linkEnded)
		return
	}
	if err == nil {
		s.credential.Store(linkID)
		s.send(readyFrame)
		s.subscribe(boardID, true)
	}
	if s.watching.Load() == nil {
		s.close(websocket.StatusTryAgainLater, "the database is out of reach")
	}
}

func (h *Hub) admitVisitor(s *socket) bool {
	place := h.visitorPlaces.Claim(s.client)
	if place.Grow(1) != nil {
		return false
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	s.visitor = true
	delete(h.waiting, s)
	h.visitors[s] = place
	return true
}

// readPublic is read for a room of visitors.
func (d *delivery) readPublic(ctx context.Context) (err error) {
	hub, boardID := d.room.hub, d.room.boardID
	ctx = limit.WithClient(ctx, limit.Visitors())
	d.publicCards, err = postgres.Read(ctx, hub.DB, func(ctx context.Context, q *dbgen.Queries) (api.PublicCardSet, error) {
		check, err := q.RoomCheckLink(ctx, boardID)
		d.check = dbgen.RoomCheckRow{Rev: check.Rev, Epoch: check.Epoch, SignedIn: check.Admitted, Admitted: check.Admitted}
		if err != nil || d.change.rev == 0 || d.change.reload {
			return api.PublicCardSet{}, err
		}
		return hub.PublicLinks.ReadCards(ctx, q, boardID, d.change.cards)
	})
	return err
}

func (d *delivery) encodePublic(kind frameKind) []byte {
	if kind.name != "changed" {
		return api.JSON(publicFrame{Type: kind.name, Rev: d.check.Rev, Epoch: d.check.Epoch})
	}
	return api.JSON(publicFrame{
		Type: kind.name, From: &kind.from, Rev: d.change.rev, ReadAt: d.check.Rev,
		CardIDs: d.change.cards, Cards: d.publicCards.Cards, Counts: d.publicCards.Counts,
	})
}
