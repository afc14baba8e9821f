package server_test

func init() {
	addSubject(subject{
		rules: map[string]access{
			"starBoard":       {viewer, "PUT /boards/{board}/star", ""},
			"unstarBoard":     {viewer, "DELETE /boards/{board}/star", ""},
			"markBoardOpened": {viewer, "PUT /boards/{board}/opened", ""},
			"listOpenBoards":  {signedIn, "GET /open-boards", ""},
			"getOpenBoard":    {signedIn, "GET /open-boards/{openBoard}", ""},
			"joinOpenBoard":   {signedIn, "POST /open-boards/{openBoard}/join", ""},
		},
		notForGuests: []string{"listOpenBoards", "getOpenBoard", "joinOpenBoard"},
		keyless:      []string{"starBoard", "unstarBoard", "markBoardOpened"},
		populate: func(w world) {
			w.create("openBoard", "create_board({member}, 'Open')")
			w.app.SQL.Exec(w.fill(`SELECT edit_board({member}, {openBoard}, '{"join_role": "viewer"}')`))
		},
	})
}
