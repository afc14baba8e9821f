package card_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/card"
	"example.com/laneway/internal/testkit"
)

// Each filter's SQL is compared with the same test written in Go, through all three listings.
func TestFiltersAgreeWithAPlainReading(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	editor := owner.Add(board, app.User("Editor"), "editor")
	bug, chore := owner.NewLabel(board, "Bug"), owner.NewLabel(board, "Chore")
	app.SQL.Exec(`SELECT create_card($1, ($2::bigint[])[n % 3 + 1], (ARRAY['Red fox', 'red hen', 'Blue fox', 'grey'])[n % 4 + 1])
		FROM generate_series(1, 120) n`, owner.ID, []int64{board.Todo, board.Doing, board.Done})
	app.SQL.Exec("UPDATE cards SET due_date = $1::text::date + (id % 11 - 2)::integer WHERE id % 7 > 1", board.Today)
	app.SQL.Exec("INSERT INTO card_labels SELECT c.board_id, c.id, l.id FROM cards c, labels l WHERE c.id % (l.id + 3) = 0")
	app.SQL.Exec("INSERT INTO card_assignees SELECT c.board_id, c.id, u.id FROM cards c, users u WHERE c.id % (u.id * 3 + 2) < 2")
	for _, field := range [][]string{{"text"}, {"number"}, {"date"}, {"checkbox"}, {"select", "A", "B", "C"}, {"multi_select", "A", "B", "C"}} {
		owner.NewField(board, field[0], field[0], field[1:]...) // fields 1 to 6, with options 1 to 6
	}
	app.SQL.Exec(`UPDATE cards SET priority = ('{low,high,urgent}'::card_priority[])[id % 5], start_date = $1::text::date + nullif(id % 13 - 3, 5)::integer,
		blocked = id % 9 = 0, field_values = jsonb_strip_nulls(jsonb_build_object(
			1, ('{Crème brûlée,100% cream}'::text[])[id % 4], 2, nullif(id % 7, 6) - 1.5, 3, $1::text::date + nullif(id % 11 - 2, 3)::integer,
			4, ('{t,f}'::boolean[])[id % 5], 5, ('{A,B,C}'::text[])[id % 7], 6, '[["A"], ["A", "B"], ["B", "C"], ["C"]]'::jsonb -> (id % 5)::integer))`, board.Today)
	app.SQL.Exec("SELECT link_cards($1, id, 'blocked_by', 3) FROM cards WHERE id % 10 = 0", owner.ID)
	owner.Do("DELETE /field-options/6", nil).OK()
	owner.Do("PATCH /field-options/1", JSON{"name": "Z"}).OK()
	all := slices.Concat(owner.Cards(board.Todo, ""), owner.Cards(board.Doing, ""), owner.Cards(board.Done, ""))
	allIDs := strings.Join(api.Map(all, func(c api.Card) string { return strconv.FormatInt(c.ID, 10) }), ",")
	today, err := time.Parse(time.DateOnly, board.Today)
	testkit.Check(t, err)
	nextWeek := today.AddDate(0, 0, 7).Format(time.DateOnly)
	has := slices.Contains[[]int64]

	field := func(c api.Card, id string) any { return testkit.FieldsOf(t, c)[id] }
	// shown is a field's value as text, which is empty if it has none.
	shown := func(c api.Card, id string) string { return strings.TrimPrefix(fmt.Sprint(field(c, id)), "<nil>") }
	blocked := func(c api.Card) bool { return c.Blocked || c.OpenBlockers > 0 }

	filters := map[string]func(api.Card) bool{
		"label_name=bUG,Nothing":              func(c api.Card) bool { return has(c.LabelIDs, bug) },
		"priority=high":                       func(c api.Card) bool { return c.Priority != nil && *c.Priority == "high" },
		"priority=none,low":                   func(c api.Card) bool { return c.Priority == nil || *c.Priority == "low" },
		"start=none":                          func(c api.Card) bool { return c.StartDate == nil },
		"start=past":                          func(c api.Card) bool { return c.StartDate != nil && *c.StartDate < board.Today },
		"start=future":                        func(c api.Card) bool { return c.StartDate != nil && *c.StartDate > board.Today },
		"blocked=true":                        blocked,
		"blocked=false":                       func(c api.Card) bool { return !blocked(c) },
		"state=open":                          func(c api.Card) bool { return c.ColumnID != board.Done },
		fmt.Sprintf("column=%d", board.Doing): func(c api.Card) bool { return c.ColumnID == board.Doing },
		"field=1:~BRULEE+cre":                 func(c api.Card) bool { return shown(c, "1") == "Crème brûlée" },
		"field=1:~%25,1:none":                 func(c api.Card) bool { return shown(c, "1") != "Crème brûlée" },
		"field=2:-0.5":                        func(c api.Card) bool { return field(c, "2") == -0.5 },
		"field=2:..-1,2:0.5..2":               func(c api.Card) bool { return slices.Contains([]any{-1.5, 0.5, 1.5}, field(c, "2")) },
		"field=3:week":                        func(c api.Card) bool { return shown(c, "3") >= board.Today && shown(c, "3") < nextWeek },
		"field=3:" + nextWeek + "..":          func(c api.Card) bool { return shown(c, "3") >= nextWeek },
		"field=4:true":                        func(c api.Card) bool { return field(c, "4") == true },
		"field=4:false":                       func(c api.Card) bool { return field(c, "4") != true },
		"field=5:1,5:3":                       func(c api.Card) bool { return shown(c, "5") == "Z" || shown(c, "5") == "C" },
		"field=6:5":                           func(c api.Card) bool { return strings.Contains(shown(c, "6"), "B") },
		"field=5:none":                        func(c api.Card) bool { return field(c, "5") == nil },
		"field=4:none":                        func(c api.Card) bool { return field(c, "4") != true },
		"field=3:today":                       func(c api.Card) bool { return shown(c, "3") == board.Today },
		"field=6:4,6:5":                       func(c api.Card) bool { return strings.ContainsAny(shown(c, "6"), "AB") },
		"field=6:none":                        func(c api.Card) bool { return field(c, "6") == nil },
		"field=5:any,4:true&lane=field:6:4": func(c api.Card) bool {
			return field(c, "5") != nil && field(c, "4") == true && strings.Contains(shown(c, "6"), "A")
		},
		"q=RED":                                func(c api.Card) bool { return strings.HasPrefix(c.TitleKey, "red") },
		"q=ox+red":                             func(c api.Card) bool { return c.Title == "Red fox" },
		"q=%2312":                              func(c api.Card) bool { return c.Number == 12 },
		fmt.Sprintf("label=%d", bug):           func(c api.Card) bool { return has(c.LabelIDs, bug) },
		fmt.Sprintf("label=%d,%d", bug, chore): func(c api.Card) bool { return len(c.LabelIDs) > 0 },
		fmt.Sprintf("label=none,%d", chore):    func(c api.Card) bool { return len(c.LabelIDs) == 0 || has(c.LabelIDs, chore) },
		"assignee=me":                          func(c api.Card) bool { return has(c.AssigneeIDs, owner.ID) },
		"assignee=none":                        func(c api.Card) bool { return len(c.AssigneeIDs) == 0 },
		"due=none":                             func(c api.Card) bool { return c.DueDate == nil },
		"due=any":                              func(c api.Card) bool { return c.DueDate != nil },
		"due=today":                            func(c api.Card) bool { return c.DueDate != nil && *c.DueDate == board.Today },
		"due=week":                             func(c api.Card) bool { return c.DueDate != nil && *c.DueDate >= board.Today && *c.DueDate < nextWeek },
		"due=overdue":                          func(c api.Card) bool { return c.Overdue },
		"q=fox&due=any&lane=label:none": func(c api.Card) bool {
			return strings.HasSuffix(c.Title, "fox") && c.DueDate != nil && len(c.LabelIDs) == 0
		},
		fmt.Sprintf("assignee=me&lane=assignee:%d", editor.ID): func(c api.Card) bool { return len(c.AssigneeIDs) == 2 },
	}
	for query, passes := range maps.Clone(filters) {
		if name, value, _ := strings.Cut(query, "="); !strings.Contains(query, "&") {
			if name == "field" {
				name += ":" + value[:1]
			}
			filters[query+"&not="+name] = func(c api.Card) bool { return !passes(c) }
		}
	}

	for _, kind := range []string{"priority", "blocked", "field:4", "field:5", "field:6"} {
		found := map[int64]bool{}
		for _, cell := range testkit.Call[card.CardSetWithLanes](owner, fmt.Sprintf("GET /boards/%d/cards?lanes=%s", board.ID, kind), nil).LaneCounts {
			cards := owner.Cards(cell.ColumnID, "lane="+cell.Lane)
			testkit.Equal(t, cell.Lane, int64(len(cards)), cell.Count)
			for _, c := range cards {
				found[c.ID] = true
			}
		}
		testkit.Equal(t, "cards in lanes by "+kind, len(found), len(all))
	}

	for query, passes := range filters {
		want := slices.DeleteFunc(slices.Clone(all), func(c api.Card) bool { return !passes(c) })
		if len(want) == 0 || len(want) == len(all) {
			t.Errorf("%s tests nothing: %d cards pass", query, len(want))
		}
		set := testkit.Call[card.CardSetWithLanes](owner, fmt.Sprintf("GET /boards/%d/cards?lanes=label&ids=%s&%s", board.ID, allIDs, query), nil)
		testkit.Equal(t, query+" by ids", api.Map(set.Cards, func(c card.ListedCard) int64 { return c.ID }), slices.Sorted(slices.Values(testkit.IDsOf(want))))
		testkit.Equal(t, query+" by lane", laneCounts(set.LaneCounts), countByLabel(want))

		for _, column := range owner.View(board.ID, "limit=3&"+query).Columns {
			inColumn := testkit.IDsOf(slices.DeleteFunc(slices.Clone(want), func(c api.Card) bool { return c.ColumnID != column.ID }))
			testkit.Equal(t, query+" counts", []int64{column.Count, set.Counts[strconv.FormatInt(column.ID, 10)]}, slices.Repeat([]int64{int64(len(inColumn))}, 2))
			testkit.Equal(t, query+" first page", testkit.IDsOf(column.Cards), inColumn[:min(3, len(inColumn))])
			testkit.Equal(t, query+" paged", testkit.IDsOf(owner.Cards(column.ID, "limit=15&"+query)), inColumn)
		}
	}
}

