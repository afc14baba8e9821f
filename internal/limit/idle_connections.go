package limit

import (
	"container/list"
	"context"
	"net"
	"net/http"
	"sync"
)

type idleList struct {
	size int

	mu       sync.Mutex
	waiting  list.List                  // of net.Conn, the oldest first
	elements map[net.Conn]*list.Element // nil while it is being served
}

type connKey struct{}

// IdleConnections bounds the connections that no handler is serving: idle, or slow to send a request
// or to finish one. It makes room by closing the one that has waited longest. Refusing new
// connections instead would let idle ones lock everybody out, health checks too.
func IdleConnections(server *http.Server, size int) {
	l := &idleList{size: size, elements: map[net.Conn]*list.Element{}}
	server.ConnContext = func(ctx context.Context, conn net.Conn) context.Context {
		return context.WithValue(ctx, connKey{}, conn)
	}
	server.ConnState = l.track

	next := server.Handler
	server.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		conn := r.Context().Value(connKey{}).(net.Conn)
		l.setServing(conn, true)
		defer l.setServing(conn, false)
		next.ServeHTTP(w, r)
	})
}

func (l *idleList) track(conn net.Conn, state http.ConnState) {
	if state == http.StateActive || state == http.StateIdle {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if state == http.StateNew {
		l.add(conn)
	} else { // closed, or now a socket
		l.remove(conn)
		delete(l.elements, conn)
	}
}

func (l *idleList) setServing(conn net.Conn, serving bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if serving {
		l.remove(conn)
	} else if _, ours := l.elements[conn]; ours {
		l.add(conn)
	}
}

func (l *idleList) add(conn net.Conn) {
	l.elements[conn] = l.waiting.PushBack(conn)
	if l.waiting.Len() > l.size {
		oldest := l.waiting.Front().Value.(net.Conn)
		l.remove(oldest)
		_ = oldest.Close()
	}
}

func (l *idleList) remove(conn net.Conn) {
	if element := l.elements[conn]; element != nil {
		l.waiting.Remove(element)
		l.elements[conn] = nil
	}
}
