package server

import (
	"container/list"
	"context"
	"net"
	"net/http"
	"sync"
)

// A lobby bounds the connections that no handler is serving: idle, or slow to send a request
// or to finish one. It makes room by closing the one that has waited longest. Refusing new
// connections instead would let idle ones lock everybody out, health checks too.
type lobby struct {
	size int

	mu      sync.Mutex
	waiting list.List                  // of net.Conn, the oldest first
	places  map[net.Conn]*list.Element // nil while it is being served
}

type connKey struct{}

func addLobby(server *http.Server, size int) {
	l := &lobby{size: size, places: map[net.Conn]*list.Element{}}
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

func (l *lobby) track(conn net.Conn, state http.ConnState) {
	if state == http.StateActive || state == http.StateIdle {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if state == http.StateNew {
		l.seat(conn)
	} else { // closed, or now a socket
		l.unseat(conn)
		delete(l.places, conn)
	}
}

func (l *lobby) setServing(conn net.Conn, serving bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if serving {
		l.unseat(conn)
	} else if _, ours := l.places[conn]; ours {
		l.seat(conn)
	}
}

func (l *lobby) seat(conn net.Conn) {
	l.places[conn] = l.waiting.PushBack(conn)
	if l.waiting.Len() > l.size {
		oldest := l.waiting.Front().Value.(net.Conn)
		l.unseat(oldest)
		_ = oldest.Close()
	}
}

func (l *lobby) unseat(conn net.Conn) {
	if place := l.places[conn]; place != nil {
		l.waiting.Remove(place)
		l.places[conn] = nil
	}
}
