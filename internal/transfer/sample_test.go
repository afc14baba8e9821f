package transfer_test

import (
	"fmt"
	"net/http"
	"testing"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/testkit"
)

func TestSampleBoardIsATeamInTheMiddleOfItsWork(t *testing.T) {
	app, owner := start(t)
	board := testkit.Call[api.Board](owner, "POST /boards/sample", JSON{"time_zone": "Pacific/Auckland"})

	testkit.Equal(t, "zone", board.TimeZone, "Pacific/Auckland")
	testkit.Equal(t, "columns", api.Map(board.Columns, func(c api.Column) string { return fmt.Sprint(c.Name, " ", c.Count) }),
		[]string{"Backlog 16", "Ready 6", "In progress 4", "Review 3", "Done 80", "Dropped 6"})
	for from, want := range map[string]int{
		"(SELECT DISTINCT title FROM cards) titles":                115,
		"card_summaries WHERE children_done = 3 AND progress = 60": 1,
		"card_notes": 2,
		"canvases JOIN cards ON cards.id = (scene #>> '{nodes,4,card_id}')::bigint AND blocked": 1,
		"card_summaries WHERE overdue": 3,
		"cards WHERE blocked":          1,
		"card_assignees":               12,
		"memberships WHERE moved_by IS NULL OR entered_at > now()":                                                         0,
		"comments WHERE author_id IS NULL OR created_at > now()":                                                           0,
		"cards WHERE created_at < now() - interval '125 days'":                                                             0,
		"(SELECT FROM inbox_items UNION ALL SELECT FROM changes WHERE field !~ 'comment|blocked') r":                       0,
		"flow_holds h JOIN memberships m USING (card_id) WHERE left_at IS NULL AND began_at > entered_at AND reason <> ''": 1,
	} {
		testkit.Equal(t, from, testkit.Value[int](app.SQL, "SELECT count(*) FROM "+from), want)
	}
	for _, from := range []string{
		"cards WHERE created_at < now() - interval '110 days'",
		"card_history WHERE old_value = 'Review' AND new_value = 'In progress'",
	} {
		testkit.Equal(t, from, testkit.Value[bool](app.SQL, "SELECT count(*) > 0 FROM "+from), true)
	}
}

func TestSampleBoardNeedsNoBodyAndIsMadeOnce(t *testing.T) {
	app, owner := start(t)
	owner.Do("POST /boards/sample", JSON{"time_zone": "Mars/Olympus"}).Refused(http.StatusUnprocessableEntity, "invalid")

	owner = owner.With("Idempotency-Key", "once")
	first := owner.Do("POST /boards/sample", nil)
	testkit.Equal(t, "status", first.Status, http.StatusCreated)
	testkit.Equal(t, "repeat", testkit.Call[api.Board](owner, "POST /boards/sample", nil), testkit.Decode[api.Board](first))
	testkit.Equal(t, "boards", boardCount(app), 1)
}
