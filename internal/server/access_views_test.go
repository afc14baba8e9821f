package server_test

// Who may change a team's view has nothing to do with a board's roles, and is tested in package savedview.
func init() {
	addSubject(subject{
		rules: map[string]access{
			"listAllCards":       {signedIn, "GET /all-cards", ""},
			"listAllCardsLabels": {signedIn, "GET /all-cards/labels", ""},

			"listViews":       {signedIn, "GET /views", ""},
			"createView":      {signedIn, "POST /views", `{"name":"New","settings":{"due":"overdue"}}`},
			"listBoardViews":  {viewer, "GET /boards/{board}/views", ""},
			"createBoardView": {editor, "POST /boards/{board}/views", `{"name":"New","settings":{},"shared":true}`},
			"editView":        {editor, "PATCH /views/{view}", `{"name":"New"}`},
			"deleteView":      {editor, "DELETE /views/{view}", ""},

			"createCalendarFeed": {viewer, "POST /views/{view}/calendar-feed", ""},
			"listCalendarFeeds":  {signedIn, "GET /calendar-feeds", ""},
			"revokeCalendarFeed": {signedIn, "DELETE /calendar-feeds/{ownFeed}", ""},
			"readCalendarFeed":   {anyone, "GET /calendar.ics?token=feed{board}", ""},
		},
		keyless:     []string{"createCalendarFeed"},
		sessionOnly: []string{"createCalendarFeed", "revokeCalendarFeed"},
		populate: func(w world) {
			w.create("view", "create_saved_view({member}, {board}, 'Secret', jsonb_build_object(), true, NULL)")
			w.ids["ownFeed"] = 0
		},
		before: map[string]func(world){"revokeCalendarFeed": addFeed, "readCalendarFeed": addFeed},
	})
}

// addFeed is not in every world, since a user can have only so many views.
func addFeed(w world) {
	w.create("ownView", "create_saved_view({user}, NULL, 'Own', jsonb_build_object('q', 'absent'), false, NULL)")
	w.app.SQL.Exec(w.fill(`
		DELETE FROM credentials WHERE secret_hash = sha256('feed{board}');
		INSERT INTO credentials (user_id, kind, name, secret_hash, expires_at, view_id)
		VALUES ({user}, 'calendar', 'Own', sha256('feed{board}'), '9999-01-01Z', {ownView})`))
	w.create("ownFeed", "id FROM credentials WHERE view_id = {ownView}")
}
