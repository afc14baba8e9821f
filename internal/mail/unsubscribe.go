package mail

import (
	"context"
	"net/http"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

// OneClickRoute is where mail programs post, as RFC 8058 says. A GET of the same address is the web app's page,
// which changes nothing until its button is pressed, so a scanner that follows links unsubscribes nobody.
const OneClickRoute = "POST /unsubscribe"

type UnsubscribeToken struct {
	Token string `json:"token" maxLength:"200" doc:"The token in a mail's unsubscribe link"`
}

func (m *Mailer) registerUnsubscribe(to *api.API) {
	api.Register(to, "POST /mail/unsubscribe", api.Doc{
		ID: "unsubscribe", Tag: tag, Summary: "Stop mail about notifications", Public: true, Errors: []int{http.StatusForbidden},
	}, func(ctx context.Context, in *struct{ Body UnsubscribeToken }) (*api.Nothing, error) {
		return api.Done(m.db.MailUnsubscribe(ctx, api.HashSecret(in.Body.Token)))
	})
}

func (m *Mailer) ServeOneClick(w http.ResponseWriter, r *http.Request) {
	err := m.db.MailUnsubscribe(r.Context(), api.HashSecret(r.URL.Query().Get("token")))
	if refusal, ok := postgres.Explain(err); ok {
		api.WriteProblem(w, api.NewProblem(refusal.Status, refusal.Code, refusal.Message))
	} else if err != nil {
		m.Log.WarnContext(r.Context(), "unsubscribing failed", "error", err)
		api.WriteProblem(w, api.Busy("Nothing was changed. Try again in a moment."))
	}
}

func (m *Mailer) offerUnsubscribe(ctx context.Context, msg *message, userID int64) error {
	link := api.NewUnsubscribeLink(m.PublicURL)
	msg.Settings, msg.Unsubscribe, msg.secret = m.url("/account"), link.URL, link.Token
	return m.db.MailIssueUnsubscribe(ctx, dbgen.MailIssueUnsubscribeParams{UserID: userID, SecretHash: link.Hash})
}
