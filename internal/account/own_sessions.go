package account

import (
	"cmp"
	"context"
	"time"

	"github.com/mileusna/useragent"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

type ListedSession struct {
	ID         int64     `json:"id" example:"12"`
	Current    bool      `json:"current" doc:"Whether this request came from it"`
	Browser    string    `json:"browser" example:"Firefox on Linux" doc:"As the client describes itself, so it may be untrue"`
	Address    string    `json:"address" example:"192.0.2.1" doc:"At its last use"`
	BySignOn   bool      `json:"by_sign_on" doc:"Whether it came from the single sign-on provider"`
	CreatedAt  time.Time `json:"created_at"`
	LastUsedAt time.Time `json:"last_used_at" doc:"When it last got an access token"`
}

type SessionPage struct {
	Sessions   []ListedSession `json:"sessions"`
	NextCursor *string         `json:"next_cursor"`
}

type listSessionsInput struct{ api.Paging }

type sessionKey struct {
	Rank int64 `json:"session"`
}

func (a *Accounts) registerOwnSessions(to *api.API) {
	api.Register(to, "GET /me/sessions", api.Doc{
		ID: "listSessions", Tag: tag, Summary: "List where the caller is signed in", Description: "The current session first, then the newest.",
	}, a.listSessions)
	api.Register(to, "DELETE /me/sessions/{id}", api.Doc{
		ID: "endSession", Tag: tag, Summary: "End one of the caller's sessions",
		Description: "At once, on every instance and socket. Not with an API token.",
	}, a.endSession)
	api.Register(to, "DELETE /me/sessions", api.Doc{
		ID: "endOtherSessions", Tag: tag, Summary: "End all of the caller's sessions but this one",
		Description: "API tokens go on. Not with an API token.",
	}, a.endOtherSessions)
}

func (a *Accounts) listSessions(ctx context.Context, in *listSessionsInput) (*api.Reply[SessionPage], error) {
	var after sessionKey
	if err := in.ReadCursor(&after); err != nil {
		return nil, err
	}
	rows, err := a.db.SessionList(ctx, dbgen.SessionListParams{
		UserID: api.UserID(ctx), CredentialID: credentialID(ctx), AfterRank: after.Rank, RowLimit: in.FetchLimit(),
	})
	rows, next := api.CutPage(rows, in.PageSize, func(row dbgen.SessionListRow) sessionKey { return sessionKey{row.Rank} })
	return api.Answer(SessionPage{NextCursor: next, Sessions: api.Map(rows, func(row dbgen.SessionListRow) ListedSession {
		return ListedSession{
			ID: row.ID, Current: row.ID == credentialID(ctx), Browser: describeBrowser(row.UserAgent), Address: row.Address,
			BySignOn: row.BySignOn, CreatedAt: row.CreatedAt, LastUsedAt: row.LastUsedAt,
		}
	})}, err)
}

func describeBrowser(userAgent string) string {
	parsed := useragent.Parse(userAgent)
	name := cmp.Or(parsed.Name, "Unknown browser")
	if parsed.OS == "" {
		return name
	}
	return name + " on " + parsed.OS
}

func (a *Accounts) endSession(ctx context.Context, in *api.PathID) (*api.Nothing, error) {
	return api.Done(postgres.Exec(ctx, a.db, postgres.Touches{ReadCommitted: true}, func(ctx context.Context, q *dbgen.Queries) error {
		return q.SessionEnd(ctx, dbgen.SessionEndParams{CredentialID: credentialID(ctx), SessionID: in.ID})
	}))
}

func (a *Accounts) endOtherSessions(ctx context.Context, _ *api.Nothing) (*api.Nothing, error) {
	return api.Done(postgres.Exec(ctx, a.db, postgres.Touches{ReadCommitted: true}, func(ctx context.Context, q *dbgen.Queries) error {
		return q.SessionEndOthers(ctx, credentialID(ctx))
	}))
}
