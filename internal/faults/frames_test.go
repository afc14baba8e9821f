package faults

import (
	"slices"

	"github.com/Shopify/toxiproxy/v2/stream"

	"example.com/laneway/internal/testkit"
)

func (r *run) endListeners(target *instance) {
	r.await("a screen has missed a change", func() bool { return r.endListenersOnce(target) })
}

// endListenersOnce ends every LISTEN connection, and the target's takes a notification with it.
func (r *run) endListenersOnce(target *instance) (reloaded bool) {
	wire := target.back.arm(stream.Downstream, testkit.Value[string](r.db.SQL, "SELECT channel FROM secrets"))
	r.await("a listener is held up", wire.hasTripped)

	return r.missChange(r.screenOf(target, r.quiet), func() {
		for _, i := range r.instances {
			r.await(i.name+"'s listener is ended", func() bool {
				return slices.Contains(testkit.Column[bool](r.db.SQL,
					"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = $1", i.name+" listener"), true)
			})
		}
		wire.cut()
	})
}

// missChange changes the quiet board while a screen cannot hear of it, mends that, and waits until it has caught up.
func (r *run) missChange(s *screen, mend func()) (reloaded bool) {
	loads := s.loads.Load()
	r.owner.newCard(r.quiet.Todo, 0).settle(s.on.next())
	mend()
	s.awaitCurrent()
	return s.loads.Load() > loads
}

func (r *run) screenOf(on *instance, board testkit.Board) *screen {
	return r.screens[slices.IndexFunc(r.screens, func(s *screen) bool { return s.on == on && s.board == board.ID })]
}

// stallReaders has an instance's screens stop reading, while one beside them must get every change.
// It sends more and more, until the instance has had to drop frames for one of them.
func (r *run) stallReaders(target *instance) {
	lasting := len(r.screens)
	slow, prompt := r.openScreen(target, r.bulky), r.openScreen(target, r.bulky)
	stalled := slices.DeleteFunc(slices.Clone(r.screens), func(s *screen) bool { return s.on != target || s == prompt })

	for frames, loads := 16, slow.loads.Load(); slow.loads.Load() == loads; frames *= 2 {
		if frames > 256 {
			r.t.Fatal("the instance keeps any amount for a reader that has stalled")
		}
		whileStalled(stalled, func() {
			for range frames {
				r.touchBulkyBoard()
				prompt.awaitCurrent()
			}
		})
		slow.awaitCurrent()
	}
	testkit.Equal(r.t, "differences", append(slow.differences(), prompt.differences()...), nil)
	slow.close()
	prompt.close()
	r.screens = r.screens[:lasting]
}

func whileStalled(screens []*screen, do func()) {
	for _, s := range screens {
		s.stalled.Lock()
		defer s.stalled.Unlock()
	}
	do()
}

func (r *run) touchBulkyBoard() {
	r.db.Exec("UPDATE cards SET estimate = coalesce(estimate, 0) + 1 WHERE board_id = $1", r.bulky.ID)
}
