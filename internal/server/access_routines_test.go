package server_test

func init() {
	addSubject(subject{
		rules: map[string]access{
			"copyCard":           {editor, "POST /cards/{card}/copy", `{"with_children":true}`},
			"copyColumn":         {editor, "POST /columns/{column}/copy", `{"with_cards":true}`},
			"copyBoard":          {signedIn, "POST /boards/copy", `{"board_id":{boardTemplate}}`},
			"listBoardTemplates": {signedIn, "GET /board-templates", ""},

			"listCardTemplates":  {viewer, "GET /boards/{board}/card-templates", ""},
			"createCardTemplate": {editor, "POST /boards/{board}/card-templates", `{"name":"New"}`},
			"editCardTemplate":   {editor, "PATCH /card-templates/{cardTemplate}", `{"name":"New"}`},
			"deleteCardTemplate": {editor, "DELETE /card-templates/{cardTemplate}", ""},

			"listSchedules":   {viewer, "GET /boards/{board}/schedules", ""},
			"previewSchedule": {viewer, "GET /boards/{board}/schedule-dates?frequency=daily", ""},
			"createSchedule": {
				editor, "POST /boards/{board}/schedules", `{"template_id":{cardTemplate},"column_id":{column},"frequency":"daily","paused":true}`,
			},
			"editSchedule":   {editor, "PATCH /schedules/{schedule}", `{"every":2}`},
			"deleteSchedule": {editor, "DELETE /schedules/{schedule}", ""},
		},
		notForGuests: []string{"copyBoard", "listBoardTemplates"},
		populate: func(w world) {
			w.create("boardTemplate", "create_board({member}, 'Template')")
			w.app.SQL.Exec(w.fill(`SELECT edit_board({member}, {boardTemplate}, '{"join_role": "viewer", "is_template": true}')`))
			w.create("cardTemplate", `create_card_template({member}, {board}, '{"name": "Secret"}')`)
			w.create("schedule", `create_schedule({member}, {board}, '{"template_id": {cardTemplate}, "column_id": {column}, "frequency": "daily", "paused": true}')`)
		},
	})
}
