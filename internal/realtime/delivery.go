package realtime

import (
	"context"
	"maps"
	"slices"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

// reloadAfterNewEpoch is how long after a failover every new subscriber is told to reload.
const reloadAfterNewEpoch = time.Hour

// A delivery is one round of a room's work: it takes what is pending, reads the database
// once, and tells each subscriber. Access is read in the same snapshot as the cards, which
// is later than the change, so nothing committed after a removal reaches whoever was removed.
type delivery struct {
	room          *room
	change        change
	leases        []int64 // canvases
	mayHaveMissed bool
	credentials   map[*subscription]int64
	deltas        bool // some subscriber wants the changed cards in its frames

	check       dbgen.RoomCheckRow
	newHistory  bool // after a failover or a restore, so subscribers' data may be from lost commits
	cards       api.CardSet
	publicCards api.PublicCardSet
	encoded     map[frameKind][]byte
}

// frameKind tells apart the few frames that one delivery can need.
type frameKind struct {
	name   string
	from   int64
	deltas bool
}

func (r *room) keepDelivering(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-r.deliveryDue:
		}

		d := r.takeDelivery()
		// Cancelling a query would cost its connection, so an emptied room lets it finish.
		err := d.read(r.hub.ctx)
		d.tellEveryone(err)
		if err != nil && ctx.Err() == nil {
			r.hub.Log.Warn("cannot read a board for its room", "board", r.boardID, "error", err)
			sleep(ctx, 500*time.Millisecond)
			r.recheck()
		}
		if r.public {
			sleep(ctx, publicPause)
		}
	}
}

func (r *room) takeDelivery() *delivery {
	r.mu.Lock()
	defer r.mu.Unlock()

	d := &delivery{
		room: r, change: r.pending, leases: r.leases, mayHaveMissed: r.mayHaveMissed,
		credentials: make(map[*subscription]int64, len(r.subscriptions)), encoded: map[frameKind][]byte{},
	}
	r.pending, r.leases, r.mayHaveMissed = change{}, nil, false
	for sub := range r.subscriptions {
		d.credentials[sub] = sub.socket.credential.Load()
		d.deltas = d.deltas || sub.deltas
	}
	return d
}

func (d *delivery) read(ctx context.Context) (err error) {
	hub := d.room.hub
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()

	if d.room.public {
		return d.readPublic(ctx)
	}
	if d.mayHaveMissed {
		held, err := hub.DB.RoomLeases(ctx, d.room.boardID)
		if err != nil {
			return err
		}
		d.leases = union(d.leases, held)
	}
	if !d.deltas || d.change.rev == 0 || d.change.reload {
		return d.readAccess(ctx, hub.DB.Queries)
	}
	d.cards, err = postgres.Read(ctx, hub.DB, func(ctx context.Context, q *dbgen.Queries) (api.CardSet, error) {
		if err := d.readAccess(ctx, q); err != nil {
			return api.CardSet{}, err
		}
		return hub.ReadCards(ctx, q, d.room.boardID, d.check.Rev, d.change.cards)
	})
	return err
}

func (d *delivery) readAccess(ctx context.Context, q *dbgen.Queries) (err error) {
	credentials := slices.Compact(slices.Sorted(maps.Values(d.credentials)))
	d.check, err = q.RoomCheck(ctx, dbgen.RoomCheckParams{BoardID: d.room.boardID, CredentialIDs: credentials})
	slices.Sort(d.check.SignedIn)
	slices.Sort(d.check.Admitted)
	return err
}

