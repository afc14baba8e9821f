package faults

import (
	"bytes"
	"strings"

	"github.com/Shopify/toxiproxy/v2/stream"
	"github.com/Shopify/toxiproxy/v2/toxics"
)

// A tripwire stalls the first connection to carry its words, in order and in any letter case,
// before the last of them gets through. That puts a fault at an exact point of an exchange.
type tripwire struct {
	direction stream.Direction
	words     []string
	tripped   chan struct{}
	resumes   chan bool
}

func (p *proxy) arm(direction stream.Direction, words ...string) *tripwire {
	w := &tripwire{direction: direction, words: words, tripped: make(chan struct{}), resumes: make(chan bool, 1)}
	p.armed.Store(w)
	return w
}

// resume lets the connection go on, and cut closes it and drops what was held.
func (w *tripwire) resume() { w.resumes <- true }
func (w *tripwire) cut()    { w.resumes <- false }

func (w *tripwire) hasTripped() bool { return isClosed(w.tripped) }

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

// A tripwireToxic is always in place, in one direction of all a proxy's connections.
type tripwireToxic struct {
	proxy     *proxy
	direction stream.Direction
}

func init() { toxics.Register("tripwire", new(tripwireToxic)) }

func (t *tripwireToxic) Pipe(stub *toxics.ToxicStub) {
	var s search
	for chunk := range stub.Input {
		if !t.passes(&s, chunk.Data) {
			break
		}
		stub.Output <- chunk
	}
	stub.Close()
	for range stub.Input { // or the link's reader would never end
	}
}

func (t *tripwireToxic) passes(s *search, data []byte) bool {
	t.proxy.frozen.RLock()
	w := t.proxy.armed.Load()
	t.proxy.frozen.RUnlock()
	if w == nil || w.direction != t.direction || !s.completes(w, data) || !t.proxy.armed.CompareAndSwap(w, nil) {
		return true
	}
	close(w.tripped)
	select {
	case resumes := <-w.resumes:
		return resumes
	case <-t.proxy.over:
		return false
	}
}

// A search is how far one connection has come through a tripwire's words.
type search struct {
	wire  *tripwire
	found int
	rest  []byte // a word may span two chunks
}

func (s *search) completes(w *tripwire, data []byte) bool {
	if s.wire != w {
		*s = search{wire: w}
	}
	s.rest = append(s.rest, bytes.ToLower(data)...)
	for ; s.found < len(w.words); s.found++ {
		word := strings.ToLower(w.words[s.found])
		_, after, found := bytes.Cut(s.rest, []byte(word))
		if !found {
			s.rest = s.rest[max(0, len(s.rest)-len(word)):]
			return false
		}
		s.rest = after
	}
	return true
}
