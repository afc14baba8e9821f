package card

import (
	"cmp"
	"context"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
)

type keyInput struct {
	Key string `path:"key" maxLength:"200" example:"WEB-12"`
}

type keysInput struct {
	Keys    []string `query:"keys" maxItems:"200"`
	BoardID int64    `query:"board_id" doc:"The board on which they are written. A card that was imported there with such a key comes first."`
}

type KeyedCards struct {
	CardIDs map[string]int64 `json:"card_ids" doc:"By each key as it was asked for"`
}

func (h handlers) registerKeys(to *api.API) {
	api.Register(to, "GET /keys/{key}", api.Doc{
		ID: "getCardByKey", Tag: tag, Summary: "Get the card that has or had a key",
		Description: "In any letter case. If no such card is on the caller's boards, it is the first that was imported with that key.",
	}, h.getByKey)
	api.Register(to, "GET /keys", api.Doc{
		ID: "lookUpKeys", Tag: tag, Summary: "Find the cards of several keys",
		Description: "A key that leads to no card that the caller may see is absent.",
	}, h.lookUpKeys)
}

func (h handlers) getByKey(ctx context.Context, in *keyInput) (*cardOutput, error) {
	found, err := h.db.KeyLookUp(ctx, dbgen.KeyLookUpParams{UserID: api.UserID(ctx), Keys: []string{in.Key}})
	if len(found) == 0 {
		return nil, cmp.Or[error](err, api.NotFound("card"))
	}
	return answer(readCard(ctx, h.db.Queries, found[0].CardID))
}

func (h handlers) lookUpKeys(ctx context.Context, in *keysInput) (*api.Reply[KeyedCards], error) {
	found, err := h.db.KeyLookUp(ctx, dbgen.KeyLookUpParams{UserID: api.UserID(ctx), BoardID: in.BoardID, Keys: in.Keys})
	ids := make(map[string]int64, len(found))
	for _, row := range found {
		ids[row.Key] = row.CardID
	}
	return api.Answer(KeyedCards{CardIDs: ids}, err)
}
