package server_test

func init() {
	addSubject(subject{
		rules: map[string]access{
			"listComments":  {viewer, "GET /cards/{card}/comments", ""},
			"createComment": {commenter, "POST /cards/{card}/comments", `{"body":"New"}`},
			"editComment":   {commenter, "PATCH /comments/{ownComment}", `{"body":"New"}`},
			"deleteComment": {commenter, "DELETE /comments/{ownComment}", ""},
		},
	})
}
