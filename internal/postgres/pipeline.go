package postgres

import (
	"cmp"
	"context"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// A pipeline is a transaction's connection, with a queue of statements that are sent along with the
// next query, to save round trips. The first error stays: every later call returns it.
type pipeline struct {
	conn   *pgx.Conn
	queued pgx.Batch
	err    error
}

func (p *pipeline) queue(sql string, args ...any) *pgx.QueuedQuery {
	return p.queued.Queue(sql, args...)
}

func (p *pipeline) send(ctx context.Context) pgx.BatchResults {
	batch := p.queued
	p.queued = pgx.Batch{}
	return p.conn.SendBatch(ctx, &batch)
}

func (p *pipeline) flush(ctx context.Context) error {
	if p.err == nil && p.queued.Len() > 0 {
		p.err = p.send(ctx).Close()
	}
	return p.err
}

func (p *pipeline) Exec(ctx context.Context, sql string, args ...any) (tag pgconn.CommandTag, err error) {
	p.queue(sql, args...).Exec(func(result pgconn.CommandTag) error {
		tag = result
		return nil
	})
	err = p.flush(ctx)
	return tag, err
}

func (p *pipeline) QueryRow(ctx context.Context, sql string, args ...any) pgx.Row {
	return scanner(func(into ...any) (scanErr error) {
		p.queue(sql, args...).QueryRow(func(row pgx.Row) error {
			scanErr = row.Scan(into...)
			return nil // or finding no row would cost the batch its prepared statements
		})
		err := p.flush(ctx)
		return cmp.Or(err, scanErr)
	})
}

type scanner func(into ...any) error

func (s scanner) Scan(into ...any) error { return s(into...) }

func (p *pipeline) Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error) {
	if p.err != nil {
		return nil, p.err
	}
	earlier := p.queued.QueuedQueries
	p.queue(sql, args...)
	results := p.send(ctx)
	for _, statement := range earlier { // Query repeats the first error among them
		if statement.Fn != nil {
			_ = statement.Fn(results)
		} else {
			_, _ = results.Exec()
		}
	}
	rows, err := results.Query() //nolint:sqlclosecheck // the caller closes them
	if err != nil {
		p.err = cmp.Or(results.Close(), err)
		return nil, p.err
	}
	return closingRows{rows, func() { p.err = results.Close() }}, nil
}

// closingRows have something more to close or give back when they are done with.
type closingRows struct {
	pgx.Rows

	afterClose func()
}

func (r closingRows) Close() {
	r.Rows.Close()
	r.afterClose()
}

func (p *pipeline) CopyFrom(ctx context.Context, table pgx.Identifier, columns []string, rows pgx.CopyFromSource) (copied int64, err error) {
	if p.flush(ctx) == nil {
		copied, p.err = p.conn.CopyFrom(ctx, table, columns, rows)
	}
	return copied, p.err
}
