package board_test

import (
	"fmt"
	"net/http"
	"testing"

	"example.com/laneway/internal/account"
	"example.com/laneway/internal/api"
	"example.com/laneway/internal/board"
	"example.com/laneway/internal/testkit"
)

func TestFindingAndJoiningBoards(t *testing.T) {
	app, owner, private := testkit.StartWithBoard(t)
	colleague := app.User("Colleague")
	edit := func(id int64, patch JSON) testkit.Reply { return owner.Do(fmt.Sprintf("PATCH /boards/%d", id), patch) }
	join := func(c *testkit.Client, id int64) testkit.Reply {
		return c.Do(fmt.Sprintf("POST /open-boards/%d/join", id), nil)
	}
	found := func(query string) (names []string) {
		for cursor := new(""); cursor != nil; {
			page := testkit.Call[board.OpenBoardPage](colleague, "GET /open-boards?limit=2&cursor="+*cursor+"&q="+query, nil)
			names, cursor = append(names, api.Map(page.Boards, func(b board.OpenBoard) string { return b.Name })...), page.NextCursor
		}
		return names
	}
	ids := map[string]int64{}
	for name, role := range map[string]string{"Été": "commenter", "design": "editor", "Zoo": "viewer", "Archived": "editor"} {
		ids[name] = owner.NewBoard(name).ID
		edit(ids[name], JSON{"join_role": role, "description": "All about " + role + "s"}).OK()
	}
	owner.Do(fmt.Sprintf("POST /boards/%d/archive", ids["Archived"]), nil).OK()

	testkit.Equal(t, "open boards", found(""), []string{"design", "Été", "Zoo"})
	testkit.Equal(t, "by words of the name and the description", found("COMMENT+ete"), []string{"Été"})
	testkit.Equal(t, "by a wildcard", found("%25"), nil)
	edit(ids["Zoo"], JSON{"name": "Aquarium"}).OK()
	testkit.Equal(t, "after a renaming", found(""), []string{"Aquarium", "design", "Été"})
	edit(ids["Zoo"], JSON{"name": "Zoo"}).OK()
	for _, id := range []int64{private.ID, ids["Archived"]} {
		colleague.Do(fmt.Sprintf("GET /open-boards/%d", id), nil).Refused(http.StatusNotFound, "not_found")
		join(colleague, id).Refused(http.StatusNotFound, "not_found")
	}
	for _, patch := range []JSON{{"join_role": "owner"}, {"color": "mauve"}, {"description": nil}} {
		testkit.Equal(t, fmt.Sprint("refused: ", patch), edit(private.ID, patch).Status, http.StatusUnprocessableEntity)
	}
	script := app.Anonymous()
	narrow := JSON{"name": "Narrow", "scope": "write", "board_ids": []int64{colleague.NewBoard("Own").ID}}
	script.Token = testkit.Call[account.CreatedToken](colleague, "POST /tokens", narrow).Secret
	join(script, ids["Zoo"]).Refused(http.StatusForbidden, "limited_token")
	script.Do("GET /open-boards", nil).Refused(http.StatusForbidden, "limited_token")

	id := ids["Été"]
	colleague.Do(fmt.Sprintf("GET /boards/%d", id), nil).Refused(http.StatusNotFound, "not_found")
	socket, _ := owner.Watch(id)
	roles := testkit.Concurrently(3, func(int) string { return testkit.Decode[api.Board](join(colleague, id)).Role })
	testkit.Equal(t, "roles from joining three times", testkit.Tally(roles), map[string]int{"commenter": 3})
	socket.Expect("reload")
	testkit.Equal(t, "an owner who joins", testkit.Decode[api.Board](join(owner, id)).Role, "owner")
	testkit.Equal(t, "boards left to join", found(""), []string{"design", "Zoo"})

	team := testkit.Call[api.TeamName](colleague, "POST /teams", JSON{"name": "Keepers"})
	owner.Do(fmt.Sprintf("PUT /boards/%d/teams/%d", ids["Zoo"], team.ID), JSON{"role": "editor"}).OK()
	testkit.Equal(t, "an editor by team who joins as a viewer", testkit.Decode[api.Board](join(colleague, ids["Zoo"])).Role, "editor")

	closed := testkit.Decode[api.Board](edit(id, JSON{"join_role": nil, "color": "teal"}))
	socket.Expect("reload")
	testkit.Equal(t, "closed", []any{closed.BoardProfile, len(closed.Members)}, []any{api.BoardProfile{Description: "All about commenters", Color: "teal"}, 2})
	testkit.Equal(t, "the revision after no change", testkit.Decode[api.Board](edit(id, JSON{"color": "teal"})).Rev, closed.Rev)
	join(app.User("Late"), id).Refused(http.StatusNotFound, "not_found")
}

func TestTheListHasEachPersonsOwnMarks(t *testing.T) {
	app, owner, shared := testkit.StartWithBoard(t)
	viewer := owner.Add(shared, app.User("Viewer"), "viewer")
	team := testkit.Call[api.TeamName](owner, "POST /teams", JSON{"name": "Design"})
	owner.Do(fmt.Sprintf("PUT /boards/%d/teams/%d", shared.ID, team.ID), JSON{"role": "editor"}).OK()
	rev := testkit.Call[api.Board](owner, fmt.Sprintf("PATCH /boards/%d", shared.ID), JSON{"description": "Plans", "color": "pink"}).Rev
	listed := func(c *testkit.Client) board.BoardSummary {
		return testkit.Call[board.BoardList](c, "GET /boards", nil).Boards[0]
	}
	marks := func(c *testkit.Client) []bool { return []bool{listed(c).Starred, listed(c).OpenedAt != nil} }
	mark := func(route string) { viewer.Do(fmt.Sprintf(route, shared.ID), nil).OK() }

	testkit.Equal(t, "the profile", listed(viewer).BoardProfile, api.BoardProfile{Description: "Plans", Color: "pink"})
	testkit.Equal(t, "its teams", listed(owner).Teams, []api.TeamName{team})
	ofTeam := testkit.Call[struct{ Boards []api.BoardProfile }](owner, fmt.Sprintf("GET /teams/%d/boards", team.ID), nil)
	testkit.Equal(t, "on the team's page", ofTeam.Boards, []api.BoardProfile{{Color: "pink"}})

	otherTab := viewer.Socket()
	mark("PUT /boards/%d/star")
	otherTab.Expect("user_changed")
	testkit.Equal(t, "starred", marks(viewer), []bool{true, false})
	mark("PUT /boards/%d/opened")
	testkit.Equal(t, "opened too", marks(viewer), []bool{true, true})
	mark("DELETE /boards/%d/star")
	testkit.Equal(t, "unstarred", marks(viewer), []bool{false, true})
	testkit.Equal(t, "someone else's", marks(owner), []bool{false, false})
	testkit.Equal(t, "the board's revision", owner.View(shared.ID, "").Board.Rev, rev)
}
