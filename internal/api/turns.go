package api

import (
	"context"
	"time"
)

// maxInLine keeps a flood of one kind of work from filling the Gate.
const maxInLine = 128

// Turns bounds how much of some costly work an instance does at once.
type Turns struct {
	taken       chan struct{}
	inLine      chan struct{}
	longestWait time.Duration
}

func NewTurns(atOnce int, longestWait time.Duration) Turns {
	return Turns{taken: make(chan struct{}, atOnce), inLine: make(chan struct{}, maxInLine), longestWait: longestWait}
}

// Take waits for a turn. If the line is full or no turn comes in time, it answers 503 with the detail busy.
func (t Turns) Take(ctx context.Context, busy string) (release func(), err error) {
	select {
	case t.inLine <- struct{}{}:
		defer func() { <-t.inLine }()
	default:
		return nil, Busy(busy)
	}
	select {
	case t.taken <- struct{}{}:
		return func() { <-t.taken }, nil
	case <-time.After(t.longestWait):
		return nil, Busy(busy)
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
