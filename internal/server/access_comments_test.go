package server_test

func init() {
	addSubject(subject{
		rules: map[string]access{
			"listComments":  {viewer, "GET /cards/{card}/comments", ""},
			"createComment": {commenter, "POST /cards/{card}/comments", `{"body":"New"}`},
			"editComment":   {commenter, "PATCH /comments/{ownComment}", `{"body":"New"}`},
			"deleteComment": {commenter, "DELETE /comments/{ownComment}", ""},

			"addReaction":    {commenter, "PUT /comments/{ownComment}/reactions/eyes", ""},
			"removeReaction": {commenter, "DELETE /comments/{ownComment}/reactions/eyes", ""},
		},
	})
}
