package flow

import (
	"cmp"
	"context"
	"slices"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
)

const (
	maxOverviewBoards = 1000
	maxOverviewCards  = 100
)

type Overview struct {
	Boards     []OverviewBoard  `json:"boards" doc:"By name; at most 1,000"`
	MoreBoards int              `json:"more_boards" doc:"Boards that were chosen beyond those. No figure counts them."`
	Days       []string         `json:"days" doc:"The last 90 days, less any before the first card"`
	Throughput []int64          `json:"throughput" doc:"Cards finished on each of the days, each in its board's time zone"`
	Aging      []OverviewAging  `json:"aging" doc:"Cards in progress that are older than is usual on their board, oldest first; at most 100"`
	Blocked    []OverviewHeld   `json:"blocked" doc:"Cards that are blocked now, longest first; at most 100"`
	Epics      []OverviewEpic   `json:"epics" doc:"Unfinished cards with children, less those under another, whoever is assigned. The soonest due come first; at most 30."`
	MoreEpics  int64            `json:"more_epics"`
	People     []OverviewPerson `json:"people" doc:"The assignees that were asked for, if they are members of these boards"`
}

type OverviewBoard struct {
	BoardID    int64  `json:"board_id"`
	Name       string `json:"name"`
	Waiting    int64  `json:"waiting" doc:"Cards in todo columns"`
	InProgress int64  `json:"in_progress"`
	Aging      int    `json:"aging" doc:"Cards in progress that are older than p85_days"`
	Blocked    int    `json:"blocked"`
	Finished   int64  `json:"finished" doc:"In its last 90 days"`
	P85Days    *int32 `json:"p85_days" doc:"As for the board's old cards"`
}

type OverviewCard struct {
	BoardID int64  `json:"board_id"`
	CardID  int64  `json:"card_id"`
	Key     string `json:"key" example:"WEB-12"`
	Title   string `json:"title"`
}

type OverviewAging struct {
	OverviewCard

	Column  string `json:"column" example:"Review"`
	AgeDays int32  `json:"age_days"`
}

type OverviewHeld struct {
	OverviewCard

	Since  time.Time `json:"since"`
	Reason *string   `json:"reason" doc:"Null if none was given"`
	ByCard bool      `json:"by_card" doc:"No reason was given, and another card was the blocker"`
}

type OverviewPerson struct {
	ID   int64  `json:"id"`
	Name string `json:"name"`
}

type overviewInput struct {
	api.BoardChoice

	Assignees []api.UserOrNone `query:"assignee" maxItems:"100" doc:"Only the boards of these user ids, and only their cards; also me and none"`
}

func (h handlers) registerOverview(to *api.API) {
	api.Register(to, "GET /overview", api.Doc{
		ID: "getOverview", Tag: tag, Summary: "Get work in progress, aging and blocked cards, throughput and epics across boards",
		Description: "Only boards that the caller is a member of count, and not archived ones.",
	}, h.overview)
}

func (h handlers) overview(ctx context.Context, in *overviewInput) (*api.Reply[Overview], error) {
	overview, err := readHistory(ctx, h, in.read)
	for i := 0; err == nil && i < len(overview.Epics); i++ {
		overview.Epics[i].CardForecast, err = overview.Epics[i].under.forecast(), ctx.Err()
	}
	return api.Answer(overview, err)
}

