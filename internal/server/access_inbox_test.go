package server_test

func init() {
	addSubject(subject{
		rules: map[string]access{
			"listInbox":       {signedIn, "GET /inbox", ""},
			"markInboxRead":   {signedIn, "POST /inbox/read", `{"up_to_id":99}`},
			"listInboxGroups": {signedIn, "GET /inbox/groups", ""},
			"markInboxUnread": {signedIn, "POST /inbox/unread", `{"ids":[99]}`},

			"getCardWatch":  {viewer, "GET /cards/{card}/watch", ""},
			"watchCard":     {viewer, "PUT /cards/{card}/watch", ""},
			"unwatchCard":   {viewer, "DELETE /cards/{card}/watch", ""},
			"getBoardWatch": {viewer, "GET /boards/{board}/watch", ""},
			"watchBoard":    {viewer, "PUT /boards/{board}/watch", ""},
			"unwatchBoard":  {viewer, "DELETE /boards/{board}/watch", ""},
		},
		keyless: []string{"markInboxRead", "markInboxUnread"},
	})
}
