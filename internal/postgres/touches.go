package postgres

import (
	"context"
	"maps"
	"slices"

	"example.com/laneway/internal/dbgen"
)

// Touches names the rows that a write starts from. The boards to lock are looked up from them.
// They need not be complete: a write that reaches a further board is started again with it.
type Touches struct {
	Actor int64
	Rows  []Row
	// Boards, in ascending order, are for the server's own work, which has no actor and needs no look-up.
	Boards []int64
	// Trees is set by a write that changes links or shares: those of the cards named or, with none, any on the board.
	Trees bool
	// Brief is for an everyday write to one card, which is quick enough to share a commit with other boards' writes.
	Brief bool
	// Last keeps later writes out of this one's commit, so that what it reads is what is committed.
	Last bool
	// ReadCommitted is for a write that must see rows committed while it waited for a row lock. It commits alone.
	ReadCommitted bool
}

// A Row is in "boards", in any table that board_of knows, or in "users" or "teams", where it stands for all their boards.
type Row struct {
	Table string
	ID    int64
}

// And adds rows of a table.
func (t Touches) And(table string, ids ...int64) Touches {
	t.Rows = slices.Grow(slices.Clip(t.Rows), len(ids))
	for _, id := range ids {
		t.Rows = append(t.Rows, Row{table, id})
	}
	return t
}

func (t Touches) WithTrees(trees bool) Touches {
	t.Trees = trees
	return t
}

func (t Touches) WithBrief(brief bool) Touches {
	t.Brief = brief
	return t
}

func (t Touches) findBoards(ctx context.Context, db *DB) ([]int64, error) {
	if len(t.Rows) == 0 {
		return t.Boards, nil
	}
	if t.Brief {
		return db.briefBoards.Get(ctx, t)
	}
	params := dbgen.LocksFindParams{Actor: t.Actor, Trees: t.Trees}
	for _, row := range t.Rows {
		params.Tables, params.IDs = append(params.Tables, row.Table), append(params.IDs, row.ID)
	}
	if t.Trees && !slices.Contains(params.Tables, "cards") {
		return db.LocksFind(ctx, params) // it looks at every card of the board
	}
	return db.Quick.LocksFind(ctx, params)
}

// findBriefBoards takes writes that start from at most one card and one column.
func findBriefBoards(ctx context.Context, q *dbgen.Queries, writes []Touches) (map[int][]int64, error) {
	var asked dbgen.LocksFindEachParams
	for _, t := range writes {
		asked.Actors = append(asked.Actors, t.Actor)
		asked.CardIDs, asked.ColumnIDs = append(asked.CardIDs, t.idIn("cards")), append(asked.ColumnIDs, t.idIn("columns"))
	}
	found, err := q.LocksFindEach(ctx, asked)
	return maps.Collect(slices.All(found)), err
}

func (t Touches) idIn(table string) int64 {
	if i := slices.IndexFunc(t.Rows, func(row Row) bool { return row.Table == table }); i >= 0 {
		return t.Rows[i].ID
	}
	return 0
}

func (t Touches) sharesCardWith(other Touches) bool {
	return slices.ContainsFunc(t.Rows, func(row Row) bool { return row.Table == "cards" && slices.Contains(other.Rows, row) })
}
