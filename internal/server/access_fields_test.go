package server_test

func init() {
	addSubject(subject{
		rules: map[string]access{
			"createField":       {editor, "POST /boards/{board}/fields", `{"name":"New","type":"select","options":["New"]}`},
			"editField":         {editor, "PATCH /fields/{field}", `{"name":"New"}`},
			"countFieldUse":     {viewer, "GET /fields/{field}/use", ""},
			"removeField":       {editor, "DELETE /fields/{field}", ""},
			"restoreField":      {editor, "POST /fields/{removedField}/restore", ""},
			"listRemovedFields": {viewer, "GET /boards/{board}/removed-fields", ""},

			"addFieldOption":      {editor, "POST /fields/{field}/options", `{"name":"New"}`},
			"renameFieldOption":   {editor, "PATCH /field-options/{option}", `{"name":"New"}`},
			"countFieldOptionUse": {viewer, "GET /field-options/{option}/use", ""},
			"removeFieldOption":   {editor, "DELETE /field-options/{option}", ""},
			"restoreFieldOption":  {editor, "POST /field-options/{removedOption}/restore", ""},
		},
		populate: func(w world) {
			w.create("field", "create_field({member}, {board}, 'Secret', 'select')")
			w.create("removedField", "create_field({member}, {board}, 'Secret too', 'text')")
			w.create("option", "add_field_option({member}, {field}, 'Secret')")
			w.create("removedOption", "add_field_option({member}, {field}, 'Secret too')")
			w.app.SQL.Exec(w.fill("SELECT set_field_removed({member}, {removedField}, true), set_field_option_removed({member}, {removedOption}, true)"))
		},
	})
}
