// Package account is users, the ways they sign in, their API tokens, and what admins do with accounts.
package account

import (
	"context"
	"crypto/rand"
	"log/slog"
	"net/url"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
	"example.com/laneway/internal/vault"
)

const tag = "Accounts"

type Options struct {
	PublicURL        url.URL
	SigningKey       []byte
	AccessTokenTTL   time.Duration
	OpenRegistration bool
	Mail             bool // whether there is a mail server
	SignOn           SignOnSettings
	Vault            vault.Vault
	Version          string
	MaxUpload        int64
	BoardQuota       int64
	Log              *slog.Logger
}

type Accounts struct {
	Options

	db       *postgres.DB
	provider *provider
	sessions *postgres.Lookup[int64, dbgen.SessionFindEachRow]
	tokens   *postgres.Lookup[[]byte, dbgen.TokenUseEachRow]
}

func New(db *postgres.DB, options Options) *Accounts {
	return &Accounts{
		Options: options, db: db, provider: newProvider(options.SignOn, options.PublicURL.String()+"/sso", options.Log),
		sessions: postgres.NewLookup(db, findSessions), tokens: postgres.NewLookup(db, useTokens),
	}
}

func (a *Accounts) Register(to *api.API) {
	a.registerInstance(to)
	a.registerSignUp(to)
	a.registerSignIn(to)
	a.registerCodeStep(to)
	a.registerSignOn(to)
	a.registerSessions(to)
	a.registerOwnSessions(to)
	a.registerSecondFactor(to)
	a.registerUsers(to)
	a.registerOwnAccount(to)
	a.registerTokens(to)
	a.registerInvitations(to)
	a.registerInviteAddresses(to)
	a.registerJoinBoard(to)
	a.registerAdmin(to)
	a.registerSettings(to)
	a.registerResetLinks(to)
	a.registerForgotPassword(to)
}

type Instance struct {
	Version          string  `json:"version"`
	OpenRegistration bool    `json:"open_registration" doc:"Whether people can join without an invitation"`
	NeedsSetup       bool    `json:"needs_setup" doc:"There is no admin yet. The server prints a link that creates one."`
	Passwords        bool    `json:"passwords" doc:"Whether people can sign in with a password"`
	Mail             bool    `json:"mail" doc:"Whether it can send mail"`
	SignOn           *string `json:"sign_on" doc:"The name of the single sign-on provider, if there is one"`
	MaxUpload        int64   `json:"max_upload" example:"104857600" doc:"The most bytes in one attached file"`
	BoardQuota       int64   `json:"board_quota" example:"10737418240" doc:"The most bytes in all of a board's files"`
}

func (a *Accounts) registerInstance(to *api.API) {
	api.Register(to, "GET /instance", api.Doc{
		ID: "getInstance", Tag: tag, Summary: "Describe this server", Public: true,
	}, func(ctx context.Context, _ *api.Nothing) (*api.Reply[Instance], error) {
		hasAdmin, err := a.db.UserAdminExists(ctx)
		instance := Instance{Version: a.Version, OpenRegistration: a.OpenRegistration, NeedsSetup: !hasAdmin, Passwords: !a.SignOn.Only, Mail: a.Mail}
		instance.MaxUpload, instance.BoardQuota = a.MaxUpload, a.BoardQuota
		if a.SignOn.Issuer != "" {
			instance.SignOn = &a.SignOn.Label
		}
		return api.Answer(instance, err)
	})
}

type User struct {
	api.Person

	Email   string `json:"email" example:"release@example.com"`
	IsAdmin bool   `json:"is_admin"`
}

func newUser(row dbgen.User) User {
	return User{Person: api.Person{ID: row.ID, Name: row.Name, Handle: row.Handle, IsGuest: row.IsGuest, PictureID: row.PictureID}, Email: row.Email, IsAdmin: row.IsAdmin}
}

func readUser(ctx context.Context, q *dbgen.Queries, id int64) (User, error) {
	row, err := q.UserGet(ctx, id)
	return newUser(row), err
}

// credentialID identifies the caller to the SQL commands that change accounts. They take it in place of a user id, so
// that they can refuse API tokens.
func credentialID(ctx context.Context) int64 { return api.CallerOf(ctx).CredentialID }

// newSecret makes a session's secret. Only the hash is stored.
func newSecret() (secret string, hash []byte) {
	secret = rand.Text()
	return secret, api.HashSecret(secret)
}
