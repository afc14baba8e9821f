package mail

import (
	"context"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

type MailPreferences struct {
	Frequency string `json:"frequency" enum:"soon,daily,never" doc:"When unread notifications are mailed: after a few minutes, at 8:00, or not at all"`
	TimeZone  string `json:"time_zone" maxLength:"100" example:"Europe/Berlin" doc:"Where it is 8:00 when the daily digest is sent"`
}

func (m *Mailer) registerPreferences(to *api.API) {
	api.Register(to, "GET /me/mail", api.Doc{ID: "getMailPreferences", Tag: tag, Summary: "See how often the caller gets mail"},
		func(ctx context.Context, _ *api.Nothing) (*api.Reply[MailPreferences], error) {
			return api.Answer(readPreferences(ctx, m.db.Queries, api.UserID(ctx)))
		})
	api.Register(to, "PUT /me/mail", api.Doc{ID: "setMailPreferences", Tag: tag, Summary: "Choose how often the caller gets mail"}, m.setPreferences)
}

func (m *Mailer) setPreferences(ctx context.Context, in *struct{ Body MailPreferences }) (*api.Reply[MailPreferences], error) {
	return api.Answer(postgres.Write(ctx, m.db, postgres.Touches{ReadCommitted: true}, postgres.Then(func(ctx context.Context, q *dbgen.Queries) error {
		return q.MailPreferencesSet(ctx, dbgen.MailPreferencesSetParams{UserID: api.UserID(ctx), Frequency: in.Body.Frequency, TimeZone: &in.Body.TimeZone})
	}, api.UserID(ctx), readPreferences)))
}

func readPreferences(ctx context.Context, q *dbgen.Queries, userID int64) (MailPreferences, error) {
	row, err := q.MailPreferencesGet(ctx, userID)
	return MailPreferences(row), err
}