func TestAStoredFilterMeansWhatItsURLDoesForEachReader(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	editor := owner.Add(board, app.User("Editor"), "editor")
	ids := owner.NewCards(board.Todo, "red fox", "grey fox", "hen")
	for i, assignee := range []int64{owner.ID, editor.ID, editor.ID} {
		owner.Do(fmt.Sprintf("PUT /cards/%d/assignees/%d", ids[i], assignee), nil).OK()
	}
	stored := `{"q": "fox", "assignee": ["me"], "label": ["none"], "parent": [], "due": "none"}`
	var filter api.Filter
	testkit.Check(t, json.Unmarshal([]byte(stored), &filter))

	for i, reader := range []*testkit.Client{owner, editor} {
		testkit.Equal(t, "by URL", testkit.IDsOf(reader.Cards(board.Todo, "q=+fox%E3%80%80&assignee=me&label=none&due=none")), ids[i:i+1])
		for _, value := range []string{stored, string(api.JSON(filter))} {
			found := testkit.Value[[]int64](app.SQL, "SELECT matching_card_ids($1, $2, $3, $4)", board.ID, ids, reader.ID, value)
			testkit.Equal(t, value, found, ids[i:i+1])
		}
	}
	testkit.Equal(t, "a blank search", testkit.IDsOf(owner.Cards(board.Todo, "q=+")), ids)
}

