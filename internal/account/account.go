// Package account is users, sign-ins, API tokens and invitations.
package account

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"net/url"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

const tag = "Accounts"

type Options struct {
	PublicURL        url.URL
	SigningKey       []byte
	AccessTokenTTL   time.Duration
	OpenRegistration bool
	Version          string
}

type Accounts struct {
	Options

	db *postgres.DB
}

func New(db *postgres.DB, options Options) *Accounts { return &Accounts{Options: options, db: db} }

func (a *Accounts) Register(to *api.API) {
	a.registerInstance(to)
	a.registerSignUp(to)
	a.registerSignIn(to)
	a.registerSessions(to)
	a.registerUsers(to)
	a.registerTokens(to)
	a.registerInvitations(to)
}

type Instance struct {
	Version          string `json:"version"`
	OpenRegistration bool   `json:"open_registration" doc:"Whether people can join without an invitation"`
	NeedsSetup       bool   `json:"needs_setup" doc:"There is no admin yet. The server prints a link that creates one."`
}

func (a *Accounts) registerInstance(to *api.API) {
	api.Register(to, "GET /instance", api.Doc{
		ID: "getInstance", Tag: tag, Summary: "Describe this server", Public: true,
	}, func(ctx context.Context, _ *api.Nothing) (*api.Reply[Instance], error) {
		hasAdmin, err := a.db.UserAdminExists(ctx)
		return api.Answer(Instance{Version: a.Version, OpenRegistration: a.OpenRegistration, NeedsSetup: !hasAdmin}, err)
	})
}

type User struct {
	api.Person

	Email   string `json:"email" example:"release@example.com"`
	IsAdmin bool   `json:"is_admin"`
}

func newUser(row dbgen.User) User {
	return User{Person: api.Person{ID: row.ID, Name: row.Name, Handle: row.Handle}, Email: row.Email, IsAdmin: row.IsAdmin}
}

func readUser(ctx context.Context, q *dbgen.Queries, id int64) (User, error) {
	row, err := q.UserGet(ctx, id)
	return newUser(row), err
}

// newSecret makes a session's or an invitation's secret. Only the hash is stored.
func newSecret() (secret string, hash []byte) {
	secret = rand.Text()
	return secret, hashSecret(secret)
}

// A fast hash will do, since secrets are random and cannot be guessed as passwords can.
func hashSecret(secret string) []byte {
	hash := sha256.Sum256([]byte(secret))
	return hash[:]
}
