package server_test

func init() {
	addSubject(subject{
		rules: map[string]access{
			"getPublicLink":    {owner, "GET /boards/{board}/public-link", ""},
			"createPublicLink": {owner, "POST /boards/{board}/public-link", `{"replace":true}`},
			"revokePublicLink": {owner, "DELETE /boards/{board}/public-link", ""},

			"getPublicBoard":  {visitor, "GET /public/board", ""},
			"listPublicCards": {visitor, "GET /public/columns/{column}/cards", ""},
			"getPublicCard":   {visitor, "GET /public/cards/{card}", ""},
			"getPublicImage":  {visitor, "GET /public/images/{attachment}", ""},
		},
		populate: func(w world) {
			w.ids["link"] = w.fill("link{board}")
			w.app.SQL.Exec(w.fill("SELECT create_public_link({member}, {board}, sha256('{link}'), '', false), set_cover({member}, {card}, {attachment})"))
		},
	})
}
