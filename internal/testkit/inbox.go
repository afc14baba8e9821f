package testkit

// NotifyWatchers does an instance's work for it, so as not to wait for its next round.
func (s SQL) NotifyWatchers() {
	s.t.Helper()
	Eventually(s.t, "the watchers have been told", func() bool {
		return len(Column[any](s, `
			SELECT notify_watchers(c.id) FROM record_cursors c JOIN boards b ON b.id = c.board_id WHERE c.reader = 'inbox' AND c.rev <= b.rev`)) == 0
	})
}
