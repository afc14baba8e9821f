package faults

import (
	"fmt"
	"strings"
	"testing"

	"example.com/laneway/internal/testkit"
)

// These lose writes and end the instances, so they have a run of their own.
func TestFailoverAndUpgrade(t *testing.T) {
	t.Parallel()
	r := start(t, *seed)
	r.failOver()
	r.round(fault{"write on the promoted standby", func(*run, *instance) {}})
	r.upgrade()
}

// failOver promotes a standby that lacks five commits on each of three boards. On the new
// primary, one of them then reaches the same revision, one stays below it, and one passes it.
func (r *run) failOver() {
	equal, lower, higher := r.quiet, r.busy[0], r.busy[1]
	standby := r.db.startStandby(r.t)
	standby.fallBehind(r)
	for _, board := range []testkit.Board{equal, lower, higher} {
		r.addCards(r.db.SQL, board, "lost", 5)
	}
	testkit.Equal(r.t, "stale screens before the failover", r.staleScreens(), nil)
	r.pointAtStandby(standby)

	lostRevision := r.revisionOf(equal.ID)
	standby.superuser.Exec("SELECT pg_promote()")
	r.addCards(standby.SQL, equal, "new", 5)
	r.addCards(standby.SQL, higher, "new", 7)

	// The old primary lives on. One instance loses a single connection to it, and another's clients are away.
	cutOff, split, unvisited := r.instances[0], r.instances[1], r.instances[2]
	address := unvisited.address.Swap("")
	unvisited.front.cutAll()
	r.db.pointAt(standby.url)
	r.db.Exec("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = $1", split.name+" listener")
	cutOff.back.cutAll()
	unvisited.back.cutAll()
	r.await("no instance is connected to the old primary", func() bool { return instanceSessions(r.db.SQL) == 0 })
	r.db.SQL = standby.SQL
	testkit.Equal(r.t, "the revision that both histories reach", r.revisionOf(equal.ID), lostRevision)
	unvisited.address.Store(address)

	for _, s := range r.screens {
		r.await(fmt.Sprint(s, " equals the new primary"), func() bool { return s.revision() == r.revisionOf(s.board) && len(s.differences()) == 0 })
	}
	// Revisions that the old primary had used are told again.
	r.addCards(r.db.SQL, lower, "later", 1)
	testkit.Equal(r.t, "stale screens after the failover", r.staleScreens(), nil)
}

// pointAtStandby has the address lead to a standby for a while. No connection may stay there.
func (r *run) pointAtStandby(standby *standby) {
	target := r.instances[0]
	r.db.pointAt(standby.url)
	target.back.cutAll()
	r.await("a request is refused for the standby", func() bool {
		reply := r.owner.send(target, request{route: "GET /boards"})
		return reply.outcome == unknown && strings.Contains(string(reply.body), "read-only")
	})
	r.db.pointAt(r.db.url)
	r.await("it serves again, with nothing left on the standby", func() bool {
		return r.owner.send(target, request{route: "GET /boards"}).outcome == done && instanceSessions(standby.SQL) == 0
	})
}

func (r *run) addCards(sql testkit.SQL, board testkit.Board, title string, commits int) {
	for range commits {
		sql.Exec("SELECT create_card($1, $2, $3)", r.owner.id, board.Todo, title)
	}
}

func instanceSessions(sql testkit.SQL) int {
	return testkit.Value[int](sql, "SELECT count(*) FROM pg_stat_activity WHERE application_name LIKE 'instance-%'")
}
