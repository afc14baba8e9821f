package server_test

func init() {
	addSubject(subject{
		rules: map[string]access{
			"listTimeZones": {signedIn, "GET /time-zones?local=UTC", ""},

			"listBoards":   {signedIn, "GET /boards", ""},
			"createBoard":  {signedIn, "POST /boards", `{"name":"New"}`},
			"getBoard":     {viewer, "GET /boards/{board}", ""},
			"editBoard":    {owner, "PATCH /boards/{board}", `{"name":"New"}`},
			"archiveBoard": {owner, "POST /boards/{board}/archive", ""},
			"restoreBoard": {owner, "POST /boards/{archivedBoard}/restore", ""},
			"deleteBoard":  {owner, "DELETE /boards/{archivedBoard}", ""},
			"setMember":    {owner, "PUT /boards/{board}/members/{member}", `{"role":"owner"}`},
			"removeMember": {owner, "DELETE /boards/{board}/members/{member}", ""},
			"createLabel":  {editor, "POST /boards/{board}/labels", `{"name":"New"}`},
			"editLabel":    {editor, "PATCH /labels/{label}", `{"name":"New"}`},
			"deleteLabel":  {editor, "DELETE /labels/{label}", ""},

			"createColumn":  {editor, "POST /boards/{board}/columns", `{"name":"New"}`},
			"editColumn":    {editor, "PATCH /columns/{column}", `{"name":"New"}`},
			"moveColumn":    {editor, "POST /columns/{column}/move", `{}`},
			"archiveColumn": {editor, "POST /columns/{column}/archive", ""},
			"restoreColumn": {editor, "POST /columns/{archivedColumn}/restore", ""},
			"deleteColumn":  {owner, "DELETE /columns/{archivedColumn}", ""},
		},
		notForGuests: []string{"createBoard"},
	})
}
