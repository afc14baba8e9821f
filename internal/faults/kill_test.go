package faults

import (
	"fmt"
	"slices"

	"github.com/Shopify/toxiproxy/v2/stream"

	"example.com/laneway/internal/testkit"
)

func (r *run) killInCommit(target *instance) {
	c := r.catch(target, r.busyColumn(), afterCommit)
	target.kill()
	c.cut()
	c.repeatElsewhere()

	testkit.Equal(r.t, "a screen on the killed instance reloaded", r.missChange(r.screenOf(target, r.quiet), target.start), true)
}

// killInImport strikes when the board, its columns and its cards are written, and the cards are in no column yet.
func (r *run) killInImport(target *instance) {
	const cards = 50
	key, file := r.newName(), []byte("Title,Status\n")
	for n := range cards {
		file = fmt.Appendf(file, "Imported %d of %s,To do\n", n+1, key)
	}
	upload := &creation{by: r.owner, request: request{"import", "POST /imports?name=" + key, file, key}}
	wire := target.back.arm(stream.Upstream, fmt.Sprintf("Imported %d of %s", cards, key), "memberships")
	answered := make(chan struct{})
	r.background.Go(func() {
		defer close(answered)
		for upload.attempt(target).outcome == unknown && !wire.hasTripped() && r.pause(retryPause) {
		}
	})
	r.await("the import is half written", wire.hasTripped)

	target.kill()
	wire.cut()
	<-answered
	testkit.Equal(r.t, "the killed import's outcome", upload.last.outcome, unknown)
	testkit.Equal(r.t, "boards left by the killed import", r.madeWith(key), nil)

	upload.settle(target.next())
	testkit.Equal(r.t, "the boards of the imported cards", testkit.Column[int64](r.db.SQL,
		"SELECT board_id FROM cards WHERE title LIKE 'Imported % of ' || $1", key), slices.Repeat([]int64{upload.id}, cards))
	target.start()
}

func (r *run) killPostgres(target *instance) { r.crashInCommit(target, r.killAndRestartPostmaster) }
func (r *run) killBackend(target *instance)  { r.crashInCommit(target, r.killOwnBackend) }

func (r *run) crashInCommit(target *instance, crash func()) {
	c := r.catch(target, r.busyColumn(), afterCommit)
	r.crashDatabase(crash)
	c.cut()
	c.repeatElsewhere()
}
