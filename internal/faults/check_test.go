package faults

import (
	"fmt"
	"strings"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/testkit"
)

var checkers = map[string]func(*run) []string{
	"replies and logs": func(r *run) []string { return r.journal.findings() },
	"lost creates":     (*run).lostCreates,
	"surplus creates":  (*run).surplusCreates,
	"card histories":   (*run).cardHistories,
	"lease histories":  (*run).leaseHistories,
	"counts":           func(r *run) []string { return r.db.BrokenInvariants() },
	"roll-ups":         (*run).wrongRollups,
	"WIP limits":       (*run).exceededLimits,
	"screens":          (*run).staleScreens,
}

// check returns the findings of each checker that has any. The writers must have stopped.
func (r *run) check() map[string][]string {
	all := map[string][]string{}
	for name, checker := range checkers {
		if findings := checker(r); len(findings) > 0 {
			all[name] = findings
		}
	}
	return all
}

func (r *run) wrongRollups() []string {
	var boards []api.Board
	var ids []int64
	for _, board := range append([]testkit.Board{r.unwatched}, r.busy...) {
		boards, ids = append(boards, get[api.Board](r.owner, r.instances[0], fmt.Sprint("/boards/", board.ID))), append(ids, board.ID)
	}
	return testkit.RecountTrees(boards, r.storedCards("board_id = ANY ($1)", ids))
}

// exceededLimits replays every arrival and departure, so it also finds a column that was over its limit only for a moment.
func (r *run) exceededLimits() []string {
	return testkit.Column[string](r.db.SQL, `
		SELECT format('column %s has held %s cards, and its limit is %s', id, max(held), wip_limit)
		FROM (
			SELECT c.id, c.wip_limit, sum(change) OVER (PARTITION BY c.id ORDER BY at, change) AS held
			FROM columns c
			JOIN memberships m ON m.column_id = c.id
			CROSS JOIN LATERAL (VALUES (m.entered_at, 1), (m.left_at, -1)) AS events (at, change)
			WHERE c.wip_mode = 'hard' AND at IS NOT NULL
		) moments
		GROUP BY id, wip_limit HAVING max(held) > wip_limit`)
}

func firstOf(findings []string) string {
	const most = 10
	if len(findings) > most {
		findings = append(findings[:most:most], fmt.Sprintf("and %d more", len(findings)-most))
	}
	return strings.Join(findings, "\n")
}
