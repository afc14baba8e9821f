package realtime

import (
	"context"
	"sync"
)

// A room is the sockets on this instance that watch one board. One goroutine delivers
// its changes, so each change costs the same queries however many are watching.
type room struct {
	hub         *Hub
	boardID     int64
	public      bool // for visitors
	holders     int  // subscriptions that have not left; guarded by hub.mu
	stop        context.CancelFunc
	deliveryDue chan struct{}
	presenceDue chan struct{}

	mu            sync.Mutex
	subscriptions map[*subscription]struct{}
	openedAt      int64  // the revision that its first subscriber started from
	epoch         string // as it was last read
	rev           int64  // likewise
	pending       change
	leases        []int64 // canvases whose lease changed hands
	mayHaveMissed bool    // a signal may have been missed
}

// A subscription is a socket's place in a room. Its last three fields are guarded by room.mu.
type subscription struct {
	socket *socket
	room   *room
	deltas bool
	answer chan bool // whether it was admitted

	admitted bool
	rev      int64 // what its last frame brought it to
	presence int   // which of the room's lists of watchers it has been sent
}

func (h *Hub) roomsFor(s *socket) map[int64]*room {
	if s.visitor {
		return h.publicRooms
	}
	return h.rooms
}

func (h *Hub) join(s *socket, boardID int64, deltas bool) *subscription {
	h.mu.Lock()
	defer h.mu.Unlock()

	rooms := h.roomsFor(s)
	r := rooms[boardID]
	if r == nil {
		ctx, stop := context.WithCancel(h.ctx)
		r = &room{
			hub: h, boardID: boardID, public: s.visitor, stop: stop, subscriptions: map[*subscription]struct{}{},
			deliveryDue: make(chan struct{}, 1), presenceDue: make(chan struct{}, 1),
		}
		rooms[boardID] = r
		h.running.Go(func() { r.keepDelivering(ctx) })
		if !r.public {
			h.running.Go(func() { r.keepPresence(ctx) })
		}
	}
	r.holders++

	sub := &subscription{socket: s, room: r, deltas: deltas, answer: make(chan bool, 1)}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.subscriptions[sub] = struct{}{}
	wake(r.deliveryDue)
	return sub
}

func (h *Hub) leave(sub *subscription) {
	h.mu.Lock()
	defer h.mu.Unlock()

	r := sub.room
	if r.holders--; r.holders == 0 {
		delete(h.roomsFor(sub.socket), r.boardID)
		r.stop()
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.remove(sub)
}

// remove needs r.mu held.
func (r *room) remove(sub *subscription) {
	delete(r.subscriptions, sub)
	if sub.admitted {
		sub.admitted = false
		wake(r.presenceDue)
	}
}

func (r *room) note(next change) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if next.rev <= r.openedAt {
		return // it was on its way when the room opened, and could turn the next change into a reload
	}
	r.pending = r.pending.followedBy(next)
	wake(r.deliveryDue)
}

func (r *room) noteLease(canvasID int64) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.leases = union(r.leases, []int64{canvasID})
	wake(r.deliveryDue)
}

// recheck makes every subscriber who is behind the board's revision reload.
func (r *room) recheck() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.mayHaveMissed = true
	wake(r.deliveryDue)
	wake(r.presenceDue)
}

// heartbeat holds the lock, so that its revision cannot overtake the frame that carries it.
func (r *room) heartbeat(sub *subscription) (sent bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if sub.admitted {
		sub.socket.send(frame{Type: "heartbeat", BoardID: r.boardID, Rev: &sub.rev}.encode())
	}
	return sub.admitted
}