func (d *delivery) tellEveryone(readErr error) {
	r := d.room
	r.mu.Lock()
	defer r.mu.Unlock()

	if readErr == nil {
		d.noticeNewHistory()
	}
	for sub, credential := range d.credentials {
		_, stillHere := r.subscriptions[sub]
		_, signedIn := slices.BinarySearch(d.check.SignedIn, credential)
		_, member := slices.BinarySearch(d.check.Admitted, credential)
		switch {
		case !stillHere, readErr != nil && sub.admitted:
		case readErr != nil:
			d.reject(sub, "unavailable")
		case !signedIn && r.public:
			sub.socket.close(closeUnauthenticated, linkEnded)
			d.reject(sub, "not_found")
		case !signedIn:
			sub.socket.close(closeUnauthenticated, "signed out, or the token was revoked")
			d.reject(sub, "unauthenticated")
		case !member:
			d.reject(sub, "not_found")
		case !sub.admitted:
			d.admit(sub)
		default:
			d.bringUpToDate(sub)
			for _, canvasID := range d.leases {
				sub.socket.sendOnce(frame{Type: "lease", BoardID: r.boardID, CanvasID: canvasID}.encode())
			}
		}
	}
}

// noticeNewHistory starts the room afresh after a failover or a restore, when revisions can fall or be used again.
func (d *delivery) noticeNewHistory() {
	r := d.room
	d.newHistory = r.epoch != "" && (d.check.Epoch != r.epoch || d.check.Rev < r.rev)
	r.epoch, r.rev = d.check.Epoch, d.check.Rev
	if d.newHistory {
		// Signals may just have been dropped as too old, so another round follows.
		r.openedAt, r.pending, r.mayHaveMissed = d.check.Rev, change{}, true
		wake(r.deliveryDue)
	}
}

func (d *delivery) reject(sub *subscription, code string) {
	if sub.admitted {
		sub.socket.send(frame{Type: "unsubscribed", BoardID: d.room.boardID, Reason: "revoked"}.encode())
	} else {
		sub.socket.send(frame{Type: "error", Code: code, BoardID: d.room.boardID}.encode())
		sub.answer <- false
	}
	d.room.remove(sub)
}

func (d *delivery) admit(sub *subscription) {
	sub.admitted, sub.rev = true, d.check.Rev
	if r := d.room; r.openedAt == 0 {
		if r.openedAt = sub.rev; r.pending.rev <= r.openedAt {
			r.pending = change{}
		}
	}
	sub.socket.send(d.encode(frameKind{name: "subscribed"}))
	// A client that was away compares only revisions, and after a failover the same revision may mean different data.
	if _, changedAt := d.room.hub.DB.Epoch(); time.Since(changedAt) < reloadAfterNewEpoch {
		sub.socket.sendReload(d.encode(frameKind{name: "reload"}))
	}
	sub.answer <- true
	wake(d.room.presenceDue)
}

// bringUpToDate starts from the subscriber's own revision, which is ahead of the change's
// start for one that was admitted while the signal was on its way.
func (d *delivery) bringUpToDate(sub *subscription) {
	c := d.change
	current := sub.rev >= d.check.Rev || sub.rev >= c.rev && !d.mayHaveMissed
	if current && !d.newHistory {
		return
	}
	complete := !d.newHistory && !d.mayHaveMissed && !c.reload && c.from <= sub.rev && c.rev <= d.check.Rev
	if complete && sub.socket.offerChange(d.encode(frameKind{name: "changed", from: sub.rev, deltas: sub.deltas})) {
		sub.rev = c.rev
		return
	}
	sub.socket.sendReload(d.encode(frameKind{name: "reload"}))
	sub.rev = d.check.Rev
}

func (d *delivery) encode(kind frameKind) []byte {
	if d.encoded[kind] == nil && d.room.public {
		d.encoded[kind] = d.encodePublic(kind)
	} else if d.encoded[kind] == nil {
		f := frame{Type: kind.name, BoardID: d.room.boardID, Rev: &d.check.Rev}
		if kind.name == "changed" {
			f.From, f.Rev = &kind.from, &d.change.rev
			f.CardIDs, f.NoteIDs, f.CanvasIDs = d.change.cards, d.change.notes, d.change.canvases
		} else {
			f.Epoch = d.check.Epoch
		}
		if kind.deltas {
			f.Cards, f.Counts = d.cards.Cards, d.cards.Counts
		}
		d.encoded[kind] = f.encode()
	}
	return d.encoded[kind]
}
