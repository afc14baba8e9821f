package card

import (
	"context"
	"net/http"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

type NewCard struct {
	api.Anchor
	ShortFields

	Title       string  `json:"title" minLength:"1" maxLength:"1000" example:"Renew the certificate"`
	Description string  `json:"description,omitempty" maxLength:"1000000" doc:"GitHub-flavoured Markdown, up to 1 MB"`
	ParentID    *int64  `json:"parent_id,omitempty" doc:"A card on any board where the caller is an editor"`
	Share       *int16  `json:"share,omitempty" minimum:"0" maximum:"100" doc:"Of its parent's progress"`
	LabelIDs    []int64 `json:"label_ids,omitempty" maxItems:"1000"`
	AssigneeIDs []int64 `json:"assignee_ids,omitempty" maxItems:"1000" doc:"Members of the board"`
	TemplateID  *int64  `json:"template_id,omitempty" doc:"A card template of the board, which gives what is left out. Labels and assignees are added to its own, and {date} in the title becomes today."`
}

type NewCardInColumn struct {
	NewCard

	ColumnID int64 `json:"column_id" example:"2"`
}

type BatchCreate struct {
	Cards []NewCardInColumn `json:"cards" minItems:"1" maxItems:"1000" doc:"Numbered and placed in this order"`
}

// createInput keeps its name, which is in the hashes of stored idempotency keys.
type createInput idempotentInput[NewCard]

type idempotentInput[Body any] struct {
	api.PathID
	api.Idempotent

	Body Body
}

// mostNewValues bounds how long a batch of new cards keeps its board's other writes waiting.
const mostNewValues = 20_000

func (h handlers) registerCreate(to *api.API) {
	api.Register(to, "POST /columns/{id}/cards", api.Doc{
		ID: "createCard", Tag: tag, Summary: "Add a card to a column", Status: http.StatusCreated, MaxBodyBytes: api.MaxTextBody,
	}, h.create)
	api.Register(to, "POST /boards/{id}/batch/create", api.Doc{
		ID: "createCards", Tag: batchTag, Summary: "Add many cards", Status: http.StatusCreated, MaxBodyBytes: api.MaxTextBody,
		Description: "One transaction: if any card is refused, none is made, and `errors` names it. The reply has them in the order given.",
	}, h.createMany)
}

func (h handlers) create(ctx context.Context, in *createInput) (*cardOutput, error) {
	cards := []NewCardInColumn{{NewCard: in.Body, ColumnID: in.ID}}
	touches := withParents(api.Touches(ctx, "columns", in.ID), cards)
	if err := api.CheckMarkdown(ctx, h.db, touches, &in.Body.Description); err != nil {
		return nil, err
	}
	made := &cardKey{user: touches.Actor}
	params := dbgen.CardCreateParams{Actor: made.user, Cards: api.JSON(cards)}
	var step postgres.Step = postgres.Command(func(ctx context.Context, q *dbgen.Queries) error {
		ids, err := q.CardCreate(ctx, params)
		if err == nil {
			made.card = ids[0]
		}
		return err
	})
	if in.Body.standsAlone() {
		touches.Brief, step = true, createJoiner.Or(step, newCard{cards[0], made})
	}
	var card api.CardDetail
	err := postgres.Run(ctx, h.db, touches, step, cardLoader.Load(made, &card), postgres.Reply(&card))
	return answer(card, err)
}

// standsAlone reports that making the card changes no other, and tells nobody.
func (c *NewCard) standsAlone() bool {
	return c.ParentID == nil && c.Share == nil && c.TemplateID == nil && c.AssigneeIDs == nil && isPlain(c.Description)
}

func (h handlers) createMany(ctx context.Context, in *idempotentInput[BatchCreate]) (*batchOutput, error) {
	cards := in.Body.Cards
	touches := withParents(api.Touches(ctx, "boards", in.ID), cards)
	touches.Last = true
	values := 0
	for i, card := range cards {
		if values += len(card.LabelIDs) + len(card.AssigneeIDs) + len(card.Fields); values > mostNewValues {
			return nil, api.Invalid("A batch of new cards has at most 20,000 labels, assignees and values of custom fields in all.")
		}
		if err := api.CheckMarkdown(ctx, h.db, touches, &card.Description); err != nil {
			return nil, &postgres.ItemError{List: "cards", Index: i, Err: err}
		}
	}

	var ids []int64
	create := func(cards []NewCardInColumn) []postgres.Step {
		return []postgres.Step{postgres.Command(func(ctx context.Context, q *dbgen.Queries) (err error) {
			ids, err = q.CardCreate(ctx, dbgen.CardCreateParams{Actor: api.UserID(ctx), Cards: api.JSON(cards), BoardID: &in.ID})
			return err
		})}
	}
	var set api.CardSet
	err := postgres.Run(ctx, h.db, touches,
		authorizeBatch(ctx, in.ID, nil), postgres.Items("cards", cards, create), readBatch(in.ID, &ids, &set), postgres.Reply(&set))
	return api.Answer(set, err)
}

func withParents(touches postgres.Touches, cards []NewCardInColumn) postgres.Touches {
	var parents []int64
	for _, card := range cards {
		parents = append(parents, listOf(card.ParentID)...)
	}
	return touches.And("cards", parents...).WithTrees(len(parents) > 0)
}
