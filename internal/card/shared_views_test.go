package card_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"example.com/laneway/internal/account"
	"example.com/laneway/internal/api"
	"example.com/laneway/internal/testkit"
)

// quietly runs SQL with triggers off, so that no revision rises.
func quietly(app *testkit.Instance, table, sql string) {
	app.SQL.Exec(fmt.Sprintf("ALTER TABLE %s DISABLE TRIGGER USER; %s; ALTER TABLE %[1]s ENABLE TRIGGER USER", table, sql))
}

func TestMembersShareAViewButForTheirOwnParts(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	viewer := owner.Add(board, app.User("Viewer"), "viewer")
	teammates := []*testkit.Client{app.User("Teammate 1"), app.User("Teammate 2")}
	cards := owner.NewCards(board.Todo, "Owner's <b>", "Viewer's")
	app.SQL.Exec("INSERT INTO card_assignees VALUES ($1, $2, $3), ($1, $4, $5)", board.ID, cards[0], owner.ID, cards[1], viewer.ID)
	app.SQL.Exec(`
		WITH crowd AS (INSERT INTO users (email, name, handle, password_hash) SELECT n || '@example.com', 'Crowd', 'crowd' || n, '' FROM generate_series(1, 101) n RETURNING id)
		INSERT INTO team_members SELECT team, id FROM create_team($1, 'Crowd') team, (TABLE crowd UNION SELECT unnest($2::bigint[])) people`,
		owner.ID, []int64{teammates[0].ID, teammates[1].ID})
	app.SQL.Exec("INSERT INTO team_grants SELECT $1, id, 'editor' FROM teams", board.ID)

	for _, want := range []struct {
		member  *testkit.Client
		role    string
		members []string
		mine    []string
	}{
		{teammates[0], "editor", []string{"Owner", "Viewer", "Teammate 1"}, []string{}},
		{owner, "owner", []string{"Owner", "Viewer"}, []string{"Owner's <b>"}},
		{viewer, "viewer", []string{"Owner", "Viewer"}, []string{"Viewer's"}},
		{teammates[1], "editor", []string{"Owner", "Viewer", "Teammate 2"}, []string{}},
	} {
		view := want.member.View(board.ID, "").Board
		testkit.Equal(t, "the role", view.Role, want.role)
		testkit.Equal(t, "the members", api.Map(view.Members, func(m api.Member) string { return m.Name }), want.members)
		testkit.Equal(t, "their cards", testkit.TitlesOf(want.member.View(board.ID, "assignee=me").Columns[0].Cards), want.mine)

		route := fmt.Sprintf("GET /boards/%d/view", board.ID)
		plain := want.member.With("Accept-Encoding", "gzip;q=0").Do(route, nil).OK()
		compressed, err := gzip.NewReader(bytes.NewReader(want.member.With("Accept-Encoding", "br, gzip").Do(route, nil).OK().Body))
		testkit.Check(t, err)
		text, err := io.ReadAll(compressed)
		testkit.Check(t, err)
		testkit.Equal(t, "the compressed reply", string(text), string(plain.Body))
		testkit.Equal(t, "roles in it", bytes.Count(text, []byte(`"role"`)), 1+len(want.members))
	}

	// A view is kept for seconds, so a machine that stalls may need another try.
	round := 0
	testkit.Eventually(t, "one member is given the view that was read for another", func() bool {
		round++
		app.SQL.Exec("UPDATE cards SET title = 'Before' || $1::integer", round)
		owner.View(board.ID, "")
		quietly(app, "cards", "UPDATE cards SET title = 'After'")
		return viewer.View(board.ID, "").Columns[0].Cards[0].Title != "After"
	})
}

func TestASharedViewIsOnlyForThoseWhoMaySeeItNow(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	removed, deactivated := owner.Add(board, app.User("Removed"), "viewer"), owner.Add(board, app.User("Deactivated"), "viewer")
	limited := app.Anonymous()
	limited.Token = testkit.Call[account.CreatedToken](owner, "POST /tokens", testkit.JSON{"name": "Other", "scope": "read", "board_ids": []int64{owner.NewBoard("Other").ID}}).Secret
	stranger := app.User("Stranger")

	route := fmt.Sprintf("GET /boards/%d/view", board.ID)
	removed.Do(route, nil).OK()
	quietly(app, "members", fmt.Sprint("DELETE FROM members WHERE user_id = ", removed.ID))
	quietly(app, "users", fmt.Sprint("UPDATE users SET deactivated_at = now() WHERE id = ", deactivated.ID))
	for _, caller := range []*testkit.Client{removed, deactivated, limited, stranger} {
		owner.Do(route, nil).OK()
		caller.Do(route, nil).Refused(http.StatusNotFound, "not_found")
	}
}

