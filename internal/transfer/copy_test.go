package transfer_test

import (
	"fmt"
	"net/http"
	"testing"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/testkit"
	"example.com/laneway/internal/transfer"
)

func TestACopiedBoardStartsAfresh(t *testing.T) {
	app, owner := start(t)
	source := testkit.Call[api.Board](owner, "POST /boards/sample", nil)
	board := testkit.Board{Board: source}
	do := func(body any, route string, ids ...any) { owner.Do(fmt.Sprintf(route, ids...), body).OK() }
	viewer := owner.Add(board, app.User("Viewer"), "viewer")
	shown, hidden := owner.NewCard(source.Columns[1].ID, "Shown"), owner.NewCard(source.Columns[0].ID, "Hidden")
	image := testkit.PNG(t, 4, 4)
	owner.Attach(hidden.ID, "hidden.png", image)
	owner.Edit(shown.ID, JSON{"description": fmt.Sprintf("![](attachment:%d)", owner.Attach(shown.ID, "shown.png", image).ID), "version": 1})
	do(nil, "PUT /cards/%d/assignees/%d", shown.ID, viewer.ID)
	app.SQL.Exec(`SELECT create_schedule($1, $2, jsonb_build_object('column_id', column_id, 'frequency', 'daily', 'starts_on', '2999-01-01',
		'template_id', create_card_template($1, $2, '{"name": "Checks"}'))) FROM unnest($3::bigint[]) AS column_id`,
		owner.ID, board.ID, []int64{source.Columns[0].ID, source.Columns[1].ID})
	do(nil, "POST /columns/%d/archive", source.Columns[0].ID)
	do(JSON{"title": "Old"}, "POST /boards/%d/notes", board.ID)
	do(nil, "POST /notes/%d/archive", testkit.Value[int64](app.SQL, "SELECT max(id) FROM notes"))

	const cards = `
		SELECT (col.name, c.number, c.title, c.due_date, c.estimate::float8, c.priority, c.blocked, c.tasks_total, c.attachment_count,
		        ARRAY(SELECT name FROM card_labels JOIN labels l ON l.id = label_id WHERE card_id = c.id ORDER BY 1))::text
		FROM memberships m JOIN cards c ON c.id = m.card_id JOIN columns col ON col.id = m.column_id
		WHERE m.board_id = $1 AND m.left_at IS NULL AND col.archived_at IS NULL ORDER BY col.position, m.position, c.id`
	count := func(from string, boardID int64) int {
		return testkit.Value[int](app.SQL, "SELECT count(*) FROM "+from+" board_id = $1", boardID)
	}
	wanted := testkit.Column[string](app.SQL, cards, board.ID)

	for withCards, cardCount := range map[bool]int{true: len(wanted), false: 0} {
		made := testkit.Call[api.Board](viewer, "POST /boards/copy", JSON{"board_id": board.ID, "name": "Again", "with_cards": withCards})
		testkit.Equal(t, "the board", []any{made.Name, made.Role, len(made.Members), len(made.Columns), len(made.ArchivedColumns), len(made.Labels)},
			[]any{"Again", "owner", 1, len(source.Columns) - 1, 0, len(source.Labels)})
		for from, want := range map[string]int{
			"cards WHERE": cardCount, "memberships WHERE entered_at > now() - interval '1 hour' AND": cardCount, "memberships WHERE": cardCount,
			"cards WHERE (comment_count > 0 OR version > 1 OR old_assignees <> '{}') AND": 0, "flow_outcomes WHERE finished_at IS NOT NULL AND": 0,
			"card_assignees WHERE": min(cardCount, 1), "attachments WHERE": min(cardCount, 1), "card_templates WHERE": 2, "imported_people WHERE": 0, "schedules WHERE paused AND": 1,
			"notes WHERE": count("notes WHERE", board.ID) - 1, "canvases WHERE": count("canvases WHERE", board.ID),
		} {
			testkit.Equal(t, fmt.Sprint(from, " with cards ", withCards), count(from, made.ID), want)
		}
		if withCards {
			testkit.Equal(t, "cards", testkit.Column[string](app.SQL, cards, made.ID), wanted)
			link := testkit.Value[int64](app.SQL, `SELECT substring(description FROM '\d+')::bigint FROM cards WHERE title = 'Shown' AND board_id = $1`, made.ID)
			route := fmt.Sprintf("GET /attachments/%d/content", link)
			testkit.Equal(t, "the file", viewer.Do(route, nil).OK().Body, image)
			owner.Do(route, nil).Refused(http.StatusNotFound, "not_found")
		}
	}
}

func TestATemplateIsOfferedToThoseWhoCouldSeeIt(t *testing.T) {
	app, owner := start(t)
	board, stranger := owner.NewBoard("Launch"), app.User("Stranger")
	offered := func(to *testkit.Client) bool {
		return len(testkit.Call[transfer.BoardTemplates](to, "GET /board-templates", nil).Templates) > 0
	}
	for _, step := range []struct {
		patch               JSON
		toOwner, toStranger bool
	}{
		{JSON{"is_template": true}, true, false},
		{JSON{"is_template": false, "join_role": "viewer"}, false, false},
		{JSON{"is_template": true}, true, true},
	} {
		owner.Do(fmt.Sprintf("PATCH /boards/%d", board.ID), step.patch).OK()
		copied := stranger.Do("POST /boards/copy", JSON{"board_id": board.ID}).Status != http.StatusNotFound
		testkit.Equal(t, fmt.Sprint("after ", step.patch), []bool{offered(owner), offered(stranger), copied}, []bool{step.toOwner, step.toStranger, step.toStranger})
	}
	testkit.Equal(t, "the copy is private, and no template", testkit.Column[string](app.SQL,
		"SELECT (name, join_role, is_template)::text FROM boards JOIN board_profiles ON board_id = id WHERE id <> $1", board.ID), []string{"(Launch,,f)"})
}
