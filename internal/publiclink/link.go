// Package publiclink lets an owner show a board to visitors, who have its link and no account.
package publiclink

import (
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"net/url"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/filestore"
	"example.com/laneway/internal/postgres"
	"example.com/laneway/internal/sharedread"
	"example.com/laneway/internal/vault"
)

const tag = "Public links"

type Options struct {
	PublicURL url.URL
	Vault     vault.Vault
	Files     *filestore.Store
}

type Links struct {
	Options

	db    *postgres.DB
	reads *sharedread.Group[question, answer]
}

func New(db *postgres.DB, options Options) *Links {
	return &Links{Options: options, db: db, reads: newSharedReads()}
}

// PublicLink is what a board's owners know of its link.
type PublicLink struct {
	Allowed       bool       `json:"allowed" doc:"False while an admin forbids public links"`
	URL           *string    `json:"url" example:"https://example.com/public#link=SECRET" doc:"Null if there is none. Also null if the server's encryption key has changed, though the link still works."`
	CreatedAt     *time.Time `json:"created_at" doc:"Null if there is none"`
	CreatedByName *string    `json:"created_by_name"`
}

type NewPublicLink struct {
	Replace bool `json:"replace,omitempty" example:"false" doc:"End the board's link, and make another. Without this, a board that has a link keeps it."`
}

type createInput struct {
	api.PathID

	Body *NewPublicLink
}

func (l *Links) Register(to *api.API, thumbnailOf Thumbnailer) {
	api.Register(to, "GET /boards/{id}/public-link", api.Doc{
		ID: "getPublicLink", Tag: tag, Summary: "Get a board's public link", Description: "For owners.", Errors: []int{http.StatusForbidden},
	}, l.get)
	api.Register(to, "POST /boards/{id}/public-link", api.Doc{
		ID: "createPublicLink", Tag: tag, Summary: "Give a board a public link, or replace it",
		Description: "For owners. Whoever has the link can read the board's columns, cards and descriptions.",
	}, l.create)
	api.Register(to, "DELETE /boards/{id}/public-link", api.Doc{
		ID: "revokePublicLink", Tag: tag, Summary: "End a board's public link", Description: "For owners. Pages that are open close at once.",
	}, l.revoke)
	l.registerBoard(to)
	images{l, thumbnailOf}.register(to)
}

func (l *Links) get(ctx context.Context, in *api.PathID) (*api.Reply[PublicLink], error) {
	return api.Answer(postgres.Read(ctx, l.db, func(ctx context.Context, q *dbgen.Queries) (PublicLink, error) {
		if err := q.PublicLinkAuthorize(ctx, dbgen.PublicLinkAuthorizeParams{Actor: api.UserID(ctx), BoardID: in.ID}); err != nil {
			return PublicLink{}, err
		}
		settings, err := q.SettingsGet(ctx)
		if err != nil {
			return PublicLink{}, err
		}
		link := PublicLink{Allowed: settings.PublicLinks}
		row, err := q.PublicLinkGet(ctx, in.ID)
		if errors.Is(err, pgx.ErrNoRows) {
			return link, nil
		}
		link.CreatedAt, link.CreatedByName = &row.CreatedAt, &row.CreatedByName
		if secret, ok := l.Vault.Open(vault.PublicLinkScope(in.ID), row.SealedSecret); ok {
			// A browser sends no fragment, so the secret reaches no log and no Referer header.
			link.URL = new(l.PublicURL.String() + "/public#link=" + secret)
		}
		return link, err
	}))
}

// create reads its reply after the write, since a write's own reply is stored for its Idempotency-Key.
func (l *Links) create(ctx context.Context, in *createInput) (*api.Reply[PublicLink], error) {
	secret := rand.Text()
	hash := api.HashLink(secret)
	err := postgres.Exec(ctx, l.db, api.Touches(ctx, "boards", in.ID), func(ctx context.Context, q *dbgen.Queries) error {
		return q.PublicLinkCreate(ctx, dbgen.PublicLinkCreateParams{
			Actor: api.UserID(ctx), BoardID: in.ID, Replace: in.Body != nil && in.Body.Replace,
			SecretHash: hash[:], SealedSecret: l.Vault.Seal(vault.PublicLinkScope(in.ID), secret),
		})
	})
	if err != nil {
		return nil, err
	}
	return l.get(ctx, &in.PathID)
}

func (l *Links) revoke(ctx context.Context, in *api.PathID) (*api.Nothing, error) {
	return api.Done(postgres.Exec(ctx, l.db, api.Touches(ctx, "boards", in.ID), func(ctx context.Context, q *dbgen.Queries) error {
		return q.PublicLinkRevoke(ctx, dbgen.PublicLinkRevokeParams{Actor: api.UserID(ctx), BoardID: in.ID})
	}))
}
