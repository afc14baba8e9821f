package mail

import (
	"context"
	"math"
	"net/http"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

type MailServer struct {
	Relay  *string `json:"relay" example:"smtp.example.com:587" doc:"Null on a server that sends no mail"`
	From   *string `json:"from" example:"boards@example.com"`
	Failed int64   `json:"failed" doc:"How many mails in the log have an error"`
}

// LoggedMail leaves out what the mail said, since an admin has no role on other people's boards.
type LoggedMail struct {
	ID            int64      `json:"id"`
	Kind          string     `json:"kind" enum:"notification,invitation,added,reset,test"`
	Address       string     `json:"address" example:"release@example.com"`
	State         string     `json:"state" enum:"sent,pending,failed" doc:"A failed one is not tried again"`
	Attempts      int32      `json:"attempts" example:"1"`
	CreatedAt     time.Time  `json:"created_at"`
	NextAttemptAt *time.Time `json:"next_attempt_at" doc:"Null unless pending"`
	Error         *string    `json:"error" doc:"Why the last attempt failed"`
}

type MailLog struct {
	Mails      []LoggedMail `json:"mails"`
	NextCursor *string      `json:"next_cursor"`
}

type logInput struct {
	api.Paging

	Failed bool `query:"failed" doc:"Only those with an error, even if they will be tried again"`
}

type logKey struct{ Mail int64 }

func (m *Mailer) registerAdmin(to *api.API) {
	adminsOnly := []int{http.StatusForbidden}
	api.Register(to, "GET /mail", api.Doc{
		ID: "getMailServer", Tag: tag, Summary: "See how mail is sent", Description: "For admins.", Errors: adminsOnly,
	}, m.describe)
	api.Register(to, "GET /mail/log", api.Doc{
		ID: "listMails", Tag: tag, Summary: "List mails, latest first", Description: "For admins. They are listed for 14 days.", Errors: adminsOnly,
	}, m.listMails)
	api.Register(to, "POST /mail/test", api.Doc{
		ID: "sendTestMail", Tag: tag, Summary: "Send the caller a test mail", Status: http.StatusAccepted,
		Description: "For signed-in admins. It is tried once, and the log says what came of it.", Errors: []int{http.StatusConflict},
	}, m.sendTest)
}

func (m *Mailer) describe(ctx context.Context, _ *api.Nothing) (*api.Reply[MailServer], error) {
	if err := m.db.UserAuthorizeAdmin(ctx, api.UserID(ctx)); err != nil {
		return nil, err
	}
	failed, err := m.db.MailCountFailed(ctx)
	server := MailServer{Failed: failed}
	if m.Enabled() {
		server.Relay, server.From = new(m.Relay.String()), &m.From.Address
	}
	return api.Answer(server, err)
}

func (m *Mailer) listMails(ctx context.Context, in *logInput) (*api.Reply[MailLog], error) {
	before := logKey{math.MaxInt64}
	if err := in.ReadCursor(&before); err != nil {
		return nil, err
	}
	if err := m.db.UserAuthorizeAdmin(ctx, api.UserID(ctx)); err != nil {
		return nil, err
	}
	rows, err := m.db.MailList(ctx, dbgen.MailListParams{BeforeID: before.Mail, OnlyFailed: in.Failed, PageSize: in.FetchLimit()})
	rows, next := api.CutPage(rows, in.PageSize, func(row dbgen.Mail) logKey { return logKey{row.ID} })
	return api.Answer(MailLog{Mails: api.Map(rows, newLoggedMail), NextCursor: next}, err)
}

func (m *Mailer) sendTest(ctx context.Context, _ *api.Nothing) (*api.Reply[LoggedMail], error) {
	return api.Answer(postgres.Write(ctx, m.db, postgres.Touches{ReadCommitted: true}, func(ctx context.Context, q *dbgen.Queries) (LoggedMail, error) {
		row, err := q.MailQueueTest(ctx, api.CallerOf(ctx).CredentialID)
		if err == nil && !m.Enabled() {
			err = api.ErrMailOff
		}
		return newLoggedMail(row), err
	}))
}

func newLoggedMail(row dbgen.Mail) LoggedMail {
	return LoggedMail{
		ID: row.ID, Kind: row.Kind, Address: row.Address, State: row.State, Attempts: row.Attempts,
		CreatedAt: row.CreatedAt, NextAttemptAt: row.NextAttemptAt, Error: row.Error,
	}
}
