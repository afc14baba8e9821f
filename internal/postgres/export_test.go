package postgres

const (
	MaxQueued       = maxQueued
	LongTransaction = longTransaction
)

var MigrateFrom = migrateFrom

// Queued is how many writes are waiting for a board.
func (db *DB) Queued(board int64) int {
	db.mu.Lock()
	defer db.mu.Unlock()
	return len(db.queues[board])
}