func laneCounts(lanes []card.LaneCount) map[[2]int64]int {
	counts := map[[2]int64]int{}
	for _, lane := range lanes {
		cell := [2]int64{0, lane.ColumnID}
		if lane.LaneID != nil {
			cell[0] = *lane.LaneID
		}
		counts[cell] = int(lane.Count)
	}
	return counts
}

func countByLabel(cards []api.Card) map[[2]int64]int {
	var cells [][2]int64
	for _, c := range cards {
		if len(c.LabelIDs) == 0 {
			cells = append(cells, [2]int64{0, c.ColumnID})
		}
		for _, label := range c.LabelIDs {
			cells = append(cells, [2]int64{label, c.ColumnID})
		}
	}
	return testkit.Tally(cells)
}

func TestBadFiltersAreRefused(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	foreignLabel := owner.NewLabel(owner.NewBoard("Other"), "Elsewhere")
	for _, kind := range []string{"text", "number", "date", "checkbox", "url"} {
		owner.NewField(board, kind, kind)
	}
	owner.NewField(board, "Size", "select", "S", "L")
	owner.NewField(owner.NewBoard("Third"), "Elsewhere", "select", "A")
	owner.NewCard(board.Todo, "Card")
	owner.Do("DELETE /fields/5", nil).OK()
	owner.Do("DELETE /field-options/2", nil).OK()

	for _, query := range []string{
		fmt.Sprintf("label=%d", foreignLabel), "label=Bug", "label=me", fmt.Sprintf("assignee=%d", app.User("Outsider").ID), "assignee=1'",
		"due=soon", "sort=size", "sort=-manual", "parent=me", "parent=9223372036854775808", "lane=column:1", "lane=label:99999999999999999999", "limit=0", "limit=201", "q=%00", "q=%ff", "due=any&due=none",
		"field=1:a", "field=2:1e3", "field=2:..", "field=2:1'", "field=3:soon", "field=4:1", "field=5:any", "field=6:S", "field=6:2", "field=6:3", "field=7:none",
		"field=6", "lane=field:6:true", "not=sort", "priority=top", "start=overdue", "blocked=1", "sort=field:5", "sort=-field:7",
	} {
		owner.Do(fmt.Sprintf("GET /boards/%d/view?%s", board.ID, query), nil).Refused(http.StatusUnprocessableEntity, "invalid")
	}
}
