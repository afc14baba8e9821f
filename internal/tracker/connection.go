package tracker

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

type NewTracker struct {
	TrackerSettings

	Provider   string `json:"provider,omitempty" enum:"github,gitea,forgejo" example:"github" doc:"GitHub, if left out"`
	ServerURL  string `json:"server_url,omitempty" maxLength:"300" doc:"For Gitea and Forgejo only, such as https://codeberg.org"`
	Repository string `json:"repository" maxLength:"140" pattern:"^[A-Za-z0-9_-][A-Za-z0-9_.-]*/\\.*[A-Za-z0-9_-][A-Za-z0-9_.-]*$" patternDescription:"owner/name" example:"acme/website"`
	Token      string `json:"token" maxLength:"1000" pattern:"^[!-~]+$" patternDescription:"a token, with no spaces" example:"github_pat_example" doc:"It must read and write the repository's issues to sync them, and read its pull requests and contents to follow those. It is never shown again."`
}

type TrackerSettings struct {
	SyncIssues     api.Optional[bool]   `json:"sync_issues,omitzero" example:"true" doc:"On, unless it is turned off. It needs the next two columns."`
	OpenColumnID   api.Optional[int64]  `json:"open_column_id,omitzero" example:"1" doc:"Where new and reopened issues go: a todo or doing column"`
	ClosedColumnID api.Optional[int64]  `json:"closed_column_id,omitzero" example:"3" doc:"Where closed issues go: a done or dropped column"`
	CreateIssues   api.Optional[bool]   `json:"create_issues,omitzero" example:"false" doc:"Whether cards added from now on become issues"`
	SyncComments   api.Optional[bool]   `json:"sync_comments,omitzero" example:"false" doc:"Whether issues' comments come to their cards, and members' comments from now on go to the issues"`
	PullRequests   api.Optional[bool]   `json:"pull_requests,omitzero" example:"false" doc:"Whether branches and pull requests show on the cards that they name"`
	ReviewColumnID api.Clearable[int64] `json:"review_column_id,omitzero" example:"2" doc:"Where a card goes when its pull request is opened. With null, it stays."`
	MergedColumnID api.Clearable[int64] `json:"merged_column_id,omitzero" example:"3" doc:"Where a card goes when its last open pull request is merged. With null, it stays."`
}

type TrackerPatch struct {
	TrackerSettings

	Token api.Optional[string] `json:"token,omitzero" maxLength:"1000" pattern:"^[!-~]+$" patternDescription:"a token, with no spaces" example:"github_pat_example"`
}

type connectInput struct {
	api.PathID

	Body NewTracker
}

type editInput struct {
	api.PathID

	Body TrackerPatch
}

func (t *Trackers) registerConnection(to *api.API) {
	api.Register(to, "PUT /boards/{id}/tracker", api.Doc{
		ID: "connectTracker", Tag: tag, Summary: "Connect a board to a repository on GitHub, Gitea or Forgejo", Errors: []int{http.StatusBadGateway},
		Description: "For owners. The token is tried first, and every issue then becomes a card, unless sync_issues is false. This replaces any connection that the board had.",
	}, t.connect)
	api.Register(to, "PATCH /boards/{id}/tracker", api.Doc{
		ID: "editTracker", Tag: tag, Summary: "Change a connection's token or settings", Errors: []int{http.StatusBadGateway},
	}, t.edit)
	api.Register(to, "DELETE /boards/{id}/tracker", api.Doc{
		ID: "disconnectTracker", Tag: tag, Summary: "Disconnect a board from its repository",
		Description: "The token is erased. Cards and issues stay, and are paired as before if the repository is connected again.",
	}, t.disconnect)
	api.Register(to, "POST /boards/{id}/tracker/sync", api.Doc{
		ID: "syncTracker", Tag: tag, Summary: "Sync with the repository now", Status: http.StatusAccepted,
		Description: "Syncing starts within seconds, unless a rate limit holds it back. Changes that the provider refused are tried again.",
	}, t.requestSync)
}

func (t *Trackers) connect(ctx context.Context, in *connectInput) (*api.Reply[Tracker], error) {
	if err := t.db.TrackerAuthorize(ctx, dbgen.TrackerAuthorizeParams{Actor: api.UserID(ctx), BoardID: in.ID}); err != nil {
		return nil, err
	}
	r, err := in.Body.repository()
	if err != nil {
		return nil, err
	}
	settings := in.Body.TrackerSettings
	if err := t.tryToken(ctx, r, in.Body.Token, valueOr(settings.SyncIssues, true), valueOr(settings.PullRequests, false)); err != nil {
		return nil, err
	}
	sealed := t.options.Vault.Seal(t.tokenScope(in.ID, r), in.Body.Token)
	return t.change(ctx, in.ID, func(ctx context.Context, q *dbgen.Queries) error {
		return q.TrackerConnect(ctx, dbgen.TrackerConnectParams{
			Actor: api.UserID(ctx), BoardID: in.ID, Repository: api.JSON(r), SealedToken: sealed, Settings: api.JSON(settings),
		})
	})
}

