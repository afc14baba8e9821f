package realtime

import (
	"bytes"
	"context"
	"slices"
	"sync"

	"github.com/coder/websocket"
)

// Past either bound, a socket's waiting changes collapse into one reload.
const (
	maxWaitingFrames = 256
	maxWaitingBytes  = 2 << 20
)

// An outbox lets a room hand a frame over without waiting for the network.
// It has a goroutine only while it has frames, which keeps idle sockets small.
type outbox struct {
	hub  *Hub
	conn *websocket.Conn

	mu      sync.Mutex
	waiting []outgoing
	size    int
	writing bool
	closed  bool
}

type outgoing struct {
	data     []byte // shared with other sockets
	isChange bool
}

// send queues a frame that must be delivered, and that a reload cannot replace.
func (o *outbox) send(data []byte) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.push(outgoing{data: data})
}

// sendOnce queues a frame unless the same one is still waiting.
func (o *outbox) sendOnce(data []byte) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if !slices.ContainsFunc(o.waiting, func(w outgoing) bool { return bytes.Equal(w.data, data) }) {
		o.push(outgoing{data: data})
	}
}

// offerChange reports false, and queues nothing, if the socket has fallen behind.
func (o *outbox) offerChange(data []byte) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	if len(o.waiting) >= maxWaitingFrames || o.size >= maxWaitingBytes {
		o.hub.counted.collapses.Add(1)
		return false
	}
	o.push(outgoing{data: data, isChange: true})
	return true
}

// sendReload queues a reload in place of every change that is still waiting.
func (o *outbox) sendReload(data []byte) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.waiting = slices.DeleteFunc(o.waiting, func(w outgoing) bool {
		if w.isChange {
			o.size -= len(w.data)
		}
		return w.isChange
	})
	o.push(outgoing{data: data, isChange: true})
}

func (o *outbox) push(out outgoing) {
	if len(o.waiting) >= 2*maxWaitingFrames {
		o.closeLocked(websocket.StatusTryAgainLater, "frames are not being read")
	}
	if o.closed {
		return
	}
	o.waiting = append(o.waiting, out)
	o.size += len(out.data)
	if !o.writing {
		o.writing = true
		go o.write()
	}
}

func (o *outbox) write() {
	for data := o.pop(); data != nil; data = o.pop() {
		ctx, cancel := context.WithTimeout(o.hub.ctx, o.hub.Limits.WriteTimeout)
		err := o.conn.Write(ctx, websocket.MessageText, data)
		cancel()
		o.hub.counted.frames.Add(1)
		if err != nil {
			o.close(websocket.StatusTryAgainLater, "frames are not being read")
		}
	}
}

func (o *outbox) pop() []byte {
	o.mu.Lock()
	defer o.mu.Unlock()
	if len(o.waiting) == 0 {
		o.waiting, o.writing = nil, false
		return nil
	}
	data := o.waiting[0].data
	o.waiting, o.size = o.waiting[1:], o.size-len(data)
	return data
}

// close drops what is waiting, and returns without waiting for the closing handshake.
func (o *outbox) close(code websocket.StatusCode, reason string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.closeLocked(code, reason)
}

func (o *outbox) closeLocked(code websocket.StatusCode, reason string) {
	if o.closed {
		return
	}
	o.closed, o.waiting, o.size = true, nil, 0
	go func() { _ = o.conn.Close(code, reason) }()
}

func (o *outbox) isClosed() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.closed
}
