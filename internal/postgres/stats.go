package postgres

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
)

// Stats describes one instance's use of the database. The counts run from when it was opened.
type Stats struct {
	Writes  int64 // that were run, whatever came of them
	Commits int64 // which several writes may share
	Retries int64 // transactions that PostgreSQL aborted for a conflict
	Busy    int64 // writes turned away untried

	Queued      int // writes now waiting for their boards
	ReadsQueued int // queries now waiting for their share
	Pools       map[string]*pgxpool.Stat
}

type counters struct {
	writes, commits, retries, busy atomic.Int64
	crowdedAt                      atomic.Pointer[time.Time]
}

// crowd is how many writes in one batch show that they come faster than they can be committed.
const crowd = 8

func (c *counters) countBatch(size int) {
	c.writes.Add(int64(size))
	if size >= crowd {
		c.crowdedAt.Store(new(time.Now()))
	}
}

// Crowded reports that writes have just been queueing up, so that work which can wait should.
func (db *DB) Crowded() bool {
	at := db.counted.crowdedAt.Load()
	return at != nil && time.Since(*at) < 100*time.Millisecond
}

func (db *DB) Stats() Stats {
	stats := Stats{
		Writes: db.counted.writes.Load(), Commits: db.counted.commits.Load(),
		Retries: db.counted.retries.Load(), Busy: db.counted.busy.Load(),
		Pools: map[string]*pgxpool.Stat{"general": db.general.Stat(), "writes": db.writes.Stat(), "jobs": db.jobs.Stat()},
	}
	_, stats.ReadsQueued = db.reads.shares.Usage()
	db.mu.Lock()
	defer db.mu.Unlock()
	for _, q := range db.queues {
		stats.Queued += q.length()
	}
	return stats
}

// NotifyQueueUsage is the part of the cluster's queue that is in use. When it is full, every write fails.
func (db *DB) NotifyQueueUsage(ctx context.Context) (usage float64, err error) {
	err = db.jobs.QueryRow(ctx, "SELECT pg_notification_queue_usage()").Scan(&usage)
	return usage, err
}
