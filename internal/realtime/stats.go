package realtime

import "sync/atomic"

// Stats describes one instance's sockets. The counts run from its start.
type Stats struct {
	Unauthenticated, Sockets, Rooms int

	Frames     int64 // written to sockets
	Collapses  int64 // times that a socket fell so far behind that it was told to reload
	Reconnects int64 // of the listener
}

type counters struct{ frames, collapses, reconnects atomic.Int64 }

func (h *Hub) Stats() Stats {
	h.mu.Lock()
	defer h.mu.Unlock()
	return Stats{
		Unauthenticated: len(h.waiting), Sockets: h.sockets - len(h.waiting), Rooms: len(h.rooms) + len(h.publicRooms),
		Frames: h.counted.frames.Load(), Collapses: h.counted.collapses.Load(), Reconnects: h.counted.reconnects.Load(),
	}
}
