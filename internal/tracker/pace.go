package tracker

import (
	"context"
	"errors"
	"time"

	"example.com/laneway/internal/dbgen"
)

// GitHub lets a token write 80 times a minute and 500 times an hour. These allow 70 at once and 470 in any hour.
const (
	writeCost  = 9 * time.Second
	writeBurst = 70
)

// errPaced ends a sync run whose token must rest. The next one goes on from there.
var errPaced = errors.New("the token has written enough for now")

// mayGoOn comes before each card or comment that may need a write.
func (s *syncRun) mayGoOn(ctx context.Context) error {
	if s.outOfTime() {
		return errUnfinished
	}
	if !s.repository.kind().paced {
		return nil
	}
	debt, err := s.db.TokenPaceDebt(ctx, s.tokenHash)
	if err != nil {
		return err
	}
	if s.rest = time.Duration(debt*float64(time.Second)) - (writeBurst-1)*writeCost; s.rest > 0 {
		return errPaced
	}
	return nil
}

// paced makes a request that writes, and counts it against the token.
func (s *syncRun) paced(ctx context.Context, request func() error) error {
	if !s.repository.kind().paced {
		return request()
	}
	if err := s.db.TokenPaceSpend(ctx, dbgen.TokenPaceSpendParams{TokenHash: s.tokenHash, Cost: writeCost}); err != nil {
		return err
	}
	err := request()
	select {
	case <-ctx.Done():
	case <-time.After(s.options.WriteGap):
	}
	return err
}