func (n NewTracker) repository() (*repository, error) {
	r := &repository{Provider: cmp.Or(n.Provider, gitHub), Name: n.Repository}
	u, err := url.Parse(n.ServerURL)
	switch {
	case r.Provider == gitHub && n.ServerURL != "":
		return nil, api.NewProblem(http.StatusUnprocessableEntity, "invalid", "GitHub takes no server_url, since the server's operator sets its address.")
	case r.Provider == gitHub:
	case err != nil || u.Scheme != "https" && u.Scheme != "http" || u.Hostname() == "" || u.User != nil || strings.ContainsAny(n.ServerURL, "?#"):
		return nil, api.NewProblem(http.StatusUnprocessableEntity, "invalid", "Give the server's plain address, such as https://git.example.com.")
	default:
		u.Host = strings.ToLower(u.Host)
		r.ServerURL = strings.TrimSuffix(strings.TrimRight(u.String(), "/"), "/api/v1")
	}
	r.Host = hostOf(r.ServerURL)
	return r, nil
}

func valueOr(setting api.Optional[bool], otherwise bool) bool {
	return *cmp.Or(setting.Value, &otherwise)
}

func (t *Trackers) edit(ctx context.Context, in *editInput) (*api.Reply[Tracker], error) {
	if err := t.db.TrackerAuthorize(ctx, dbgen.TrackerAuthorizeParams{Actor: api.UserID(ctx), BoardID: in.ID}); err != nil {
		return nil, err
	}
	sealed, err := t.tryPatch(ctx, in.ID, in.Body)
	if err != nil {
		return nil, err
	}
	return t.change(ctx, in.ID, func(ctx context.Context, q *dbgen.Queries) error {
		return q.TrackerEdit(ctx, dbgen.TrackerEditParams{
			Actor: api.UserID(ctx), BoardID: in.ID, SealedToken: sealed, Settings: api.JSON(in.Body.TrackerSettings),
		})
	})
}

// tryPatch tries the token if it is new, or has more to do. It returns a new one, sealed.
func (t *Trackers) tryPatch(ctx context.Context, boardID int64, patch TrackerPatch) (sealed []byte, err error) {
	row, err := t.db.TrackerGet(ctx, boardID)
	if err != nil {
		return nil, api.OrNotFound(err, "connection")
	}
	r := &repository{Provider: row.Provider, ServerURL: row.ServerURL, ID: row.RepositoryID, Name: row.Repository}
	issues, pulls := valueOr(patch.SyncIssues, row.SyncIssues), valueOr(patch.PullRequests, row.PullRequests)
	if token := patch.Token.Value; token != nil {
		return t.options.Vault.Seal(t.tokenScope(boardID, r), *token), t.tryToken(ctx, r, *token, issues, pulls)
	}
	if token, ok := t.options.Vault.Open(t.tokenScope(boardID, r), row.SealedToken); ok && (issues && !row.SyncIssues || pulls && !row.PullRequests) {
		return nil, t.tryToken(ctx, r, token, issues, pulls)
	}
	return nil, nil
}

func (t *Trackers) requestSync(ctx context.Context, in *api.PathID) (*api.Reply[Tracker], error) {
	return t.change(ctx, in.ID, func(ctx context.Context, q *dbgen.Queries) error {
		return q.TrackerRequestSync(ctx, dbgen.TrackerRequestSyncParams{Actor: api.UserID(ctx), BoardID: in.ID})
	})
}

func (t *Trackers) disconnect(ctx context.Context, in *api.PathID) (*api.Nothing, error) {
	return api.Done(postgres.Exec(ctx, t.db, api.Touches(ctx, "boards", in.ID), func(ctx context.Context, q *dbgen.Queries) error {
		return q.TrackerDisconnect(ctx, dbgen.TrackerDisconnectParams{Actor: api.UserID(ctx), BoardID: in.ID})
	}))
}

func (t *Trackers) change(ctx context.Context, boardID int64, command postgres.Command) (*api.Reply[Tracker], error) {
	return api.Answer(postgres.Write(ctx, t.db, api.Touches(ctx, "boards", boardID), postgres.Then(command, boardID, t.read)))
}

// tryToken checks that the token can see what it is wanted for, and fills in the repository.
func (t *Trackers) tryToken(ctx context.Context, r *repository, token string, issues, pulls bool) error {
	p, err := r.kind().open(t, r, token)
	if err == nil {
		err = p.identify(ctx)
	}
	if err == nil && issues && r.issuesOff {
		err = errIssuesOff
	}
	if err == nil && issues {
		_, err = p.listIssues(ctx, listing{since: time.Now()})
	}
	if err == nil && pulls {
		if _, err = p.listPullRequests(ctx, listing{since: time.Now()}); err == nil {
			_, err = p.listBranches(ctx, "")
		}
		err = explainCodeAccess(err)
	}

	code := "tracker"
	if r.Provider == gitHub {
		code = gitHub
	}
	f, ok := errors.AsType[*failure](err)
	switch {
	case !ok:
		return err
	case f.limited:
		return api.NewProblem(http.StatusBadGateway, code+"_unavailable", "This token has reached "+r.providerName()+"'s rate limit. Try again later.")
	case f.status == 0 || f.status >= http.StatusInternalServerError:
		return api.NewProblem(http.StatusBadGateway, code+"_unavailable", t.failureOf(ctx, r, f).message)
	}
	return api.NewProblem(http.StatusUnprocessableEntity, code+"_refused", f.message)
}
