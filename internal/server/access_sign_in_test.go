package server_test

import (
	"net/http"
	"time"

	"example.com/laneway/internal/testkit"
)

func init() {
	const (
		key      = "N3EXAMPLE7ONLY4Q2ZKD6WBT5HN3EXAM"
		password = `"password":"` + testkit.Password + `"`
	)
	secondFactor := []string{"createSecondFactorKey", "setSecondFactor", "removeSecondFactor", "replaceRecoveryCodes"}
	addSubject(subject{
		rules: map[string]access{
			"loginWithCode":         {anyone, "POST /auth/code", `{"ticket":"{ticket}","code":"{recoveryCode}"}`},
			"createSecondFactorKey": {signedIn, "POST /me/second-factor/key", ""},
			"setSecondFactor":       {signedIn, "PUT /me/second-factor", `{"key":"` + key + `","code":"{appCode}",` + password + `}`},
			"removeSecondFactor":    {signedIn, "DELETE /me/second-factor", `{` + password + `}`},
			"replaceRecoveryCodes":  {signedIn, "POST /me/second-factor/recovery-codes", `{` + password + `}`},
			"resetSecondFactor":     {admin, "DELETE /accounts/{colleague}/second-factor", ""},
			"listSessions":          {signedIn, "GET /me/sessions", ""},
			"endSession":            {signedIn, "DELETE /me/sessions/{ownSession}", ""},
			"endOtherSessions":      {signedIn, "DELETE /me/sessions", ""},
		},
		keyless:     secondFactor,
		sessionOnly: append([]string{"endSession", "endOtherSessions"}, secondFactor...),
		populate: func(w world) {
			w.app.SQL.Exec("DELETE FROM second_factors")
			w.ids["ownSession"] = testkit.Value[int64](w.app.SQL, w.fill(
				"INSERT INTO credentials (user_id, secret_hash, expires_at) VALUES ({user}, 'session {board}', now() + '1 day') RETURNING id"))
		},
		before: map[string]func(world){
			"loginWithCode": func(w world) {
				user := w.app.User(w.fill("Careful {board}"))
				w.ids["recoveryCode"] = user.TurnOnCodes().Recovery[0]
				w.ids["ticket"] = user.Do("POST /auth/login", JSON{"email": user.Email, "password": testkit.Password}).
					Refused(http.StatusForbidden, "code_required").Ticket
			},
			"setSecondFactor": func(w world) { w.ids["appCode"] = testkit.Authenticator{Key: key}.CodeAt(w.maker.T, time.Now()) },
			"replaceRecoveryCodes": func(w world) {
				w.app.SQL.Exec(w.fill("INSERT INTO second_factors VALUES ({user}, '', 0, now(), '{}')"))
			},
		},
	})
}
