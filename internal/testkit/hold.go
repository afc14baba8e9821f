package testkit

import "sync"

// HoldNewCards stops every transaction that adds a card, until release is called. They
// spin rather than wait for a lock, so that no lock timeout decides how a test ends.
func (s SQL) HoldNewCards() (release func()) {
	s.t.Helper()
	s.Exec(`
		CREATE FUNCTION hold() RETURNS trigger LANGUAGE plpgsql AS $$
		BEGIN
			WHILE NOT pg_try_advisory_xact_lock_shared(-1, -1) LOOP PERFORM pg_sleep(0.01); END LOOP;
			RETURN NULL;
		END $$;
		CREATE TRIGGER hold BEFORE INSERT ON cards EXECUTE FUNCTION hold()`)
	tx, err := s.Pool.Begin(s.t.Context())
	Check(s.t, err)
	release = sync.OnceFunc(func() { _ = tx.Rollback(s.t.Context()) }) // if it fails, the connection is closed
	s.t.Cleanup(release)
	_, err = tx.Exec(s.t.Context(), "SELECT pg_advisory_xact_lock(-1, -1)")
	Check(s.t, err)
	return release
}

// AwaitHeld returns once HoldNewCards has stopped a transaction.
func (s SQL) AwaitHeld() {
	s.t.Helper()
	Eventually(s.t, "a new card is held", func() bool {
		return Value[bool](s, "SELECT EXISTS (SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'PgSleep')")
	})
}
