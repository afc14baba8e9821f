package card

import (
	"context"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

// A Mention is a card or a note whose text holds a card's key or address.
type Mention struct {
	Kind      string `json:"kind" enum:"card,note" doc:"A card's description and its comments count as one"`
	ID        int64  `json:"id" example:"9"`
	BoardID   int64  `json:"board_id" example:"1"`
	BoardName string `json:"board_name" example:"Platform"`
	Key       string `json:"key,omitempty" example:"PLA-3" doc:"A card's"`
	Title     string `json:"title" example:"Plan the launch"`
}

type MentionPage struct {
	Mentions   []Mention `json:"mentions"`
	NextCursor *string   `json:"next_cursor"`
}

type mentionKey struct {
	Kind string
	ID   int64
}

func (h handlers) registerMentions(to *api.API) {
	api.Register(to, "GET /cards/{id}/mentions", api.Doc{
		ID: "listCardMentions", Tag: tag, Summary: "List where a card is mentioned",
		Description: "Other cards and then notes, each newest first, on the caller's boards only.",
	}, h.mentions)
}

func (h handlers) mentions(ctx context.Context, in *cardPageInput) (*api.Reply[MentionPage], error) {
	var last mentionKey
	if err := in.ReadCursor(&last); err != nil {
		return nil, err
	}
	return api.Answer(postgres.Read(ctx, h.db, func(ctx context.Context, q *dbgen.Queries) (MentionPage, error) {
		if err := api.RequireCard(ctx, q, in.ID); err != nil {
			return MentionPage{}, err
		}
		rows, err := q.KeyListMentions(ctx, dbgen.KeyListMentionsParams{
			UserID: api.UserID(ctx), CardID: in.ID, AfterKind: last.Kind, BeforeID: last.ID, PageSize: in.FetchLimit(),
		})
		mentions := api.Map(rows, func(row dbgen.KeyListMentionsRow) Mention { return Mention(row) })
		mentions, next := api.CutPage(mentions, in.PageSize, func(m Mention) mentionKey { return mentionKey{m.Kind, m.ID} })
		return MentionPage{Mentions: mentions, NextCursor: next}, err
	}))
}
