package faults

import (
	"fmt"
	"net"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/Shopify/toxiproxy/v2"
	"github.com/Shopify/toxiproxy/v2/stream"
	"github.com/rs/zerolog"

	"example.com/laneway/internal/testkit"
)

// A proxy passes connections through toxiproxy's links. It accepts and dials for itself, because
// toxiproxy reaches neither a Unix socket nor a server that comes back on another port.
type proxy struct {
	address string
	armed   atomic.Pointer[tripwire]
	frozen  sync.RWMutex // nothing passes while it is locked
	over    <-chan struct{}

	mu    sync.Mutex
	conns []net.Conn
}

func newProxy(t *testing.T, dial func() (net.Conn, error)) *proxy {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testkit.Check(t, err)
	p := &proxy{address: listener.Addr().String(), over: t.Context().Done()}
	t.Cleanup(func() {
		_ = listener.Close()
		p.cutAll()
	})

	server := toxiproxy.NewServer(toxiproxy.NewMetricsContainer(nil), zerolog.Nop())
	links := toxiproxy.NewProxy(server, p.address, p.address, "").Toxics
	for _, direction := range []string{"upstream", "downstream"} {
		added, err := links.AddToxicJson(strings.NewReader(fmt.Sprintf(`{"type": "tripwire", "stream": %q}`, direction)))
		testkit.Check(t, err)
		*added.Toxic.(*tripwireToxic) = tripwireToxic{p, added.Direction}
	}

	go func() {
		for n := 0; ; n++ {
			near, err := listener.Accept()
			if err != nil {
				return
			}
			far, err := dial()
			if err != nil {
				_ = near.Close()
				continue
			}
			p.keep(near, far)
			links.StartLink(server, fmt.Sprint(n, "up"), near, far, stream.Upstream)
			links.StartLink(server, fmt.Sprint(n, "down"), far, near, stream.Downstream)
		}
	}()
	return p
}

// keep also shrinks the kernel's buffers, so that a server soon feels a reader that has stalled.
func (p *proxy) keep(conns ...net.Conn) {
	const bufferSize = 256 << 10
	for _, conn := range conns {
		if tcp, ok := conn.(*net.TCPConn); ok {
			_, _ = tcp.SetReadBuffer(bufferSize), tcp.SetWriteBuffer(bufferSize)
		}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.conns = append(p.conns, conns...)
}

func (p *proxy) cutAll() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, conn := range p.conns {
		_ = conn.Close()
	}
	p.conns = nil
}
