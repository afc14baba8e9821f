package team_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/board"
	"example.com/laneway/internal/team"
	"example.com/laneway/internal/testkit"
)

func TestAccessThroughTeams(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	owner := app.Admin("Owner")

	t.Run("members with a direct grant are listed before those that teams bring", func(t *testing.T) {
		owner := owner.In(t)
		b := owner.NewBoard("Board")
		grant(owner, b, newTeam("Listed", owner, app.User("Ann"), app.User("Pat")), "editor")
		owner.Add(b, app.User("Zoe"), "viewer")
		var names []string
		for cursor := new(""); cursor != nil; {
			page := testkit.Call[board.MemberPage](owner, fmt.Sprintf("GET /boards/%d/members?limit=1&cursor=%s", b.ID, *cursor), nil)
			names, cursor = append(names, page.Members[0].Name), page.NextCursor
		}
		testkit.Equal(t, "names", names, []string{"Owner", "Zoe", "Ann", "Pat"})
	})

	t.Run("a role is the strongest grant, and cards stay until the last one goes", func(t *testing.T) {
		owner, person := owner.In(t), app.User("Person").In(t)
		b := owner.NewBoard("Board")
		weak, strong := newTeam("Weak", owner, person), newTeam("Strong", owner, person)
		direct := fmt.Sprintf("/boards/%d/members/%d", b.ID, person.ID)
		expect := func(role string, directRole *string, teamIDs ...int64) {
			t.Helper()
			got := testkit.Call[board.MemberPage](owner, fmt.Sprintf("GET /boards/%d/members?q=person", b.ID), nil).Members[0]
			testkit.Equal(t, "grants", got, board.GrantedMember{Member: api.Member{Person: person.Person, Role: role}, DirectRole: directRole, TeamIDs: teamIDs})
			testkit.Equal(t, "their own role", person.View(b.ID, "").Board.Role, role)
		}

		grant(owner, b, weak, "commenter")
		expect("commenter", nil, weak)
		cardID := owner.NewCard(b.Todo, "Theirs").ID
		owner.Do(fmt.Sprintf("PUT /cards/%d/assignees/%d", cardID, person.ID), nil).OK()
		testkit.Equal(t, "the reply", testkit.Call[api.Member](owner, "PUT "+direct, JSON{"role": "viewer"}).Role, "commenter")
		grant(owner, b, strong, "editor")
		expect("editor", new("viewer"), strong, weak)
		owner.Add(b, person, "owner")
		expect("owner", new("owner"), strong, weak)
		owner.Do(fmt.Sprintf("DELETE %s?hand_to=%d", direct, owner.ID), nil).Refused(http.StatusConflict, "through_team")
		owner.Do("DELETE "+direct, nil).OK()
		owner.Do(fmt.Sprint("DELETE /teams/", strong), nil).OK()
		expect("commenter", nil, weak)
		testkit.Equal(t, "assignees", owner.Card(cardID).AssigneeIDs, []int64{person.ID})

		person.Do(fmt.Sprintf("DELETE /teams/%d/members/%d", weak, person.ID), nil).OK()
		testkit.Equal(t, "assignees in the end", owner.Card(cardID).AssigneeIDs, nil)
		testkit.Equal(t, "who is recorded as unassigning", testkit.Column[int64](app.SQL,
			"SELECT actor_id FROM changes WHERE card_id = $1 AND field = 'assignee_ids' AND new_id IS NULL", cardID), []int64{person.ID})

		owner.Do(fmt.Sprintf("POST /boards/%d/archive", b.ID), nil).OK()
		owner.Do(fmt.Sprintf("DELETE /boards/%d", b.ID), nil).OK()
		owner.Do(fmt.Sprintf("PUT /teams/%d/members/%d", weak, person.ID), nil).OK()
		person.Do(fmt.Sprint("GET /boards/", b.ID), nil).Refused(http.StatusNotFound, "not_found")
	})

	t.Run("losing access closes the board before a later change arrives", func(t *testing.T) {
		elsewhere := app.Sibling()
		for route, loss := range map[string]struct {
			request string
			body    any
			sql     string
		}{
			"direct grant removed": {request: "DELETE /boards/%[1]d/members/%[3]d"},
			"taken off the team":   {request: "DELETE /teams/%[2]d/members/%[3]d"},
			"left the team":        {request: "DELETE /teams/%[2]d/members/%[3]d"},
			"team off the board":   {request: "DELETE /boards/%[1]d/teams/%[2]d"},
			"team deleted":         {request: "DELETE /teams/%[2]d"},
			"made a guest":         {request: "PATCH /accounts/%[3]d", body: JSON{"is_guest": true}},
			"deactivated":          {request: "PATCH /accounts/%[3]d", body: JSON{"active": false}},
			"psql on people":       {sql: "DELETE FROM team_members WHERE team_id = %[2]d AND user_id = %[3]d"},
			"psql on grants":       {sql: "DELETE FROM team_grants WHERE board_id = %[1]d"},
			"psql on teams":        {sql: "DELETE FROM teams WHERE id = %[2]d"},
			"psql on users":        {sql: "UPDATE users SET is_guest = true WHERE id = %[3]d"},
		} {
			t.Run(route, func(t *testing.T) {
				owner, person := owner.In(t), app.User(route).In(t)
				b, id := owner.NewBoard("Board"), newTeam("Team", owner, person)
				if route == "direct grant removed" {
					owner.Add(b, person, "viewer")
				} else {
					grant(owner, b, id, "viewer")
				}
				socket, _ := person.On(elsewhere).Watch(b.ID)

				actor := owner
				if route == "left the team" {
					actor = person
				}
				if loss.sql != "" {
					app.SQL.Exec(fmt.Sprintf(loss.sql, b.ID, id, person.ID))
				} else {
					actor.Do(fmt.Sprintf(loss.request, b.ID, id, person.ID), loss.body).OK()
				}
				owner.NewCard(b.Todo, "Later")

				if route == "deactivated" {
					socket.ExpectClose(4401)
					return
				}
				testkit.Equal(t, "the reason", socket.Expect("unsubscribed").Reason, "revoked")
				person.Do(fmt.Sprint("GET /boards/", b.ID), nil).Refused(http.StatusNotFound, "not_found")
			})
		}
	})

	t.Run("a lowered grant reloads the open board, and stops writes", func(t *testing.T) {
		owner, person := owner.In(t), app.User("Lowered").In(t)
		b, id := owner.NewBoard("Board"), newTeam("Team", owner, person)
		grant(owner, b, id, "editor")
		cardID := person.NewCard(b.Todo, "Card").ID
		socket, rev := person.Watch(b.ID)

		grant(owner, b, id, "viewer")
		testkit.Equal(t, "the revision", socket.Expect("reload").Rev, rev+1)
		person.Do(fmt.Sprintf("POST /cards/%d/comments", cardID), JSON{"body": "Mine"}).Refused(http.StatusForbidden, "forbidden")
	})

	t.Run("others reload when someone leaves who had cards", func(t *testing.T) {
		owner, person := owner.In(t), app.User("Leaver").In(t)
		b, id := owner.NewBoard("Board"), newTeam("Team", owner, person)
		grant(owner, b, id, "editor")
		owner.Do(fmt.Sprintf("PUT /cards/%d/assignees/%d", owner.NewCard(b.Todo, "Card").ID, person.ID), nil).OK()
		socket, rev := owner.Watch(b.ID)

		person.Do(fmt.Sprintf("DELETE /teams/%d/members/%d", id, person.ID), nil).OK()
		testkit.Equal(t, "the revision", socket.Expect("reload").Rev, rev+1)
	})

	t.Run("a newcomer's screens and the board's are told", func(t *testing.T) {
		owner, person := owner.In(t), app.User("Newcomer").In(t)
		b, id := owner.NewBoard("Board"), newTeam("Team", owner)
		grant(owner, b, id, "editor")
		watching, rev := owner.Watch(b.ID)
		idle := person.Socket()

		owner.Do(fmt.Sprintf("PUT /teams/%d/members/%d", id, person.ID), nil).OK()
		testkit.Equal(t, "the board's revision", watching.Expect("reload").Rev, rev+1)
		for told := map[string]bool{}; !told[""] || !told["teams"]; {
			told[idle.Expect("user_changed").Only] = true
		}
	})

	t.Run("a mention reaches those of a team who can see the board", func(t *testing.T) {
		owner, inside, outside, guest := owner.In(t), app.User("Inside"), app.User("Outside"), app.User("Guest")
		b := owner.NewBoard("Board")
		owner.Add(b, inside, "viewer")
		owner.Add(b, guest, "commenter")
		owner.Do(fmt.Sprintf("PATCH /accounts/%d", guest.ID), JSON{"is_guest": true}).OK()
		newTeam("Night Shift", outside, inside)
		newTeam("Night", outside)
		mentioned := func(text string) []int64 {
			return testkit.Column[int64](app.SQL, "SELECT mentioned_user_ids($1, $2)", b.ID, text)
		}
		testkit.Equal(t, "by both names", mentioned("@Night-Shift, and @inside"), []int64{inside.ID})
		testkit.Equal(t, "otherwise", mentioned("@night, `@night-shift`, @night-shifts"), nil)

		owner.Do(fmt.Sprintf("POST /cards/%d/comments", owner.NewCard(b.Todo, "Card").ID), JSON{"body": "For @night-shift"}).OK()
		for reader, want := range map[*testkit.Client]int64{inside: 1, outside: 0} {
			testkit.Equal(t, reader.Name+"'s unread", testkit.Call[struct{ Unread int64 }](reader, "GET /inbox", nil).Unread, want)
		}
		for writer, want := range map[*testkit.Client]bool{inside: true, guest: false} {
			offered := testkit.Call[team.TeamNameList](writer, fmt.Sprintf("GET /boards/%d/mentionable-teams", b.ID), nil).Teams
			handles := api.Map(offered, func(name api.TeamName) string { return name.Handle })
			testkit.Equal(t, "offered to "+writer.Name, []bool{slices.Contains(handles, "night-shift"), slices.Contains(handles, "night")}, []bool{want, false})
		}
	})

	t.Run("a view leaves out most of a large team, and a board's limit holds", func(t *testing.T) {
		owner, assignee, reader := owner.In(t), app.User("Assignee"), app.User("Reader")
		b, id := owner.NewBoard("Board"), newTeam("Large", owner, assignee, reader)
		grant(owner, b, id, "viewer")
		owner.Do(fmt.Sprintf("PUT /cards/%d/assignees/%d", owner.NewCard(b.Todo, "Card").ID, assignee.ID), nil).OK()
		app.SQL.Exec(`
			WITH crowd AS (
				INSERT INTO users (email, name, handle, password_hash)
				SELECT n || '@example.com', 'Crowd', 'crowd' || n, '' FROM generate_series(1, 4996) n RETURNING id
			)
			INSERT INTO team_members SELECT $1, id FROM crowd`, id)
		owner.Add(b, app.User("Direct"), "viewer")

		viewed := reader.View(b.ID, "").Board
		testkit.Equal(t, "in the view", api.Map(viewed.Members, func(m api.Member) string { return m.Name }), []string{"Assignee", "Direct", "Owner", "Reader"})
		whole := testkit.Call[api.Board](reader, fmt.Sprint("GET /boards/", b.ID), nil)
		testkit.Equal(t, "whether there are more", []bool{viewed.MoreMembers, whole.MoreMembers}, []bool{true, false})
		testkit.Equal(t, "in all", len(whole.Members), 5000)
		owner.Do(fmt.Sprintf("PUT /teams/%d/members/%d", id, app.User("One Too Many").ID), nil).Refused(http.StatusConflict, "too_many")
	})
}
