package api

import (
	"context"
	"time"
)

// Turns bounds how much of some costly work an instance does at once.
type Turns struct {
	taken       chan struct{}
	longestWait time.Duration
}

func NewTurns(atOnce int, longestWait time.Duration) Turns {
	return Turns{taken: make(chan struct{}, atOnce), longestWait: longestWait}
}

// Take waits for a turn. If none comes in time, it answers 503 with the detail busy.
func (t Turns) Take(ctx context.Context, busy string) (release func(), err error) {
	select {
	case t.taken <- struct{}{}:
		return func() { <-t.taken }, nil
	case <-time.After(t.longestWait):
		return nil, Busy(busy)
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
