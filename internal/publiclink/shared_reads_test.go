package publiclink

import (
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestACrowdSharesReadsThatBeganAfterItAsked(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		shared := &sharedReads{turns: map[question]*turn{}}
		var reads atomic.Int64
		read := func() (any, error) {
			reads.Add(1)
			began := time.Now()
			time.Sleep(25 * time.Millisecond)
			return began, nil
		}

		var crowd sync.WaitGroup
		for range 1000 { // over one second
			crowd.Go(func() {
				asked := time.Now()
				if began, _ := shared.do(question{}, read); began.(time.Time).Before(asked) {
					t.Errorf("a visitor was given a read from %v before they asked", asked.Sub(began.(time.Time)))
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
		if len(shared.turns) > 0 {
			t.Error("a question is remembered after its last read")
		}
	})
}
