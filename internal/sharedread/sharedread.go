// Package sharedread lets one read answer many who ask the same. Unlike with singleflight or a cache, each
// caller judges whether a result is recent enough for them.
package sharedread

import (
	"container/list"
	"sync"
	"time"
)

type Options struct {
	// Keep is how long a result stays after its read.
	Keep time.Duration
	// Rest is the least time between two reads of one key. It must not be longer than Keep.
	Rest time.Duration
	// MaxBytes bounds the sizes of the results that are kept. The oldest make room.
	MaxBytes int
}

// A Group has at most one read of each key in progress.
type Group[K comparable, V any] struct {
	options Options

	mu     sync.Mutex
	latest map[K]*read[K, V]
	kept   list.List // the latest reads that have ended, oldest first
	bytes  int
}

type read[K comparable, V any] struct {
	key K

	done  chan struct{} // closed once the next three are set
	value V
	ok    bool
	ended time.Time

	// While it is kept:
	size   int
	place  *list.Element
	expiry *time.Timer
}

func New[K comparable, V any](options Options) *Group[K, V] {
	return &Group[K, V]{options: options, latest: map[K]*read[K, V]{}}
}

// Kept returns the key's result if there is one, and no newer read is in progress.
func (g *Group[K, V]) Kept(key K) (value V, ok bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if r := g.latest[key]; r != nil && r.place != nil {
		return r.value, true
	}
	return value, false
}

// Do returns the kept result, or that of a read in progress, if it suits the caller. Otherwise it calls fn, whose
// error goes to this caller alone.
func (g *Group[K, V]) Do(key K, suits func(V) bool, fn func() (value V, size int, err error)) (V, error) {
	var judged *read[K, V]
	for {
		r, mine := g.join(key, judged)
		if mine {
			if judged != nil {
				time.Sleep(time.Until(judged.ended.Add(g.options.Rest)))
			}
			return g.run(r, fn)
		}
		<-r.done
		if r.ok && suits(r.value) {
			return r.value, nil
		}
		judged = r
	}
}

// join returns the key's latest read. If the caller has judged that one already, it makes a new one for them to run.
func (g *Group[K, V]) join(key K, judged *read[K, V]) (r *read[K, V], mine bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if r = g.latest[key]; r != nil {
		if r != judged {
			return r, false
		}
		g.forget(r)
	}
	r = &read[K, V]{key: key, done: make(chan struct{})}
	g.latest[key] = r
	return r, true
}

func (g *Group[K, V]) run(r *read[K, V], fn func() (V, int, error)) (_ V, err error) {
	defer g.finish(r) // also after a panic
	r.value, r.size, err = fn()
	r.ok = err == nil
	return r.value, err
}

func (g *Group[K, V]) finish(r *read[K, V]) {
	g.mu.Lock()
	defer g.mu.Unlock()
	r.ended = time.Now()
	close(r.done)
	if !r.ok || r.size > g.options.MaxBytes {
		g.forget(r)
		return
	}
	r.place, g.bytes = g.kept.PushBack(r), g.bytes+r.size
	r.expiry = time.AfterFunc(g.options.Keep, func() {
		g.mu.Lock()
		defer g.mu.Unlock()
		g.forget(r)
	})
	for g.bytes > g.options.MaxBytes {
		oldest, _ := g.kept.Front().Value.(*read[K, V])
		g.forget(oldest)
	}
}

// forget needs g.mu. Those who are waiting for r still get its result.
func (g *Group[K, V]) forget(r *read[K, V]) {
	if g.latest[r.key] == r {
		delete(g.latest, r.key)
	}
	if r.place != nil {
		g.kept.Remove(r.place)
		r.expiry.Stop()
		r.place, g.bytes = nil, g.bytes-r.size
	}
}
