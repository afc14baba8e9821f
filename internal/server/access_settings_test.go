package server_test

func init() {
	addSubject(subject{
		rules: map[string]access{
			"getSettings":  {signedIn, "GET /settings", ""},
			"editSettings": {admin, "PATCH /settings", `{"public_links":true}`},
		},
	})
}