func (in *overviewInput) read(ctx context.Context, q *dbgen.Queries) (Overview, error) {
	o := Overview{Boards: []OverviewBoard{}, Aging: []OverviewAging{}, Blocked: []OverviewHeld{}}
	assignees := api.Map(in.Assignees, func(a api.UserOrNone) string { return string(a) })
	boards, err := q.OverviewBoards(ctx, dbgen.OverviewBoardsParams{UserID: api.UserID(ctx), Choice: api.JSON(in.BoardChoice), Assignees: assignees})
	if err != nil {
		return o, err
	}
	o.MoreBoards = max(0, len(boards)-maxOverviewBoards)
	var samples []sample
	known := paces{}
	for _, board := range boards[:len(boards)-o.MoreBoards] {
		s, err := readScope(ctx, q, board.ID, api.Filter{Assignees: api.Map(board.Assignees, func(a string) api.UserOrNone { return api.UserOrNone(a) })})
		if err != nil {
			return o, err
		}
		pace, err := s.sample(ctx, q, Range{})
		if err != nil {
			return o, err
		}
		if samples = append(samples, pace); s.matches == nil {
			known[board.ID] = pace
		}
		if err := o.addBoard(ctx, q, s, pace); err != nil {
			return o, err
		}
	}
	o.Days, o.Throughput = sumOf(samples)

	ids := api.Map(o.Boards, func(b OverviewBoard) int64 { return b.BoardID })
	if o.Epics, o.MoreEpics, err = readEpics(ctx, q, ids, known); err != nil {
		return o, err
	}
	people, err := q.OverviewPeople(ctx, dbgen.OverviewPeopleParams{BoardIDs: ids, Assignees: assignees})
	o.People = api.Map(people, func(row dbgen.OverviewPeopleRow) OverviewPerson { return OverviewPerson(row) })
	return o, err
}

func (o *Overview) addBoard(ctx context.Context, q *dbgen.Queries, s scope, pace sample) error {
	usual, old, err := s.oldCards(ctx, q)
	if err != nil {
		return err
	}
	holds, err := s.ongoingHolds(ctx, q)
	if err != nil {
		return err
	}
	inProgress := s.count(place.isInProgress)
	o.Boards = append(o.Boards, OverviewBoard{
		BoardID: s.board.ID, Name: s.board.Name, Waiting: s.count(place.isOpen) - inProgress, InProgress: inProgress,
		Aging: len(old), Blocked: len(holds), Finished: pace.total(), P85Days: usual,
	})

	old, holds = firstFew(old), firstFew(holds)
	facts, err := s.facts(ctx, q, append(
		api.Map(old, func(a age) int64 { return a.cardID }), api.Map(holds, func(h dbgen.FlowHoldsRow) int64 { return h.CardID })...))
	card := func(id int64) OverviewCard {
		return OverviewCard{s.board.ID, id, s.keyOf(facts[id].Number), facts[id].Title}
	}
	for _, a := range old {
		o.Aging = append(o.Aging, OverviewAging{card(a.cardID), a.column.Name, a.days})
	}
	for _, hold := range holds {
		why := causeOf(hold)
		o.Blocked = append(o.Blocked, OverviewHeld{card(hold.CardID), hold.BeganAt, api.OrNull(why.reason), why.byCard})
	}
	slices.SortStableFunc(o.Aging, func(a, b OverviewAging) int { return cmp.Compare(b.AgeDays, a.AgeDays) })
	slices.SortStableFunc(o.Blocked, func(a, b OverviewHeld) int { return a.Since.Compare(b.Since) })
	o.Aging, o.Blocked = firstFew(o.Aging), firstFew(o.Blocked)
	return err
}

func firstFew[T any](all []T) []T { return all[:min(len(all), maxOverviewCards)] }

// sumOf adds boards' throughput by date, up to the latest of their todays.
func sumOf(samples []sample) (days []string, throughput []int64) {
	if len(samples) == 0 {
		return []string{}, []int64{}
	}
	all := period{first: samples[0].today, last: samples[0].today}
	for _, s := range samples {
		if first := s.today.AddDate(0, 0, 1-len(s.dailyThroughput)); first.Before(all.first) {
			all.first = first
		}
		if s.today.After(all.last) {
			all.last = s.today
		}
	}
	throughput = make([]int64, all.days())
	for _, s := range samples {
		addDaily(throughput[:countDays(all.first, s.today)], s.dailyThroughput)
	}
	return all.dates(), throughput
}
