package server_test

import "example.com/laneway/internal/testkit"

// Who may manage a team has nothing to do with a board's roles, and is tested in package team.
// Here every caller but a guest maintains {ownTeam}.
func init() {
	addSubject(subject{
		rules: map[string]access{
			"listTeams":        {signedIn, "GET /teams", ""},
			"createTeam":       {signedIn, "POST /teams", `{"name":"New"}`},
			"getTeam":          {signedIn, "GET /teams/{team}", ""},
			"listTeamMembers":  {signedIn, "GET /teams/{team}/members", ""},
			"listTeamBoards":   {signedIn, "GET /teams/{team}/boards", ""},
			"editTeam":         {signedIn, "PATCH /teams/{ownTeam}", `{"name":"New"}`},
			"deleteTeam":       {signedIn, "DELETE /teams/{ownTeam}", ""},
			"setTeamMember":    {signedIn, "PUT /teams/{ownTeam}/members/{colleague}", `{"maintainer":true}`},
			"removeTeamMember": {signedIn, "DELETE /teams/{ownTeam}/members/{member}", ""},

			"listMembers":          {viewer, "GET /boards/{board}/members", ""},
			"listBoardTeams":       {viewer, "GET /boards/{board}/teams", ""},
			"listMentionableTeams": {viewer, "GET /boards/{board}/mentionable-teams", ""},
			"setBoardTeam":         {owner, "PUT /boards/{board}/teams/{team}", `{"role":"editor"}`},
			"removeBoardTeam":      {owner, "DELETE /boards/{board}/teams/{team}", ""},
		},
		notForGuests: []string{
			"listTeams", "createTeam", "getTeam", "listTeamMembers", "listTeamBoards", "editTeam", "deleteTeam", "setTeamMember", "removeTeamMember",
		},
		populate: func(w world) {
			w.create("team", "create_team({taker}, 'Team {board}')")
			w.create("ownTeam", "create_team({member}, 'Own {board}')")
			w.app.SQL.Exec(w.fill(`
				INSERT INTO team_grants VALUES ({board}, {team}, 'viewer');
				INSERT INTO team_members SELECT {ownTeam}, id, true FROM users WHERE id = {user} AND NOT is_guest`))
		},
	})
}

// joinThroughTeam replaces the user's direct grants on a world's boards with a team's.
func joinThroughTeam(w world, _ *testkit.Client) {
	w.create("joinedTeam", "create_team({user}, 'Joined {board}')")
	w.app.SQL.Exec(w.fill(`
		INSERT INTO team_grants VALUES ({board}, {joinedTeam}, '{role}'), ({archivedBoard}, {joinedTeam}, '{role}');
		UPDATE members SET direct_role = NULL WHERE user_id = {user} AND board_id IN ({board}, {archivedBoard})`))
}
