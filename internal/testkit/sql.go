package testkit

import (
	"context"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

// SQL reaches a database as its owner does with psql.
type SQL struct {
	Pool *pgxpool.Pool

	t testing.TB
}

func Connect(t testing.TB, url string) SQL {
	t.Helper()
	pool, err := pgxpool.New(t.Context(), url)
	Check(t, err)
	t.Cleanup(pool.Close)
	return SQL{Pool: pool, t: t}
}

func (s SQL) Exec(sql string, args ...any) {
	s.t.Helper()
	_, err := s.Pool.Exec(context.Background(), sql, args...)
	Check(s.t, err)
}

// Column returns the values of a query with one column.
func Column[T any](s SQL, sql string, args ...any) []T {
	s.t.Helper()
	rows, _ := s.Pool.Query(context.Background(), sql, args...)
	values, err := pgx.CollectRows(rows, pgx.RowTo[T])
	Check(s.t, err)
	return values
}

func Value[T any](s SQL, sql string, args ...any) (value T) {
	s.t.Helper()
	Check(s.t, s.Pool.QueryRow(context.Background(), sql, args...).Scan(&value))
	return value
}

func (s SQL) CheckInvariants() {
	s.t.Helper()
	Equal(s.t, "broken invariants", s.BrokenInvariants(), nil)
}

// BrokenInvariants recounts what the rules are meant to keep true.
func (s SQL) BrokenInvariants() []string {
	s.t.Helper()
	return Column[string](s, `
		SELECT format('card %s has %s live memberships', c.id, count(m.id))
		FROM cards c LEFT JOIN memberships m ON m.card_id = c.id AND m.left_at IS NULL AND m.board_id = c.board_id
		GROUP BY c.id HAVING count(m.id) <> (c.archived_at IS NULL)::integer
		UNION ALL
		SELECT format('membership %s is of no column on its board', m.id)
		FROM memberships m LEFT JOIN columns c ON (c.board_id, c.id) = (m.board_id, m.column_id) WHERE c.id IS NULL
		UNION ALL
		SELECT format('column %s counts %s cards but has %s', c.id, c.card_count, count(m.id))
		FROM counted_columns c LEFT JOIN memberships m ON m.column_id = c.id AND m.left_at IS NULL
		GROUP BY c.id, c.card_count HAVING count(m.id) IS DISTINCT FROM c.card_count
		UNION ALL
		SELECT format('column %s counts %s exits but has %s', n.column_id, n.exits, count(e.card_id))
		FROM column_counts n LEFT JOIN exits e USING (column_id) GROUP BY n.column_id HAVING count(e.card_id) <> n.exits
		UNION ALL
		SELECT format('card %s has the wrong exit from board %s', card_id, board_id)
		FROM exits e FULL JOIN (
			SELECT board_id, card_id, (array_agg(column_id ORDER BY left_at DESC, id DESC))[1] AS column_id FROM memberships
			WHERE (board_id, card_id) NOT IN (SELECT board_id, card_id FROM departures WHERE replaced)
			GROUP BY board_id, card_id HAVING bool_and(left_at IS NOT NULL)
		) ended USING (board_id, card_id) WHERE e.column_id IS DISTINCT FROM ended.column_id
		UNION ALL
		SELECT format('card %s is missing from the analytics keys of board %s, or is left over', card_id, board_id)
		FROM analytics_keys.card_ids k FULL JOIN (SELECT DISTINCT board_id, card_id FROM memberships) m USING (board_id, card_id)
		WHERE k.card_id IS NULL OR (board_id, card_id) NOT IN (SELECT board_id, id FROM cards UNION ALL SELECT board_id, card_id FROM departures)
		UNION ALL
		SELECT format('card %s was in two columns at once', card_id)
		FROM (SELECT card_id, left_at, lead(entered_at) OVER (PARTITION BY card_id ORDER BY entered_at, id) AS next FROM memberships) visits
		WHERE next < coalesce(left_at, 'infinity')
		UNION ALL
		SELECT format('card %s miscounts its open blockers', id) FROM cards c
		WHERE open_blockers <> (
			SELECT count(*) FROM card_links l JOIN memberships m ON m.card_id = l.other_id AND m.left_at IS NULL
			JOIN columns col ON col.id = m.column_id JOIN boards b ON b.id = col.board_id
			WHERE l.card_id = c.id AND l.kind = 'blocked_by' AND col.kind IN ('todo', 'doing') AND coalesce(col.archived_at, b.archived_at) IS NULL)
		UNION ALL
		SELECT format('the roll-up of card %s has the wrong parent', c.id)
		FROM rollups r JOIN cards c ON c.id = r.card_id WHERE r.parent_id IS DISTINCT FROM c.parent_id
		UNION ALL
		SELECT format('card %s miscounts its comments', id)
		FROM cards c WHERE comment_count <> (SELECT count(*) FROM comments WHERE card_id = c.id)
		UNION ALL
		SELECT format('card %s miscounts its files, or has the wrong cover', id) FROM cards c
		WHERE (attachment_count, cover_id) IS DISTINCT FROM (
			SELECT (count(*)::integer, min(id) FILTER (WHERE is_cover)) FROM attachments WHERE card_id = c.id AND shown)
		UNION ALL
		SELECT format('board %s miscounts the bytes of its files', id) FROM boards b LEFT JOIN board_storage s ON s.board_id = b.id
		WHERE coalesce(used, 0) <> (SELECT coalesce(sum(size), 0) FROM attachments WHERE board_id = b.id AND removed_at IS NULL AND taken_card_id IS NULL)`)
}

// NewCards makes many cards in one command. The title is SQL, in which n counts them from 1.
func (s SQL) NewCards(actor, columnID int64, count int, title string) []int64 {
	s.t.Helper()
	return Value[[]int64](s, `
		SELECT create_cards($1, jsonb_agg(jsonb_build_object('column_id', $2::bigint, 'title', (`+title+`)::text)))
		FROM generate_series(1, $3::integer) AS n`, actor, columnID, count)
}

// RowsRead runs a query, and returns how many rows and index entries of these tables it went through.
func (s SQL) RowsRead(query string, tables ...string) int {
	s.t.Helper()
	return s.RowsReadBy(func(tx pgx.Tx) error {
		_, err := tx.Exec(s.t.Context(), query)
		return err
	}, tables...)
}

// RowsReadBy is RowsRead for whatever fn does.
func (s SQL) RowsReadBy(fn func(pgx.Tx) error, tables ...string) (read int) {
	s.t.Helper()
	if strings.HasPrefix(s.Pool.Config().ConnConfig.Database, sharedPrefix) {
		s.t.Fatal("the dead rows of earlier tests would be counted; use StartFresh")
	}
	const counted = `SELECT sum(pg_stat_get_xact_tuples_returned(oid)) FROM pg_class
		WHERE relname = ANY ($1) OR oid IN (SELECT indexrelid FROM pg_index WHERE indrelid IN (SELECT oid FROM pg_class WHERE relname = ANY ($1)))`
	Check(s.t, pgx.BeginFunc(s.t.Context(), s.Pool, func(tx pgx.Tx) error {
		var before int
		Check(s.t, tx.QueryRow(s.t.Context(), counted, tables).Scan(&before))
		Check(s.t, fn(tx))
		err := tx.QueryRow(s.t.Context(), counted, tables).Scan(&read)
		read -= before
		return err
	}))
	return read
}
