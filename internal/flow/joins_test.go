package flow_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/laneway/internal/testkit"
)

// The joins that BI tools write. In each, VIEW v stands for every view that has the columns.
var (
	joinsByBoard = []string{
		"cards c LEFT JOIN VIEW v USING (board_id) WHERE c.board_id = 1",
		"boards b JOIN VIEW v USING (board_id) WHERE b.board_id IN (0, 1)",
		"boards b LEFT JOIN VIEW v USING (board_id) WHERE b.board_name IN ('Wanted', 'Missing')",
		"VIEW v LEFT JOIN boards b USING (board_id) WHERE b.board_name LIKE 'Want%'",
		"VIEW v LEFT JOIN cycle_time_summary s USING (board_id) WHERE v.board_name = 'Wanted'",
	}
	joinsByCard = []string{
		"cards c JOIN VIEW v USING (card_id) WHERE c.board_id = 1",
		"cards c JOIN VIEW v USING (card_id) WHERE v.board_name = 'Wanted'",
		"cards c JOIN VIEW v USING (board_id, card_id) WHERE c.board_id IN (0, 1)",
		"cards c LEFT JOIN VIEW v USING (card_id) WHERE c.board_name = 'Wanted'",
		"cards c LEFT JOIN VIEW v USING (board_id, card_id) WHERE c.board_id IN (0, 1)",
		"VIEW v LEFT JOIN cards c USING (card_id) WHERE v.board_id IN (0, 1)",
		"VIEW v LEFT JOIN cards c USING (card_id) WHERE c.board_name = 'Wanted'",
		"VIEW v WHERE card_id IN (SELECT card_id FROM cards WHERE board_name = 'Wanted')",
		"boards b JOIN cards c USING (board_id) JOIN visits USING (card_id) LEFT JOIN VIEW v USING (card_id) WHERE b.board_name = 'Wanted'",
	}
)

func TestJoinsCostWhatTheirBoardCosts(t *testing.T) {
	const otherCards = 3000
	b := startBoardWith(t, testkit.StartFresh).fill()
	b.do("PATCH /boards/%d", b.ID, JSON{"name": "Wanted"})
	large := newBoard(t, b.app, b.owner, usualColumns).endingToday()
	large.finishMany(b.app.SQL, otherCards, -1, 2)
	b.app.SQL.Exec("ANALYZE")
	analyst := b.analyst("joiner", b.owner)
	reads := func(from string) int {
		return analyst.RowsRead("SELECT count(v::text) FROM "+from, "memberships", "cards", "card_ids")
	}
	testkit.Equal(t, "with no filter, the other board is read", reads("visits v") >= 4*otherCards, true)

	ofCards := testkit.Column[string](analyst, "SELECT table_name::text FROM information_schema.columns WHERE column_name = 'card_id' AND table_schema = 'analytics'")
	check := func(views, joins []string) {
		for _, view := range views {
			for _, join := range joins {
				from := strings.Replace(join, "VIEW", view, 1)
				if rows := reads(from); rows >= otherCards/3 {
					t.Errorf("%d rows were read for %s", rows, from)
				}
			}
		}
	}
	check(views(analyst), joinsByBoard)
	check(ofCards, joinsByCard)
	testkit.Equal(t, "views of cards", len(ofCards), 12)

	// Here a lookup for each row would read the large board many times over.
	for _, from := range []string{
		"people p LEFT JOIN cards v ON v.board_id = p.board_id AND v.created_by = p.user_id WHERE p.board_name = 'Board'",
		"columns c LEFT JOIN cards v USING (board_id, column_id) WHERE c.board_name = 'Board'",
		"throughput t LEFT JOIN cards v ON v.board_id = t.board_id AND v.due_date = t.day WHERE t.board_name = 'Board'",
		"visits x LEFT JOIN cards v USING (board_id, card_id) WHERE x.board_name = 'Board'",
	} {
		if rows, once := reads(from), reads(fmt.Sprint("cards v WHERE board_id = ", large.ID)); rows > once*7/4 {
			t.Errorf("%d rows were read for %s, and %d for the cards alone", rows, from, once)
		}
	}
}
