package server_test

func init() {
	addSubject(subject{
		rules: map[string]access{
			"listInbox":     {signedIn, "GET /inbox", ""},
			"markInboxRead": {signedIn, "POST /inbox/read", `{"up_to_id":99}`},
		},
		keyless: []string{"markInboxRead"},
	})
}
