package limit

import (
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// A Rate bounds how often each user may do something, with a token bucket for each.
type Rate struct {
	perSecond rate.Limit
	burst     int

	mu     sync.Mutex
	byUser map[int64]*rate.Limiter
}

func NewRate(perSecond float64, burst int) *Rate {
	return &Rate{perSecond: rate.Limit(perSecond), burst: burst, byUser: map[int64]*rate.Limiter{}}
}

// Take spends one of the user's tokens. With none to spend, it returns how long until there is one.
func (r *Rate) Take(userID int64) time.Duration {
	r.mu.Lock()
	defer r.mu.Unlock()

	bucket := r.byUser[userID]
	if bucket == nil {
		bucket = rate.NewLimiter(r.perSecond, r.burst)
		r.byUser[userID] = bucket
	}
	now := time.Now()
	reservation := bucket.ReserveN(now, 1)
	wait := reservation.DelayFrom(now)
	if wait > 0 {
		reservation.CancelAt(now)
	}
	return wait
}
