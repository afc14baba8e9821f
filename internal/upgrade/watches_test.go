package upgrade_test

import (
	"testing"

	"example.com/laneway/internal/testkit"
)

// checkWatches shows that people who were involved with an open card before there was watching now watch it.
func checkWatches(t *testing.T, app *testkit.Instance) {
	watching := testkit.Column[bool](app.SQL, `
		SELECT EXISTS (SELECT FROM card_watches w WHERE w.card_id = s.id AND w.user_id = a.user_id AND w.watching)
		FROM card_summaries s JOIN board_access a USING (board_id)
		WHERE s.archived_at IS NULL AND s.column_kind IN ('todo', 'doing') AND (
			a.user_id = ANY (s.assignee_ids || s.created_by) OR EXISTS (SELECT FROM comments WHERE card_id = s.id AND author_id = a.user_id))`)
	testkit.Equal(t, "whether they watch", testkit.Tally(watching), map[bool]int{true: max(len(watching), 1)})
}
