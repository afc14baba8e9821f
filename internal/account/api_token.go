package account

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

// tokenPrefix tells an API token from a JWT, and lets secret scanners find one.
const tokenPrefix = "lwy_"

var errTokenPaused = api.NewProblem(http.StatusForbidden, "token_paused",
	"This API token is paused, because the sign-on provider no longer confirms its owner. It works again when they sign on.")

type NewToken struct {
	Name      string     `json:"name" minLength:"1" maxLength:"200" example:"Nightly report"`
	Scope     string     `json:"scope" enum:"read,write" doc:"A read token can only make GET requests, and watch the socket"`
	ExpiresAt *time.Time `json:"expires_at,omitempty" doc:"Never, if left out"`
	BoardIDs  []int64    `json:"board_ids,omitempty" minItems:"1" maxItems:"500" uniqueItems:"true" doc:"The only boards that it reaches. All of the caller's, if left out."`
}

type Token struct {
	ID         int64      `json:"id" example:"11"`
	Name       string     `json:"name" example:"Nightly report"`
	Scope      string     `json:"scope" enum:"read,write"`
	BoardIDs   []int64    `json:"board_ids" nullable:"true" doc:"Null if it reaches all of its user's boards"`
	CreatedAt  time.Time  `json:"created_at"`
	ExpiresAt  *time.Time `json:"expires_at"`
	LastUsedAt *time.Time `json:"last_used_at" doc:"To within an hour"`
	Paused     bool       `json:"paused" doc:"Until its user signs on again: the provider no longer confirms them"`
}

type CreatedToken struct {
	Token

	Secret string `json:"token" example:"lwy_N3EXAMPLE7ONLY4Q2ZKD6WBT5H" doc:"Shown only now. Send it as a bearer token."`
}

type TokenList struct {
	Tokens []Token `json:"tokens"`
}

func (a *Accounts) registerTokens(to *api.API) {
	const tag = "API tokens"
	api.Register(to, "POST /tokens", api.Doc{
		ID: "createToken", Tag: tag, Summary: "Make an API token", Status: http.StatusCreated,
		Description: "It acts as the caller, who must have signed in: one API token cannot make another.",
		Errors:      []int{http.StatusForbidden, http.StatusConflict},
	}, a.createToken)
	api.Register(to, "GET /tokens", api.Doc{ID: "listTokens", Tag: tag, Summary: "List the caller's API tokens"}, a.listTokens)
	api.Register(to, "DELETE /tokens/{id}", api.Doc{
		ID: "deleteToken", Tag: tag, Summary: "Revoke an API token", Description: "At once, on every instance and socket.",
	}, a.deleteToken)
}

func (a *Accounts) createToken(ctx context.Context, in *struct{ Body NewToken }) (*api.Reply[CreatedToken], error) {
	random, _ := newSecret()
	secret := tokenPrefix + random
	token, err := postgres.Write(ctx, a.db, postgres.Touches{ReadCommitted: true}, func(ctx context.Context, q *dbgen.Queries) (Token, error) {
		id, err := q.TokenCreate(ctx, dbgen.TokenCreateParams{
			CredentialID: credentialID(ctx), SecretHash: api.HashSecret(secret),
			Name: in.Body.Name, Scope: in.Body.Scope, ExpiresAt: in.Body.ExpiresAt, BoardIDs: in.Body.BoardIDs,
		})
		if err != nil {
			return Token{}, err
		}
		row, err := q.TokenGet(ctx, id)
		return newToken(row), err
	})
	return api.Answer(CreatedToken{Token: token, Secret: secret}, cmp.Or(err, api.RefuseRepeatedSecret(ctx, "token", token.ID)))
}

func (a *Accounts) listTokens(ctx context.Context, _ *api.Nothing) (*api.Reply[TokenList], error) {
	rows, err := a.db.TokenList(ctx, api.UserID(ctx))
	return api.Answer(TokenList{Tokens: api.Map(rows, newToken)}, err)
}

func (a *Accounts) deleteToken(ctx context.Context, in *api.PathID) (*api.Nothing, error) {
	return api.Done(postgres.Exec(ctx, a.db, postgres.Touches{ReadCommitted: true}, func(ctx context.Context, q *dbgen.Queries) error {
		return q.TokenDelete(ctx, dbgen.TokenDeleteParams{CredentialID: credentialID(ctx), TokenID: in.ID})
	}))
}

func (a *Accounts) authenticateAPIToken(ctx context.Context, secret string) (api.Caller, error) {
	row, err := a.tokens.Get(ctx, api.HashSecret(secret))
	if errors.Is(err, pgx.ErrNoRows) {
		err = api.ErrUnauthenticated
	} else if row.Paused {
		err = errTokenPaused
	}
	return api.Caller{
		UserID: row.UserID, CredentialID: row.ID, TokenName: row.Name, ReadOnly: row.ReadOnly, BoardIDs: row.BoardIDs, ExpiresAt: row.ExpiresAt,
	}, err
}

func useTokens(ctx context.Context, q *dbgen.Queries, hashes [][]byte) (map[int]dbgen.TokenUseEachRow, error) {
	rows, err := q.TokenUseEach(ctx, hashes)
	return api.ByKey(rows, func(row dbgen.TokenUseEachRow) int { return int(row.Index) }), err
}

func newToken(row dbgen.APIToken) Token {
	token := Token{
		ID: row.ID, Name: row.Name, Scope: row.Scope, BoardIDs: row.BoardIDs, CreatedAt: row.CreatedAt, LastUsedAt: row.LastUsedAt, Paused: row.Paused,
	}
	if row.Expires {
		token.ExpiresAt = &row.ExpiresAt
	}
	return token
}
