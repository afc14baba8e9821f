package main

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"sync"

	"github.com/coder/websocket"
)

// broadcasterCommand makes this program the bare broadcaster, which needs a process of
// its own just as Laneway has.
const broadcasterCommand = "-be-broadcaster"

// A broadcaster is the least that a fan-out can do: it writes a request's body to each socket.
type broadcaster struct {
	mu      sync.Mutex
	sockets []*websocket.Conn
}

// startBareAudience starts a broadcaster, and returns a client of it and its sockets.
func (env *environment) startBareAudience(ctx context.Context, size int) (*client, *audience, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, nil, err
	}
	bare, err := env.start(ctx, "", self, broadcasterCommand)
	if err != nil {
		return nil, nil, err
	}
	a := newAudience(size)
	for range size {
		err := env.join(ctx, a, bare, func(ctx context.Context, conn *websocket.Conn) error {
			_, _, err := conn.Read(ctx)
			return err
		})
		if err != nil {
			return nil, nil, err
		}
	}
	sender, err := env.connect(ctx, bare, user{})
	return sender, a, err
}

func serveBroadcaster() error {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	fmt.Printf("http://%s\n", listener.Addr())
	b := &broadcaster{}
	routes := http.NewServeMux()
	routes.HandleFunc("GET /api/v1/ws", b.accept)
	routes.HandleFunc("POST /api/v1/broadcast", b.broadcast)
	return http.Serve(listener, routes)
}

func (b *broadcaster) accept(w http.ResponseWriter, r *http.Request) {
	conn, err := websocket.Accept(w, r, nil)
	if err != nil {
		return // Accept has answered
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if conn.Write(r.Context(), websocket.MessageText, []byte("ready")) == nil {
		b.sockets = append(b.sockets, conn)
	}
}

func (b *broadcaster) broadcast(w http.ResponseWriter, r *http.Request) {
	frame, err := io.ReadAll(r.Body)
	b.mu.Lock()
	defer b.mu.Unlock()
	for i := 0; err == nil && i < len(b.sockets); i++ {
		err = b.sockets[i].Write(context.Background(), websocket.MessageText, frame)
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
	}
}
