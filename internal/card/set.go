package card

import (
	"context"
	"strconv"

	"github.com/danielgtaylor/huma/v2"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

type setInput struct {
	api.PathID
	api.Filter
	CountLimit

	IDs          []int64   `query:"ids" maxItems:"200" doc:"Only these cards, in order of id and in one page"`
	Lanes        api.Lanes `query:"lanes" doc:"Also count by swimlane"`
	Sort         api.Sort  `query:"sort" default:"key" doc:"Without ids: any sort of a column's cards but manual"`
	Limit        int32     `query:"limit" default:"50" minimum:"0" maximum:"200" doc:"Without ids. 0 gives only the counts."`
	Cursor       string    `query:"cursor" maxLength:"8000" doc:"The next_cursor of the page before"`
	Descriptions bool      `query:"descriptions" doc:"Without ids: also give each card's description. A page then ends early once it holds 2 MiB of them."`

	byID bool
}

// Resolve tells an empty list of ids from none.
func (in *setInput) Resolve(ctx huma.Context) []error {
	address := ctx.URL()
	in.byID = address.Query().Has("ids")
	return in.Filter.Resolve(ctx)
}

type CardSetWithLanes struct {
	CardList

	Counts     map[string]int64 `json:"counts" doc:"By column id. Each is at most count_up_to, if that was given."`
	LaneCounts []LaneCount      `json:"lane_counts" doc:"With lanes: every lane and column that has cards. These are always exact."`
}

type LaneCount struct {
	Lane     string `json:"lane" example:"label:4" doc:"As the lane parameter takes it"`
	LaneID   *int64 `json:"lane_id" doc:"The lane's label, user, parent card or option, if it has one"`
	ColumnID int64  `json:"column_id"`
	Count    int64  `json:"count"`
}

func (h handlers) registerSet(to *api.API) {
	api.Register(to, "GET /boards/{id}/cards", api.Doc{
		ID: "getCardsByID", Tag: tag, Summary: "Get a board's cards, and its counts",
		Description: "A page, as listBoardCards gives it. With `ids` it is for catching up after a `changed` frame, " +
			"and a card that is gone, archived or filtered out is absent.",
	}, h.set)
}

func (h handlers) set(ctx context.Context, in *setInput) (*api.Reply[CardSetWithLanes], error) {
	if in.byID && (in.Descriptions || in.Cursor != "") {
		return nil, api.Invalid("descriptions and cursor are for a listing, and cannot go with ids.")
	}
	user, filter := api.UserID(ctx), api.JSON(in.Filter)
	return api.Answer(postgres.Read(ctx, h.db, func(ctx context.Context, q *dbgen.Queries) (CardSetWithLanes, error) {
		rev, err := api.RequireBoard(ctx, q, in.ID)
		if err != nil {
			return CardSetWithLanes{}, err
		}
		set, err := readSet(ctx, q, rev, in.CountLimit, dbgen.CardListMatchingParams{BoardID: in.ID, CardIDs: in.IDs, UserID: user, Filter: filter})
		reply := CardSetWithLanes{CardList: CardList{Rev: rev, Cards: api.Map(set.Cards, newListedCard)}, Counts: set.Counts, LaneCounts: []LaneCount{}}
		if err == nil && !in.byID && in.Limit > 0 {
			reply.Cards, reply.NextCursor, err = in.listing().readPage(ctx, q)
		}
		if err != nil || in.Lanes == "" {
			return reply, err
		}
		lanes, err := q.CardCountByLane(ctx, dbgen.CardCountByLaneParams{BoardID: in.ID, UserID: user, Filter: filter, Kind: string(in.Lanes)})
		reply.LaneCounts = api.Map(lanes, func(row dbgen.CardCountByLaneRow) LaneCount { return newLaneCount(in.Lanes, row) })
		return reply, err
	}))
}

func (in *setInput) listing() *listInput {
	paging := api.Paging{PageSize: api.PageSize{Limit: in.Limit}, Cursor: in.Cursor}
	return &listInput{PathID: in.PathID, Paging: paging, Filter: in.Filter, Sort: in.Sort, Descriptions: in.Descriptions}
}

// ReadSet reads cards for a caller who has checked access, and read rev, in the same snapshot.
func ReadSet(ctx context.Context, q *dbgen.Queries, boardID, rev int64, ids []int64) (api.CardSet, error) {
	return readSet(ctx, q, rev, CountLimit{}, dbgen.CardListMatchingParams{BoardID: boardID, CardIDs: ids, Filter: api.JSON(api.Filter{})})
}

func readSet(ctx context.Context, q *dbgen.Queries, rev int64, limit CountLimit, ask dbgen.CardListMatchingParams) (api.CardSet, error) {
	cards, err := q.CardListMatching(ctx, ask)
	if err != nil {
		return api.CardSet{}, err
	}
	counted, err := q.CardCount(ctx, dbgen.CardCountParams{BoardID: ask.BoardID, UserID: ask.UserID, Filter: ask.Filter, Most: limit.CountUpTo})
	counts := make(map[string]int64, len(counted))
	for _, row := range counted {
		counts[strconv.FormatInt(row.ColumnID, 10)] = limit.cut(row.Cards)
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
