package flow

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

type Replay struct {
	At      time.Time      `json:"at" doc:"The moment shown"`
	FirstAt time.Time      `json:"first_at" doc:"The start of the range, or the arrival of the board's first card if that is later"`
	LastAt  time.Time      `json:"last_at" doc:"The end of the range, or now"`
	Columns []ReplayColumn `json:"columns" doc:"With today's names and order, less those that had been archived by then"`
}

type ReplayColumn struct {
	ColumnID int64        `json:"column_id"`
	Name     string       `json:"name" example:"Review"`
	Kind     string       `json:"kind" enum:"todo,doing,done,dropped"`
	Count    int64        `json:"count" doc:"All the cards that were in it, and pass the filters"`
	Cards    []ReplayCard `json:"cards" doc:"The latest to arrive come first. Their order on the board is not recorded."`
}

type ReplayCard struct {
	CardID    int64      `json:"card_id"`
	Key       *string    `json:"key" example:"WEB-12" doc:"Null, like the title, if the card has since left the board"`
	Title     *string    `json:"title" doc:"As it was then"`
	EnteredAt *time.Time `json:"entered_at" doc:"When it came to the column. Null if an import lacked that."`
	Blocked   bool       `json:"blocked"`
	Uncertain bool       `json:"uncertain" doc:"An import lacked its next moves, so it may already have been elsewhere"`
}

type replayInput struct {
	api.PathID
	Range
	api.Filter

	At     time.Time `query:"at" doc:"Any moment, in the range or not; by default, the end of the range. One in the future stands for now."`
	Limit  int32     `query:"limit" minimum:"1" maximum:"500" default:"50" doc:"The most cards to list in each column"`
	Offset int32     `query:"offset" minimum:"0" maximum:"1000000" doc:"How many to pass over in each column"`
}

func (h handlers) registerReplay(to *api.API) {
	api.Register(to, "GET /boards/{id}/replay", api.Doc{
		ID: "getReplay", Tag: tag, Summary: "Get a board as it stood at a past moment",
		Description: "Deleted cards are missing, since their history went with them. The range only sets first_at and last_at, for stepping through it. " +
			"Filters judge cards as they are today, as for the board's flow.",
	}, h.replay)
}

func (h handlers) replay(ctx context.Context, in *replayInput) (*api.Reply[Replay], error) {
	return api.Answer(postgres.Read(ctx, h.db, func(ctx context.Context, q *dbgen.Queries) (Replay, error) {
		s, err := readScope(ctx, q, in.ID, in.Filter)
		if err != nil {
			return Replay{}, err
		}
		p, err := in.period(ctx, q, s.board)
		if err != nil {
			return Replay{}, err
		}
		replay := Replay{At: in.At, FirstAt: slices.MinFunc([]time.Time{p.beganAt, p.until}, time.Time.Compare), LastAt: p.until}
		if in.At.IsZero() {
			replay.At = p.until
		} else if in.At.After(p.now) {
			replay.At = p.now
		}
		replay.Columns, err = s.columnsAt(ctx, q, replay.At, in.Limit, in.Offset)
		return replay, err
	}))
}

func (s scope) columnsAt(ctx context.Context, q *dbgen.Queries, at time.Time, most, skip int32) ([]ReplayColumn, error) {
	purged := s.columnIDs(func(c *column) bool { return c.Deleted && c.Cards > 0 })
	columns, matches := []ReplayColumn{}, slices.Collect(maps.Keys(s.matches))
	var cardIDs []int64
	for _, c := range slices.SortedFunc(slices.Values(s.columns), inBoardOrder) {
		if c.ArchivedAt != nil && !c.ArchivedAt.After(at) {
			continue
		}
		row, err := q.ReplayColumn(ctx, dbgen.ReplayColumnParams{
			BoardID: s.board.ID, ColumnID: c.ID, At: at, PurgedColumnIDs: purged, EveryCard: s.matches == nil, Matches: matches, Most: most, Skip: skip,
		})
		if err != nil {
			return nil, err
		}
		count := row.GoneSince
		if !c.Deleted {
			count += s.counts[place{c, true}] - row.ComeSince
		}
		columns, cardIDs = append(columns, ReplayColumn{ColumnID: c.ID, Name: c.Name, Kind: c.Kind, Count: count}), append(cardIDs, row.CardIDs...)
	}
	cards, err := s.cardsAt(ctx, q, at, cardIDs)
	for i, c := range columns {
		columns[i].Cards = append([]ReplayCard{}, cards[c.ColumnID]...)
	}
	return columns, err
}

func inBoardOrder(a, b *column) int {
	return cmp.Or(cmp.Compare(a.Position, b.Position), cmp.Compare(a.ID, b.ID))
}

// cardsAt gives the cards as they were, by the column that they were in.
func (w workflow) cardsAt(ctx context.Context, q *dbgen.Queries, at time.Time, cardIDs []int64) (map[int64][]ReplayCard, error) {
	rows, err := q.ReplayCards(ctx, dbgen.ReplayCardsParams{BoardID: w.board.ID, CardIDs: cardIDs, At: at})
	if err != nil {
		return nil, err
	}
	holds, err := w.holds(ctx, q, cardIDs)
	wasOn := func(hold dbgen.FlowHoldsRow) bool {
		return !hold.BeganAt.After(at) && (hold.Ongoing || hold.EndedAt.After(at))
	}
	cards := map[int64][]ReplayCard{}
	for _, row := range rows {
		card := ReplayCard{
			CardID: row.CardID, Key: api.OrNull(w.keyOf(row.Number)), Title: api.OrNull(row.Title),
			Blocked: slices.ContainsFunc(holds[row.CardID], wasOn), Uncertain: row.GapFollows,
		}
		if !row.EntryUnknown {
			card.EnteredAt = &row.EnteredAt
		}
		cards[row.ColumnID] = append(cards[row.ColumnID], card)
	}
	return cards, err
}
