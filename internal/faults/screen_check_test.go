package faults

import (
	"fmt"
	"maps"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/jackc/pgx/v5"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/testkit"
)

func (r *run) staleScreens() (findings []string) {
	for _, s := range r.screens {
		// A write whose outcome is unknown may yet commit, so the board must have stood still.
		for {
			rev := s.awaitCurrent()
			differences := s.differences()
			if rev == r.revisionOf(s.board) {
				findings = append(findings, differences...)
				break
			}
		}
	}
	return findings
}

func (r *run) revisionOf(board int64) int64 {
	return testkit.Value[int64](r.db.SQL, "SELECT rev FROM boards WHERE id = $1", board)
}

func (s *screen) awaitCurrent() int64 {
	rev := s.revisionOf(s.board)
	s.await(fmt.Sprintf("%s is told of revision %d", s, rev), func() bool { return s.revision() >= rev })
	return rev
}

func (s *screen) String() string {
	return fmt.Sprintf("the screen of board %d on %s", s.board, s.on.name)
}

func (s *screen) differences() (findings []string) {
	stored := s.storedCards("board_id = $1 AND archived_at IS NULL", s.board)
	counts := testkit.Value[map[string]int64](s.db.SQL, `
		SELECT jsonb_object_agg(id, (SELECT count(*) FROM memberships WHERE column_id = c.id AND left_at IS NULL))
		FROM columns c WHERE board_id = $1`, s.board)

	s.mu.Lock()
	defer s.mu.Unlock()
	if !maps.Equal(s.counts, counts) {
		findings = append(findings, fmt.Sprintf("%s counts %v, not %v", s, s.counts, counts))
	}
	surplus := maps.Clone(s.shown)
	for _, want := range stored {
		got := s.shown[want.ID]
		got.Rev, want.Rev = 0, 0
		if !cmp.Equal(got, want, cmpopts.EquateEmpty()) { // JSON leaves out an empty list
			findings = append(findings, fmt.Sprintf("%s shows %s, not %s", s, api.JSON(got), api.JSON(want)))
		}
		delete(surplus, want.ID)
	}
	for id := range surplus {
		findings = append(findings, fmt.Sprintf("%s shows card %d, which has left", s, id))
	}
	return findings
}

func (r *run) storedCards(condition string, args ...any) []api.Card {
	rows, _ := r.db.Pool.Query(r.t.Context(), "SELECT * FROM card_summaries WHERE "+condition, args...)
	summaries, err := pgx.CollectRows(rows, pgx.RowToStructByPos[dbgen.CardSummary])
	testkit.Check(r.t, err)
	return api.Map(summaries, api.NewCard)
}
