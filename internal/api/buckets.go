package api

import (
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// Buckets holds a token bucket for each user who has called this instance.
type Buckets struct {
	perSecond rate.Limit
	size      int

	mu     sync.Mutex
	byUser map[int64]*rate.Limiter
}

func NewBuckets(perSecond float64, size int) *Buckets {
	return &Buckets{perSecond: rate.Limit(perSecond), size: size, byUser: map[int64]*rate.Limiter{}}
}

// Take spends one of the user's tokens. With none to spend, it returns how long until there is one.
func (b *Buckets) Take(userID int64) time.Duration {
	b.mu.Lock()
	defer b.mu.Unlock()

	bucket := b.byUser[userID]
	if bucket == nil {
		bucket = rate.NewLimiter(b.perSecond, b.size)
		b.byUser[userID] = bucket
	}
	now := time.Now()
	reservation := bucket.ReserveN(now, 1)
	wait := reservation.DelayFrom(now)
	if wait > 0 {
		reservation.CancelAt(now)
	}
	return wait
}
