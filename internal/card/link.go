package card

import (
	"context"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

const linkTag = "Dependencies"

// A CardLink has text only for a reader who is on the other card's board.
type CardLink struct {
	Kind     string       `json:"kind" enum:"blocked_by,blocks,related,duplicate_of,duplicated_by" doc:"What this card is to the other"`
	ID       int64        `json:"id" example:"8" doc:"The other card"`
	Blocking bool         `json:"blocking" doc:"For blocked_by and blocks: the blocker is still open"`
	Card     *LocatedCard `json:"card,omitempty" doc:"Absent if it is on a board that the caller cannot see"`
}

type CardLinks struct {
	Links []CardLink `json:"links" doc:"By kind and then id. A card has at most 500."`
}

type BlockerLink struct {
	CardID    int64 `json:"card_id" example:"7"`
	BlockerID int64 `json:"blocker_id" example:"8"`
	Blocking  bool  `json:"blocking" doc:"The blocker is still open"`
}

type BlockerLinks struct {
	Links []BlockerLink `json:"links"`
}

type blockersInput struct {
	IDs []int64 `query:"ids" maxItems:"200"`
}

type blockerPath struct {
	api.PathID

	OtherID int64 `path:"blocker_id" example:"8"`
}

type linkPath struct {
	api.PathID

	OtherID int64 `path:"other_id" example:"8"`
}

func (h handlers) registerLinks(to *api.API) {
	const (
		adding   = "For editors of the card's board who can see the other card, which may be on any board."
		noCycle  = adding + " A loop gets 409 `cycle`."
		removing = "For editors of the card's board, even if they cannot see the other card."
	)
	doc := func(id, summary, description string) api.Doc {
		return api.Doc{ID: id, Tag: linkTag, Conditional: true, Summary: summary, Description: description}
	}
	api.Register(to, "PUT /cards/{id}/blockers/{blocker_id}", doc("addBlocker", "Say that a card is blocked by another", noCycle),
		func(ctx context.Context, in *blockerPath) (*cardOutput, error) {
			return h.link("blocked_by")(ctx, (*linkPath)(in))
		})
	api.Register(to, "DELETE /cards/{id}/blockers/{blocker_id}", doc("removeBlocker", "Remove a blocker", removing),
		func(ctx context.Context, in *blockerPath) (*cardOutput, error) {
			return h.unlink("blocked_by")(ctx, (*linkPath)(in))
		})
	api.Register(to, "PUT /cards/{id}/related/{other_id}", doc("addRelated", "Relate two cards", adding), h.link("related"))
	api.Register(to, "DELETE /cards/{id}/related/{other_id}", doc("removeRelated", "Remove a related card", removing), h.unlink("related"))
	api.Register(to, "PUT /cards/{id}/duplicate-of/{other_id}",
		doc("markDuplicate", "Say that a card is a duplicate of another", noCycle), h.link("duplicate_of"))
	api.Register(to, "DELETE /cards/{id}/duplicate-of/{other_id}",
		doc("unmarkDuplicate", "Say that a card is not a duplicate of another", removing), h.unlink("duplicate_of"))
	api.Register(to, "GET /cards/{id}/links", api.Doc{
		ID: "listCardLinks", Tag: linkTag, Summary: "List a card's links, in both directions",
	}, h.links)
	api.Register(to, "GET /blockers", api.Doc{
		ID: "listBlockers", Tag: linkTag, Summary: "List what blocks some cards, and what they block",
		Description: "Only links with both ends on the caller's boards.",
	}, h.blockers)
}

type linkHandler = func(context.Context, *linkPath) (*cardOutput, error)

func (h handlers) link(kind string) linkHandler {
	return func(ctx context.Context, in *linkPath) (*cardOutput, error) {
		return h.change(ctx, api.Touches(ctx, "cards", in.ID, in.OtherID), postgres.Statement((*dbgen.Queries).LinkAdd,
			dbgen.LinkAddParams{Actor: api.UserID(ctx), CardID: in.ID, Kind: kind, OtherID: in.OtherID}))
	}
}

func (h handlers) unlink(kind string) linkHandler {
	return func(ctx context.Context, in *linkPath) (*cardOutput, error) {
		return h.change(ctx, api.Touches(ctx, "cards", in.ID, in.OtherID), postgres.Statement((*dbgen.Queries).LinkRemove,
			dbgen.LinkRemoveParams{Actor: api.UserID(ctx), CardID: in.ID, Kind: kind, OtherID: in.OtherID}))
	}
}

func (h handlers) links(ctx context.Context, in *api.PathID) (*api.Reply[CardLinks], error) {
	return api.Answer(postgres.Read(ctx, h.db, func(ctx context.Context, q *dbgen.Queries) (CardLinks, error) {
		if err := api.RequireCard(ctx, q, in.ID); err != nil {
			return CardLinks{}, err
		}
		rows, err := q.LinkList(ctx, in.ID)
		if err != nil {
			return CardLinks{}, err
		}
		visible, err := lookUpByID(ctx, q, api.Map(rows, func(row dbgen.LinkListRow) int64 { return row.ID }))
		return CardLinks{Links: api.Map(rows, func(row dbgen.LinkListRow) CardLink {
			return CardLink{Kind: row.Kind, ID: row.ID, Blocking: row.Blocking, Card: visible[row.ID]}
		})}, err
	}))
}

func (h handlers) blockers(ctx context.Context, in *blockersInput) (*api.Reply[BlockerLinks], error) {
	rows, err := h.db.LinkListBlockers(ctx, dbgen.LinkListBlockersParams{UserID: api.UserID(ctx), CardIDs: in.IDs})
	return api.Answer(BlockerLinks{Links: api.Map(rows, func(row dbgen.LinkListBlockersRow) BlockerLink { return BlockerLink(row) })}, err)
}

// lookUpByID leaves out the cards that the caller cannot see.
func lookUpByID(ctx context.Context, q *dbgen.Queries, ids []int64) (map[int64]*LocatedCard, error) {
	cards, err := lookUp(ctx, q, ids)
	visible := make(map[int64]*LocatedCard, len(cards))
	for _, card := range cards {
		visible[card.ID] = &card
	}
	return visible, err
}
