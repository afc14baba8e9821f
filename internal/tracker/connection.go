package tracker

import (
	"context"
	"errors"
	"net/http"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

type NewTracker struct {
	Repository     string `json:"repository" maxLength:"140" pattern:"^[A-Za-z0-9_-]+/\\.*[A-Za-z0-9_-][A-Za-z0-9_.-]*$" patternDescription:"owner/name" example:"acme/website"`
	Token          string `json:"token" maxLength:"1000" pattern:"^[!-~]+$" patternDescription:"a token, with no spaces" example:"github_pat_example" doc:"With read and write access to the repository's issues. It is never shown again."`
	OpenColumnID   int64  `json:"open_column_id" example:"1" doc:"Where new and reopened issues go: a todo or doing column"`
	ClosedColumnID int64  `json:"closed_column_id" example:"3" doc:"Where closed issues go: a done or dropped column"`
	CreateIssues   bool   `json:"create_issues,omitempty" example:"false" doc:"Whether cards added from now on become issues"`
}

type TrackerPatch struct {
	Token          api.Optional[string] `json:"token,omitzero" maxLength:"1000" pattern:"^[!-~]+$" patternDescription:"a token, with no spaces" example:"github_pat_example"`
	OpenColumnID   api.Optional[int64]  `json:"open_column_id,omitzero" example:"1"`
	ClosedColumnID api.Optional[int64]  `json:"closed_column_id,omitzero" example:"3"`
	CreateIssues   api.Optional[bool]   `json:"create_issues,omitzero" example:"true" doc:"Turning it on covers cards added from then on"`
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
		ID: "connectTracker", Tag: tag, Summary: "Connect a board to a GitHub repository", Errors: []int{http.StatusBadGateway},
		Description: "For owners. The token is tried first, and every issue then becomes a card. This replaces any connection that the board had.",
	}, t.connect)
	api.Register(to, "PATCH /boards/{id}/tracker", api.Doc{
		ID: "editTracker", Tag: tag, Summary: "Change a connection's token, columns or creating of issues", Errors: []int{http.StatusBadGateway},
	}, t.edit)
	api.Register(to, "DELETE /boards/{id}/tracker", api.Doc{
		ID: "disconnectTracker", Tag: tag, Summary: "Disconnect a board from GitHub",
		Description: "The token is erased. Cards and issues stay, and are paired as before if the repository is connected again.",
	}, t.disconnect)
	api.Register(to, "POST /boards/{id}/tracker/sync", api.Doc{
		ID: "syncTracker", Tag: tag, Summary: "Sync with GitHub now", Status: http.StatusAccepted,
		Description: "Syncing starts within seconds, unless a rate limit holds it back. Changes that GitHub refused are tried again.",
	}, t.requestSync)
}

func (t *Trackers) connect(ctx context.Context, in *connectInput) (*api.Reply[Tracker], error) {
	if err := t.db.TrackerAuthorize(ctx, dbgen.TrackerAuthorizeParams{Actor: api.UserID(ctx), BoardID: in.ID}); err != nil {
		return nil, err
	}
	found, err := t.tryToken(ctx, in.Body.Token, 0, in.Body.Repository)
	if err != nil {
		return nil, err
	}
	sealed := t.sealToken(in.ID, in.Body.Token)
	return t.change(ctx, in.ID, func(ctx context.Context, q *dbgen.Queries) error {
		return q.TrackerConnect(ctx, dbgen.TrackerConnectParams{
			Actor: api.UserID(ctx), BoardID: in.ID, RepositoryID: found.id, Repository: found.fullName, SealedToken: sealed,
			OpenColumnID: in.Body.OpenColumnID, ClosedColumnID: in.Body.ClosedColumnID, Publish: in.Body.CreateIssues,
		})
	})
}

func (t *Trackers) edit(ctx context.Context, in *editInput) (*api.Reply[Tracker], error) {
	var sealed []byte
	if token := in.Body.Token.Value; token != nil {
		if err := t.db.TrackerAuthorize(ctx, dbgen.TrackerAuthorizeParams{Actor: api.UserID(ctx), BoardID: in.ID}); err != nil {
			return nil, err
		}
		row, err := t.db.TrackerGet(ctx, in.ID)
		if err != nil {
			return nil, api.OrNotFound(err, "connection")
		}
		if _, err := t.tryToken(ctx, *token, row.RepositoryID, row.Repository); err != nil {
			return nil, err
		}
		sealed = t.sealToken(in.ID, *token)
	}
	return t.change(ctx, in.ID, func(ctx context.Context, q *dbgen.Queries) error {
		return q.TrackerEdit(ctx, dbgen.TrackerEditParams{
			Actor: api.UserID(ctx), BoardID: in.ID, SealedToken: sealed,
			OpenColumnID: in.Body.OpenColumnID.Value, ClosedColumnID: in.Body.ClosedColumnID.Value, Publish: in.Body.CreateIssues.Value,
		})
	})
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

// tryToken checks that the token can see the repository.
func (t *Trackers) tryToken(ctx context.Context, token string, id int64, fullName string) (*repository, error) {
	found, err := t.repository(token, id, fullName)
	if err != nil {
		return nil, err
	}
	err = found.identify(ctx)
	f, ok := errors.AsType[*failure](err)
	switch {
	case !ok:
		return found, err
	case f.limited:
		return nil, api.NewProblem(http.StatusBadGateway, "github_unavailable", "This token has reached GitHub's rate limit. Try again later.")
	case f.status == 0 || f.status >= http.StatusInternalServerError:
		return nil, api.NewProblem(http.StatusBadGateway, "github_unavailable", t.failureOf(ctx, f).message)
	}
	return nil, api.NewProblem(http.StatusUnprocessableEntity, "github_refused", f.message)
}
