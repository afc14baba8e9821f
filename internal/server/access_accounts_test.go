package server_test

import "example.com/laneway/internal/testkit"

func init() {
	addSubject(subject{
		rules: map[string]access{
			"getInstance":       {anyone, "GET /instance", ""},
			"register":          {anyone, "POST /auth/register", `{"email":"new{board}@example.com","name":"New","password":"12345678","invitation":"{token}"}`},
			"previewInvitation": {anyone, "POST /auth/invitation", `{"invitation":"{token}"}`},
			"login":             {anyone, "POST /auth/login", `{"email":"bystander@example.com","password":"` + testkit.Password + `"}`},
			"refresh":           {anyone, "POST /auth/refresh", ""},
			"logout":            {anyone, "POST /auth/logout", ""},
			"getMe":             {signedIn, "GET /me", ""},
			"searchUsers":       {signedIn, "GET /users?q=a", ""},
			"createToken":       {signedIn, "POST /tokens", `{"name":"New","scope":"read"}`},
			"listTokens":        {signedIn, "GET /tokens", ""},
			"deleteToken":       {signedIn, "DELETE /tokens/{ownToken}", ""},
			"createInvitation":  {admin, "POST /invitations", `{}`},
			"listInvitations":   {admin, "GET /invitations", ""},
			"deleteInvitation":  {admin, "DELETE /invitations/{invitation}", ""},
			"acceptInvitation":  {signedIn, "POST /me/invitations", `{"invitation":"{boardToken}"}`},

			"startSignOn":      {anyone, "POST /auth/sso/start", `{}`},
			"finishSignOn":     {anyone, "POST /auth/sso/finish", `{"code":"{code}","state":"{state}"}`},
			"previewResetLink": {anyone, "POST /auth/reset-link", `{"reset":"{reset}"}`},
			"resetPassword":    {anyone, "POST /auth/reset", `{"reset":"{reset}","password":"12345678"}`},
			"getMyAccount":     {signedIn, "GET /me/account", ""},
			"editMe":           {signedIn, "PATCH /me", `{"name":"New"}`},
			"changePassword":   {signedIn, "PUT /me/password", `{"current_password":"` + testkit.Password + `","new_password":"` + testkit.Password + `"}`},
			"listAccounts":     {admin, "GET /accounts", ""},
			"editAccount":      {admin, "PATCH /accounts/{colleague}", `{"email":"moved{board}@example.com"}`},
			"createResetLink":  {admin, "POST /accounts/{colleague}/reset-link", ""},
			"handOverBoards":   {admin, "POST /accounts/{leaver}/handover", `{"to_user_id":{colleague}}`},
		},
		sessionOnly: []string{"editMe", "changePassword", "createToken", "deleteToken", "acceptInvitation"},
		keyless:     []string{"changePassword", "createResetLink"},
	})
}
