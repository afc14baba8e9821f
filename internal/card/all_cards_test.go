package card_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"testing"

	"example.com/laneway/internal/card"
	"example.com/laneway/internal/testkit"
)

func TestAllCards(t *testing.T) {
	app, owner, first := testkit.StartWithBoard(t)
	colleague := owner.Add(first, app.User("Colleague"), "editor")
	second, hidden, archived := owner.NewBoard("Second"), colleague.NewBoard("Hidden"), owner.NewBoard("Archived")
	colleague.NewCard(hidden.Todo, "Hidden")
	owner.NewCard(archived.Todo, "Archived")
	owner.Do(fmt.Sprintf("POST /boards/%d/archive", archived.ID), nil).OK()
	app.SQL.Exec("SELECT set_team_grant($1, $2, create_team($1, 'Team'), 'viewer')", owner.ID, second.ID)
	labels := []int64{owner.NewLabel(first, "Bug"), owner.NewLabel(second, "BUG")}

	random := rand.New(rand.NewPCG(1, 2))
	pick := func(choices ...any) any { return choices[random.IntN(len(choices))] }
	for i := range 24 {
		board := []testkit.Board{first, second}[i%2]
		id := owner.NewCard(pick(board.Todo, board.Doing, board.Done).(int64), pick("a", "B", "c").(string)).ID
		owner.Edit(id, JSON{"due_date": pick(nil, "2001-01-01", "2001-01-02", "2999-01-01"), "priority": pick(nil, "urgent", "low")})
		if i%3 == 0 {
			owner.Do(fmt.Sprintf("PUT /cards/%d/labels/%d", id, labels[i%2]), nil).OK()
		}
		if i%4 == 0 {
			owner.Do(fmt.Sprintf("PUT /cards/%d/assignees/%d", id, colleague.ID), nil).OK()
		}
	}

	check := func(query, rest string) {
		t.Helper()
		var got []int64
		for cursor := new(""); cursor != nil; {
			page := testkit.Call[card.AllCardsPage](owner, "GET /all-cards?limit=5&"+query+"&cursor="+*cursor, nil)
			for _, found := range page.Cards {
				got = append(got, found.ID)
			}
			cursor = page.NextCursor
		}
		want := testkit.Column[int64](app.SQL, "SELECT id FROM card_summaries WHERE board_id IN ($1, $2) "+rest, first.ID, second.ID)
		testkit.Equal(t, query, []any{got, len(want) > 0}, []any{want, true})
	}
	for name, key := range map[string]string{"due": "due_date", "created": "created_at", "updated": "updated_at", "title": "lower(title)"} {
		check("sort="+name, "ORDER BY "+key+", id")
		check("sort=-"+name, "ORDER BY "+key+" DESC NULLS LAST, id DESC")
	}
	check("sort=priority", "ORDER BY priority::text = 'low', id")
	check("sort=-priority", "ORDER BY priority::text = 'urgent', id DESC")
	const byDue = " ORDER BY due_date, id"
	check("team=mine&due=overdue", fmt.Sprintf("AND column_id IN (%d, %d) AND due_date < current_date", second.Todo, second.Doing)+byDue)
	check(fmt.Sprintf("board=%d,%d", first.ID, hidden.ID), "AND board_id = $1"+byDue)
	check(fmt.Sprint("assignee=", colleague.ID), "AND cardinality(assignee_ids) > 0"+byDue)
	check("label_name=bug&not=label_name", "AND cardinality(label_ids) = 0"+byDue)
	for _, query := range []string{"label=1", "sort=manual"} {
		owner.Do("GET /all-cards?"+query, nil).Refused(http.StatusUnprocessableEntity, "invalid")
	}
	testkit.Equal(t, "labels", len(testkit.Call[card.LabelNames](owner, "GET /all-cards/labels?q=bu", nil).Names), 1)
}
