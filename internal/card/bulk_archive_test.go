package card_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"

	"example.com/laneway/internal/card"
	"example.com/laneway/internal/testkit"
)

func archiveAll(c *testkit.Client, columnID int64, body JSON) card.BulkArchive {
	return testkit.Call[card.BulkArchive](c, fmt.Sprintf("POST /columns/%d/bulk-archives", columnID), body)
}

func undoBulk(c *testkit.Client, bulk card.BulkArchive) card.BulkArchive {
	return testkit.Call[card.BulkArchive](c, fmt.Sprintf("POST /bulk-archives/%d/undo", bulk.ID), nil)
}

func finished(c *testkit.Client, bulk card.BulkArchive) card.BulkArchive {
	testkit.Eventually(c.T, "the last step", func() bool {
		bulk = testkit.Call[card.BulkArchive](c, fmt.Sprint("GET /bulk-archives/", bulk.ID), nil)
		return bulk.State == "archived" || bulk.State == "restored"
	})
	return bulk
}

func fillColumn(c *testkit.Client, columnID int64, cards int) []int64 {
	titles := make([]string, cards)
	for i := range titles {
		titles[i] = []string{"even", "odd"}[i%2]
	}
	return c.NewCards(columnID, titles...)
}

func TestAFilteredColumnIsArchivedAndPutBackInOrder(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	ids := fillColumn(owner, board.Todo, 110)
	parent := owner.NewCard(board.Doing, "odd parent").ID
	owner.Edit(ids[1], JSON{"parent_id": parent})

	bulk := archiveAll(owner, board.Todo, JSON{"filter": JSON{"q": "odd"}})
	testkit.Equal(t, "at the reply", []any{bulk.State, bulk.Total, bulk.Archived}, []any{"archiving", int32(55), int32(50)})
	testkit.Equal(t, "in the end", finished(owner, bulk).Archived, 55)
	testkit.Equal(t, "left", testkit.Tally(testkit.TitlesOf(owner.Cards(board.Todo, ""))), map[string]int{"even": 55})

	// Someone has since decided about this card, so the undo leaves it.
	owner.Do(fmt.Sprintf("POST /cards/%d/restore", ids[3]), nil).OK()
	owner.Do(fmt.Sprintf("POST /cards/%d/archive", ids[3]), nil).OK()
	testkit.Equal(t, "restored", finished(owner, undoBulk(owner, bulk)).Restored, 54)
	testkit.Equal(t, "order", testkit.IDsOf(owner.Cards(board.Todo, "")), slices.Delete(ids, 3, 4))
	testkit.Equal(t, "undone twice", undoBulk(owner, bulk).Restored, 54)

	empty := archiveAll(owner, board.Done, JSON{})
	testkit.Equal(t, "an empty column", []string{empty.State, undoBulk(owner, empty).State}, []string{"archived", "restored"})
	app.SQL.CheckInvariants()
}

func TestABulkArchiveGivesWayToWhatHappensMeanwhile(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	editor := owner.Add(board, app.User("Editor"), "editor")
	ids := fillColumn(owner, board.Todo, 102)

	// One transaction, so that the job cannot come between the steps.
	app.SQL.Exec(fmt.Sprintf(`DO $$ DECLARE _id bigint := start_bulk_archive(%[1]d, %[2]d, '{}'); BEGIN
		BEGIN
			PERFORM start_bulk_archive(%[1]d, %[2]d, '{}');
			RAISE 'a second one started';
		EXCEPTION WHEN SQLSTATE 'LW170' THEN END;
		PERFORM move_card(%[1]d, %[3]d, %[4]d);
		PERFORM advance_bulk_archive(_id);
		UPDATE members SET role = 'viewer' WHERE user_id = %[1]d;
	END $$`, editor.ID, board.Todo, ids[10], board.Doing))
	bulk := finished(owner, card.BulkArchive{ID: testkit.Value[int64](app.SQL, "SELECT id FROM bulk_archives")})
	testkit.Equal(t, "stopped", []any{bulk.Archived, *bulk.Refusal}, []any{int32(99), "This needs the editor role on the board."})
	testkit.Equal(t, "the moved card", testkit.IDsOf(owner.Cards(board.Doing, "")), ids[10:11])
	editor.Do(fmt.Sprintf("POST /bulk-archives/%d/undo", bulk.ID), nil).Refused(http.StatusForbidden, "forbidden")

	column := fmt.Sprint("PATCH /columns/", board.Todo)
	owner.Do(column, JSON{"wip_limit": 5, "wip_mode": "hard"}).OK()
	full := undoBulk(owner, bulk)
	testkit.Equal(t, "a full column", []any{full.State, full.Restored, full.Refusal != nil}, []any{"archived", int32(0), true})
	owner.Do(column, JSON{"wip_limit": nil}).OK()
	testkit.Equal(t, "restored", finished(owner, undoBulk(owner, bulk)).Restored, 99)
	testkit.Equal(t, "order", testkit.IDsOf(owner.Cards(board.Todo, "")), slices.Delete(ids, 10, 11))
	app.SQL.CheckInvariants()
}
