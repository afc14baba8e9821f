package postgres

import (
	"context"
	"fmt"
	"log/slog"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivermigrate"
)

// JobSchema holds River's tables. No other login is granted its use.
const JobSchema = "river"

// River's queries were written for the planner's defaults.
const jobSettings = `
	RESET enable_seqscan;
	RESET plan_cache_mode;`

// JobPool is for River's own bookkeeping, which a busy server must not starve. Jobs do their work through the DB.
func (db *DB) JobPool() *pgxpool.Pool { return db.jobs }

// migrateJobs needs the migration lock.
func migrateJobs(ctx context.Context, url string) error {
	config, err := parseURL(url)
	if err != nil {
		return err
	}
	config.ConnConfig.ValidateConnect = requireWritable
	config.AfterConnect = func(ctx context.Context, conn *pgx.Conn) error {
		_, err := conn.Exec(ctx, pinnedSettings+migrationSettings)
		return err
	}
	pool, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return err
	}
	defer pool.Close()
	if _, err := pool.Exec(ctx, "CREATE SCHEMA IF NOT EXISTS "+JobSchema); err != nil {
		return fmt.Errorf("create the job queue's schema: %w", err)
	}
	migrator, err := rivermigrate.New(riverpgxv5.New(pool), &rivermigrate.Config{Schema: JobSchema, Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		return err
	}
	if _, err := migrator.Migrate(ctx, rivermigrate.DirectionUp, nil); err != nil {
		return fmt.Errorf("migrate the job queue: %w", err)
	}
	return nil
}
