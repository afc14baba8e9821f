package publiclink

import (
	"context"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"example.com/laneway/internal/api"
)

func TestACrowdSharesReadsThatBeganAfterItAsked(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		links := New(nil, Options{})
		var reads atomic.Int64
		read := func(context.Context) (time.Time, error) {
			reads.Add(1)
			began := time.Now()
			time.Sleep(25 * time.Millisecond)
			return began, nil
		}

		var crowd sync.WaitGroup
		for range 1000 { // over one second
			crowd.Go(func() {
				asked := time.Now()
				if began, _ := share(t.Context(), links, api.LinkHash{}, nil, read); began.Before(asked) {
					t.Errorf("a visitor was given a read from %v before they asked", asked.Sub(began))
				}
			})
			time.Sleep(time.Millisecond)
		}
		crowd.Wait()
		if most := int64(time.Second / readInterval); reads.Load() > most {
			t.Errorf("%d reads, want at most %d", reads.Load(), most)
		}

		time.Sleep(readInterval)
		synctest.Wait()
		if _, kept := links.reads.Kept(question{}); kept {
			t.Error("a question is remembered after its last read")
		}
	})
}
