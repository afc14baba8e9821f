package server_test

import "example.com/laneway/internal/testkit"

func init() {
	addSubject(subject{
		rules: map[string]access{
			"getCardByKey":     {viewer, "GET /keys/{cardKey}", ""},
			"lookUpKeys":       {signedIn, "GET /keys?keys={cardKey}", ""},
			"listCardMentions": {viewer, "GET /cards/{card}/mentions", ""},
		},
		populate: func(w world) {
			w.ids["cardKey"] = testkit.Value[string](w.app.SQL, w.fill("SELECT key FROM card_summaries WHERE id = {card}"))
		},
	})
}
