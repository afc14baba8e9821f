package team_test

import (
	"fmt"
	"net/http"
	"testing"

	"example.com/laneway/internal/account"
	"example.com/laneway/internal/api"
	"example.com/laneway/internal/team"
	"example.com/laneway/internal/testkit"
)

func TestManagingTeams(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	admin, keeper, member, stranger, guest := app.Admin("Admin"), app.User("Keeper"), app.User("Member"), app.User("Stranger"), app.User("Guest")
	admin.Do(fmt.Sprintf("PATCH /accounts/%d", guest.ID), JSON{"is_guest": true}).OK()
	get := func(c *testkit.Client, id int64) team.Team {
		return testkit.Call[team.Team](c, fmt.Sprint("GET /teams/", id), nil)
	}

	t.Run("bad requests change nothing", func(t *testing.T) {
		id, board := newTeam("Design", keeper, member), keeper.NewBoard("Board")
		grant(keeper, board, id, "viewer")
		script := *admin
		script.Token = testkit.Call[account.CreatedToken](admin, "POST /tokens", JSON{"name": "Script", "scope": "write"}).Secret
		self := fmt.Sprint("/teams/", id)
		person := func(c *testkit.Client) string { return fmt.Sprintf("%s/members/%d", self, c.ID) }
		onBoard := fmt.Sprintf("/boards/%d/teams/", board.ID)
		const state = "SELECT concat(ARRAY(SELECT t FROM teams t), ARRAY(SELECT m FROM team_members m), ARRAY(SELECT m FROM members m))"
		before := testkit.Value[string](app.SQL, state)

		for _, bad := range []struct {
			by     *testkit.Client
			route  string
			body   any
			status int
			code   string
		}{
			{keeper, "POST /teams", JSON{"name": "  "}, http.StatusUnprocessableEntity, "invalid"},
			{keeper, "PATCH " + self, JSON{"handle": "member"}, http.StatusConflict, "handle_taken"},
			{keeper, "PATCH " + self, JSON{"handle": "Two Words"}, http.StatusUnprocessableEntity, "invalid"},
			{keeper, "PATCH " + self, JSON{"handle": "!"}, http.StatusUnprocessableEntity, "invalid"},
			{keeper, "PATCH " + self, JSON{"provider_group": "admins"}, http.StatusForbidden, "forbidden"},
			{keeper, "PUT " + person(guest), nil, http.StatusUnprocessableEntity, "invalid"},
			{keeper, "PUT " + self + "/members/999", nil, http.StatusNotFound, "not_found"},
			{keeper, "PUT " + person(keeper), JSON{"maintainer": false}, http.StatusConflict, "last_maintainer"},
			{keeper, "DELETE " + person(keeper), nil, http.StatusConflict, "last_maintainer"},
			{admin, "DELETE " + person(keeper), nil, http.StatusConflict, "last_maintainer"},
			{keeper, "DELETE " + person(stranger), nil, http.StatusNotFound, "not_found"},
			{keeper, "PUT " + onBoard + "999", JSON{"role": "editor"}, http.StatusNotFound, "not_found"},
			{keeper, "DELETE " + onBoard + "999", nil, http.StatusNotFound, "not_found"},
			{keeper, fmt.Sprint("PUT ", onBoard, id), JSON{"role": "owner"}, http.StatusUnprocessableEntity, "invalid"},
			{keeper, fmt.Sprintf("DELETE /boards/%d/members/%d", board.ID, member.ID), nil, http.StatusConflict, "through_team"},
			{member, fmt.Sprintf("DELETE /boards/%d/members/%d", board.ID, member.ID), nil, http.StatusConflict, "through_team"},
			{keeper, fmt.Sprintf("DELETE /boards/%d/members/%d", board.ID, keeper.ID), nil, http.StatusConflict, "last_owner"},
			{member, "PATCH " + self, JSON{"name": "Mine"}, http.StatusForbidden, "forbidden"},
			{member, "PUT " + person(member), JSON{"maintainer": true}, http.StatusForbidden, "forbidden"},
			{member, "DELETE " + person(keeper), nil, http.StatusForbidden, "forbidden"},
			{member, "DELETE " + self, nil, http.StatusForbidden, "forbidden"},
			{stranger, "PUT " + person(stranger), nil, http.StatusForbidden, "forbidden"},
			{&script, "PUT " + person(admin), nil, http.StatusForbidden, "forbidden"},
			{&script, "DELETE " + self, nil, http.StatusForbidden, "forbidden"},
		} {
			bad.by.In(t).Do(bad.route, bad.body).Refused(bad.status, bad.code)
		}
		testkit.Equal(t, "teams and members", testkit.Value[string](app.SQL, state), before)
	})

	t.Run("people and teams share handles", func(t *testing.T) {
		id := newTeam("Stranger", keeper.In(t))
		testkit.Equal(t, "the team's", get(keeper, id).Handle, "stranger2")
		renamed := testkit.Call[team.Team](keeper, fmt.Sprint("PATCH /teams/", id), JSON{"name": "Others"})
		testkit.Equal(t, "after renaming", renamed.Handle, "stranger2")
		keeper.Do(fmt.Sprint("PATCH /teams/", id), JSON{"handle": "late-comer"}).OK()
		testkit.Equal(t, "a new person's", app.User("Late Comer").Handle, "late-comer2")
		handles := testkit.Concurrently(4, func(int) string { return get(keeper, newTeam("Twin", keeper)).Handle })
		testkit.Equal(t, "those made at once", testkit.Tally(handles), map[string]int{"twin": 1, "twin2": 1, "twin3": 1, "twin4": 1})
	})

	t.Run("only one of two maintainers can leave", func(t *testing.T) {
		id, both := newTeam("Pair", keeper.In(t)), []*testkit.Client{keeper, member}
		keeper.Do(fmt.Sprintf("PUT /teams/%d/members/%d", id, member.ID), JSON{"maintainer": true}).OK()
		keeper.Do(fmt.Sprintf("PUT /teams/%d/members/%d", id, member.ID), nil).OK() // which leaves them one
		statuses := testkit.Concurrently(2, func(i int) int {
			return both[i].Do(fmt.Sprintf("DELETE /teams/%d/members/%d", id, both[i].ID), nil).Status
		})
		testkit.Equal(t, "statuses", testkit.Tally(statuses), map[int]int{http.StatusNoContent: 1, http.StatusConflict: 1})
	})

	t.Run("an admin looks after a team whose maintainer has gone, and sees none of its boards", func(t *testing.T) {
		leaver := app.User("Leaver")
		id := newTeam("Left", leaver.In(t), member)
		grant(member, member.NewBoard("Private"), id, "editor")
		admin.Do(fmt.Sprintf("PATCH /accounts/%d", leaver.ID), JSON{"active": false}).OK()
		testkit.Equal(t, "has a maintainer", get(admin, id).HasMaintainer, false)
		admin.Do(fmt.Sprintf("DELETE /teams/%d/members/%d", id, leaver.ID), nil).OK()
		admin.Do(fmt.Sprintf("PUT /teams/%d/members/%d", id, member.ID), JSON{"maintainer": true}).OK()
		admin.Do(fmt.Sprint("PATCH /teams/", id), JSON{"provider_group": "left"}).OK()
		testkit.Equal(t, "the team", get(member, id), team.Team{
			TeamName: api.TeamName{ID: id, Name: "Left", Handle: "left"}, ProviderGroup: new("left"),
			MemberCount: 1, HasMaintainer: true, IsMember: true, CanManage: true,
		})
		for viewer, want := range map[*testkit.Client]int{member: 1, admin: 0} {
			testkit.Equal(t, "boards", len(testkit.Call[team.TeamBoardList](viewer, fmt.Sprintf("GET /teams/%d/boards", id), nil).Boards), want)
		}
	})

	t.Run("lists are paged, with the caller's teams and the maintainers first", func(t *testing.T) {
		newTeam("Paged A", keeper.In(t))
		id := newTeam("Paged Z", stranger, member, admin)
		newTeam("Paged É", keeper)
		var names []string
		for cursor := new(""); cursor != nil; {
			page := testkit.Call[team.TeamPage](stranger, "GET /teams?q=paged&limit=1&cursor="+*cursor, nil)
			names, cursor = append(names, page.Teams[0].Name), page.NextCursor
		}
		for cursor := new(""); cursor != nil; {
			page := testkit.Call[team.TeamMemberPage](keeper, fmt.Sprintf("GET /teams/%d/members?limit=2&cursor=%s", id, *cursor), nil)
			names, cursor = append(names, api.Map(page.Members, func(m team.TeamMember) string { return m.Name })...), page.NextCursor
		}
		testkit.Equal(t, "names", names, []string{"Paged Z", "Paged A", "Paged É", "Stranger", "Admin", "Member"})
	})
}
