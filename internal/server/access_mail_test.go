package server_test

import "example.com/laneway/internal/testkit"

func init() {
	addSubject(subject{
		rules: map[string]access{
			"forgotPassword":       {anyone, "POST /auth/forgot-password", `{"email":"stranger@example.com"}`},
			"unsubscribe":          {anyone, "POST /mail/unsubscribe", `{"token":"unsubscribe{board}"}`},
			"getMailPreferences":   {signedIn, "GET /me/mail", ""},
			"setMailPreferences":   {signedIn, "PUT /me/mail", `{"frequency":"daily","time_zone":"UTC"}`},
			"getMailServer":        {admin, "GET /mail", ""},
			"listMails":            {admin, "GET /mail/log", ""},
			"sendTestMail":         {admin, "POST /mail/test", ""},
			"inviteAddresses":      {admin, "POST /invitations/batch", `{"addresses":"invited{board}@example.com"}`},
			"renewInvitation":      {admin, "POST /invitations/{ownInvitation}/renew", `{}`},
			"listBoardInvitations": {owner, "GET /boards/{board}/invitations", ""},
		},
		populate: func(w world) {
			w.app.SQL.Exec(w.fill("INSERT INTO unsubscribe_links VALUES (sha256('unsubscribe{board}'), {member})"))
			w.ids["ownInvitation"] = testkit.Value[int64](w.app.SQL, w.fill(`INSERT INTO invitations (secret_hash, invited_by, email)
				VALUES (sha256('own{board}'), {user}, 'own{board}@example.com') RETURNING id`))
		},
	})
}
