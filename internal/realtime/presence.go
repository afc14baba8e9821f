package realtime

import (
	"context"
	"crypto/rand"
	"slices"
	"time"

	"example.com/laneway/internal/dbgen"
)

const (
	presenceRenewal = 20 * time.Second
	presenceTTL     = 50 * time.Second       // how long people linger after their instance dies
	presencePause   = 250 * time.Millisecond // so that a crowd arriving is told once, not once each
)

// presence is a room's share of who has the board open. It has a goroutine of its own,
// so that it never delays a change.
type presence struct {
	room       *room
	name       string // of the room's row in the database
	reported   []int64
	reportedAt time.Time
	everyone   []int64 // on all instances
	version    int     // counts the changes to everyone
}

func (r *room) keepPresence(ctx context.Context) {
	p := &presence{room: r, name: rand.Text()}
	renewal := time.NewTicker(presenceRenewal)
	defer renewal.Stop()

	for {
		select {
		case <-ctx.Done():
			p.refresh(ctx, nil)
			return
		case <-renewal.C:
		case <-r.presenceDue:
		}
		p.refresh(ctx, r.users())
		sleep(ctx, presencePause)
	}
}

// refresh reports who is here, and tells them who is on the board. It ignores ctx's cancellation, so that a closing
// room can report that nobody is here.
func (p *presence) refresh(ctx context.Context, here []int64) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
	defer cancel()
	if err := p.update(ctx, here); err != nil {
		p.room.hub.Log.Warn("cannot update who is on a board", "board", p.room.boardID, "error", err)
	}
}

func (p *presence) update(ctx context.Context, here []int64) error {
	db := p.room.hub.DB
	if !slices.Equal(here, p.reported) || len(here) > 0 && time.Since(p.reportedAt) > presenceRenewal/2 {
		err := db.PresenceReport(ctx, dbgen.PresenceReportParams{Room: p.name, BoardID: p.room.boardID, UserIDs: here, TTL: presenceTTL})
		if err != nil {
			return err
		}
		p.reported, p.reportedAt = here, time.Now()
	}
	if len(here) == 0 {
		return nil
	}

	everyone, err := db.PresenceList(ctx, p.room.boardID)
	if err != nil {
		return err
	}
	if !slices.Equal(everyone, p.everyone) {
		p.everyone = everyone
		p.version++
	}
	p.room.tellPresence(p.version, frame{Type: "presence", BoardID: p.room.boardID, UserIDs: everyone}.encode())
	return nil
}

func (r *room) users() []int64 {
	r.mu.Lock()
	defer r.mu.Unlock()
	var users []int64
	for sub := range r.subscriptions {
		if sub.admitted {
			users = append(users, sub.socket.user)
		}
	}
	slices.Sort(users)
	return slices.Compact(users)
}

func (r *room) tellPresence(version int, data []byte) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for sub := range r.subscriptions {
		if sub.admitted && sub.presence != version {
			sub.presence = version
			sub.socket.send(data)
		}
	}
}
