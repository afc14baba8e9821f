package server_test

func init() {
	addSubject(subject{
		rules: map[string]access{
			"listComments":  {viewer, "GET /cards/{card}/comments", ""},
			"createComment": {commenter, "POST /cards/{card}/comments", `{"body":"New"}`},
			"editComment":   {commenter, "PATCH /comments/{ownComment}", `{"body":"New"}`},
			"deleteComment": {commenter, "DELETE /comments/{ownComment}", ""},

			"addReaction":    {commenter, "PUT /comments/{ownComment}/reactions/{emoji}", ""},
			"removeReaction": {commenter, "DELETE /comments/{ownComment}/reactions/{emoji}", ""},
		},
		populate: func(w world) { w.ids["emoji"] = "eyes" },
	})
}