func TestASharedViewIsNeverStale(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	other := owner.NewBoard("Other")
	member := owner.Add(board, app.User("Member"), "editor")
	field, _ := owner.NewField(board, "Size", "select", "S")
	moved := owner.Move(owner.NewCard(other.Todo, "Moved").ID, testkit.JSON{"column_id": board.Doing})
	ids := strings.NewReplacer(
		"{board}", fmt.Sprint(board.ID), "{other}", fmt.Sprint(other.ID), "{otherDone}", fmt.Sprint(other.Done), "{owner}", fmt.Sprint(owner.ID),
		"{member}", fmt.Sprint(member.ID), "{field}", fmt.Sprint(field.ID), "{card}", fmt.Sprint(owner.NewCard(board.Todo, "Card").ID),
		"{far}", fmt.Sprint(owner.NewCard(other.Todo, "Far").ID), "{parent}", fmt.Sprint(owner.NewCard(other.Todo, "Parent").ID),
		"{sibling}", fmt.Sprint(owner.NewCard(other.Todo, "Sibling").ID), "{moved}", fmt.Sprint(moved.ID))
	const quietTitle = "ALTER TABLE cards DISABLE TRIGGER USER; UPDATE cards SET title = title || '!'; ALTER TABLE cards ENABLE TRIGGER USER; "

	for i, change := range []struct{ sql, query string }{
		// Typed in psql
		{sql: "UPDATE cards SET due_date = current_date WHERE id = {card}"},
		{sql: "UPDATE memberships SET position = 7 WHERE card_id = {card}"},
		{sql: "INSERT INTO comments (card_id, body) VALUES ({card}, 'Hello')"},
		{sql: "INSERT INTO card_assignees VALUES ({board}, {card}, {member})"},
		{sql: "UPDATE card_assignees SET user_id = {owner}"},
		{sql: "INSERT INTO labels (board_id, name) VALUES ({board}, 'Bug')"},
		{sql: "INSERT INTO card_labels SELECT {board}, {card}, id FROM labels"},
		{sql: "UPDATE columns SET wip_limit = 9 WHERE board_id = {board}"},
		{sql: `UPDATE cards SET field_values = '{"{field}": "S"}' WHERE id = {card}`},
		{sql: "UPDATE field_options SET name = 'Small'"},
		{sql: "INSERT INTO board_profiles (board_id, description) VALUES ({board}, 'Ours') ON CONFLICT (board_id) DO UPDATE SET description = 'Ours'"},
		{sql: "INSERT INTO card_templates (board_id, name) VALUES ({board}, 'Bug')"},
		{sql: "SELECT create_public_link({owner}, {board}, sha256('link'), '', false)"},
		{sql: "INSERT INTO pull_requests VALUES ({card}, 'github', 1, 1, 'acme/site', 'Fix', 'https://example.com', 'fix', 'open', false, now())"},
		{sql: "UPDATE pull_requests SET state = 'merged'"},
		{sql: "DELETE FROM pull_requests"},
		// People
		{sql: "UPDATE members SET role = 'viewer' WHERE user_id = {member}"},
		{sql: "UPDATE users SET name = 'Renamed' WHERE id = {member}"},
		{sql: "WITH p AS (INSERT INTO pictures (media_type, bytes) VALUES ('image/png', '') RETURNING id) UPDATE users SET picture_id = (TABLE p) WHERE id = {member}"},
		{sql: "UPDATE users SET deactivated_at = now() WHERE id = {member}"},
		// Other boards
		{sql: "UPDATE cards SET parent_id = {card} WHERE id = {far}"},
		{sql: "SELECT link_cards({owner}, {moved}, 'blocked_by', {far})"},
		{sql: "SELECT move_card({owner}, {far}, {otherDone})"},
		{sql: "UPDATE columns SET kind = 'doing' WHERE id = {otherDone}"},
		{sql: "UPDATE cards SET parent_id = {parent} WHERE id = {card}"},
		{sql: "UPDATE cards SET parent_id = {parent} WHERE id = {sibling}"},
		{sql: "UPDATE boards SET key = 'NEW' WHERE id = {other}", query: "q=NEW-1"},
		// Midnight, a revision that comes a second time, and a restore
		{sql: "CREATE OR REPLACE FUNCTION today_in(_time_zone text) RETURNS date LANGUAGE sql STABLE RETURN current_date + 2"},
		{sql: "UPDATE boards SET rev = rev - 1 WHERE id = {board}; UPDATE cards SET estimate = 3 WHERE id = {card}"},
		{sql: quietTitle + "CLUSTER secrets USING secrets_pkey"},
	} {
		view := func(limit int) string {
			return string(owner.Do(fmt.Sprintf("GET /boards/%d/view?limit=%d&%s", board.ID, limit, change.query), nil).OK().Body)
		}
		before := view(50)
		app.SQL.Exec(ids.Replace(change.sql))
		after, unshared := view(50), view(51+i)
		if unshared == before {
			t.Errorf("the view does not show this at all: %s", change.sql)
		}
		testkit.Equal(t, "the view after "+change.sql, after, unshared)
	}
}

func TestEveryoneSeesTheirOwnWriteWhileOthersOpenTheBoard(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	var crowd sync.WaitGroup
	for i := range 8 {
		member := owner.Add(board, app.User(fmt.Sprint("Member ", i)), "editor")
		crowd.Go(func() {
			for range 10 {
				created := member.NewCard(board.Todo, "Mine")
				if !slices.Contains(testkit.IDsOf(member.View(board.ID, "limit=100").Columns[0].Cards), created.ID) {
					t.Errorf("a view lacks the card that was made at revision %d", created.Rev)
				}
			}
		})
	}
	crowd.Wait()
}
