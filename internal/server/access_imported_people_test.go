package server_test

func init() {
	addSubject(subject{
		rules: map[string]access{
			"listImportedPeople":  {viewer, "GET /boards/{board}/imported-people", ""},
			"matchImportedPeople": {owner, "POST /boards/{board}/imported-people/match", `{"matches":[{"name":"Secret","user_id":{member}}]}`},
			"claimImportedName":   {commenter, "POST /boards/{board}/imported-people/claim", `{"name":"Secret"}`},
		},
		keyless: []string{"matchImportedPeople", "claimImportedName"},
		populate: func(w world) {
			w.app.SQL.Exec(w.fill(`INSERT INTO imported_people (board_id, name, user_id)
				VALUES ({board}, 'Secret', (SELECT user_id FROM members WHERE board_id = {board} AND user_id = {user}))`))
		},
	})
}
