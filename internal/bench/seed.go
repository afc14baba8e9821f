package main

import (
	"context"
	_ "embed"
	"fmt"

	"github.com/jackc/pgx/v5"
)

//go:embed seed.sql
var seedSQL string

// A board is one that seed.sql filled.
type board struct {
	id      int64
	columns []int64 // from a todo column to a done column
	cards   []card  // by number, each where it was seeded
	// touch raises the revision, so that the next open reads the board and is not given a shared view.
	touch func() error
}

func (b *board) done() int64 { return b.columns[len(b.columns)-1] }

// seedBoard fills a new board of the team's.
func (env *environment) seedBoard(ctx context.Context, cards int) (*board, error) {
	return env.seedBoardWith(ctx, cards, false)
}

// seedBoardWith gives a planned board ten fields, priorities, start dates and some blocked cards.
func (env *environment) seedBoardWith(ctx context.Context, cards int, planned bool) (*board, error) {
	if _, err := env.db.Exec(ctx, seedSQL); err != nil {
		return nil, err
	}
	b := &board{}
	err := env.db.QueryRow(ctx, "SELECT pg_temp.seed_board($1, $2, $3)", env.teamIDs(), cards, planned).Scan(&b.id)
	if err != nil {
		return nil, fmt.Errorf("seed a board: %w", err)
	}
	b.touch = func() error { return env.touch(ctx, b.id) }
	if b.columns, err = list[int64](ctx, env, "SELECT id FROM columns WHERE board_id = $1 ORDER BY position", b.id); err != nil {
		return nil, err
	}
	rows, _ := env.db.Query(ctx, `
		SELECT c.id, m.column_id FROM cards c JOIN memberships m ON m.card_id = c.id WHERE c.board_id = $1 ORDER BY c.number`, b.id)
	b.cards, err = pgx.CollectRows(rows, pgx.RowToStructByPos[card])
	return b, err
}

func (env *environment) teamIDs() []int64 {
	ids := make([]int64, len(env.team))
	for i, u := range env.team {
		ids[i] = u.id
	}
	return ids
}

func (env *environment) touch(ctx context.Context, boardID int64) error {
	_, err := env.db.Exec(ctx, "UPDATE boards SET rev = rev + 1 WHERE id = $1", boardID)
	return err
}

// seedBoards leaves the database ready to be measured.
func (env *environment) seedBoards(ctx context.Context, sizes ...int) ([]*board, error) {
	boards := make([]*board, len(sizes))
	for i, cards := range sizes {
		var err error
		if boards[i], err = env.seedBoard(ctx, cards); err != nil {
			return nil, err
		}
	}
	return boards, env.analyze(ctx)
}

// largeBoard is seeded once for the scenarios that share a database, so they must leave it as it was.
func (env *environment) largeBoard(ctx context.Context) (*board, error) {
	if env.large == nil {
		boards, err := env.seedBoards(ctx, env.size(100_000, 5_000))
		if err != nil {
			return nil, err
		}
		env.large = boards[0]
	}
	return env.large, nil
}

func (env *environment) analyze(ctx context.Context) error {
	// Else a job would index the seeded cards while they are being measured.
	if _, err := env.db.Exec(ctx, "SET LOCAL gin_pending_list_limit = '16MB'; UPDATE card_texts SET indexed = true WHERE NOT indexed"); err != nil {
		return err
	}
	_, err := env.db.Exec(ctx, "VACUUM ANALYZE")
	return err
}
