package card

import (
	"context"
	"strconv"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

type setInput struct {
	api.PathID
	Listing

	IDs   []int64   `query:"ids" maxItems:"200" doc:"Leave out to get only the counts"`
	Lanes api.Lanes `query:"lanes" doc:"Also count by swimlane"`
}

type CardSetWithLanes struct {
	api.CardSet

	LaneCounts []LaneCount `json:"lane_counts" doc:"With lanes: every lane and column that has cards"`
}

type LaneCount struct {
	Lane     string `json:"lane" example:"label:4" doc:"As the lane parameter takes it"`
	LaneID   *int64 `json:"lane_id" doc:"The lane's label, user, parent card or option, if it has one"`
	ColumnID int64  `json:"column_id"`
	Count    int64  `json:"count"`
}

func (h handlers) registerSet(to *api.API) {
	api.Register(to, "GET /boards/{id}/cards", api.Doc{
		ID: "getCardsByID", Tag: tag, Summary: "Get some of a board's cards, and its counts",
		Description: "For catching up after a `changed` frame. The cards come in order of id.",
	}, h.set)
}

func (h handlers) set(ctx context.Context, in *setInput) (*api.Reply[CardSetWithLanes], error) {
	user, filter := api.UserID(ctx), api.JSON(in.Filter)
	return api.Answer(postgres.Read(ctx, h.db, func(ctx context.Context, q *dbgen.Queries) (CardSetWithLanes, error) {
		rev, err := api.RequireBoard(ctx, q, in.ID)
		if err != nil {
			return CardSetWithLanes{}, err
		}
		set, err := readSet(ctx, q, rev, dbgen.CardListMatchingParams{BoardID: in.ID, CardIDs: in.IDs, UserID: user, Filter: filter})
		if err != nil || in.Lanes == "" {
			return CardSetWithLanes{CardSet: set, LaneCounts: []LaneCount{}}, err
		}
		lanes, err := q.CardCountByLane(ctx, dbgen.CardCountByLaneParams{BoardID: in.ID, UserID: user, Filter: filter, Kind: string(in.Lanes)})
		counts := api.Map(lanes, func(row dbgen.CardCountByLaneRow) LaneCount { return newLaneCount(in.Lanes, row) })
		return CardSetWithLanes{CardSet: set, LaneCounts: counts}, err
	}))
}

// ReadSet reads cards for a caller who has checked access, and read rev, in the same snapshot.
func ReadSet(ctx context.Context, q *dbgen.Queries, boardID, rev int64, ids []int64) (api.CardSet, error) {
	return readSet(ctx, q, rev, dbgen.CardListMatchingParams{BoardID: boardID, CardIDs: ids, Filter: api.JSON(api.Filter{})})
}

func readSet(ctx context.Context, q *dbgen.Queries, rev int64, ask dbgen.CardListMatchingParams) (api.CardSet, error) {
	cards, err := q.CardListMatching(ctx, ask)
	if err != nil {
		return api.CardSet{}, err
	}
	counted, err := q.CardCount(ctx, dbgen.CardCountParams{BoardID: ask.BoardID, UserID: ask.UserID, Filter: ask.Filter})
	counts := make(map[string]int64, len(counted))
	for _, row := range counted {
		counts[strconv.FormatInt(row.ColumnID, 10)] = row.Cards
	}
	return api.CardSet{Rev: rev, Cards: api.Map(cards, api.NewCard), Counts: counts}, err
}

func newLaneCount(kind api.Lanes, row dbgen.CardCountByLaneRow) LaneCount {
	count := LaneCount{Lane: string(kind) + ":" + row.LaneValue, ColumnID: row.ColumnID, Count: row.Cards}
	if id, err := strconv.ParseInt(row.LaneValue, 10, 64); err == nil {
		count.LaneID = &id
	}
	return count
}
