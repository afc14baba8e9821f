package flow

import (
	"context"
	"slices"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
)

type Forecast struct {
	SampleDays  int              `json:"sample_days" example:"90" doc:"The past days that the trials draw from"`
	SampleCards int64            `json:"sample_cards" example:"64" doc:"Cards finished on those days"`
	Trials      int              `json:"trials" example:"10000"`
	When        *WhenForecast    `json:"when,omitempty" doc:"If cards was given. Absent, like how_many, with under 5 cards or 7 days to draw from."`
	HowMany     *HowManyForecast `json:"how_many,omitempty" doc:"If by was given"`
}

type WhenForecast struct {
	Odds     []DateOdds    `json:"odds" doc:"At 50, 85 and 95%"`
	Outcomes []DateOutcome `json:"outcomes" doc:"Trials that took more than five years are left out"`
}

type DateOdds struct {
	Confidence int     `json:"confidence" example:"85" doc:"The percentage of trials that finished on or before the date"`
	Date       *string `json:"date" format:"date" doc:"Null if it is more than five years away"`
}

type DateOutcome struct {
	Date   string `json:"date" format:"date"`
	Trials int    `json:"trials"`
}

type HowManyForecast struct {
	Odds     []CountOdds    `json:"odds" doc:"At 50, 85 and 95%"`
	Outcomes []CountOutcome `json:"outcomes"`
}

type CountOdds struct {
	Confidence int   `json:"confidence" example:"85" doc:"The percentage of trials that finished at least this many cards"`
	Cards      int64 `json:"cards" example:"12"`
}

type CountOutcome struct {
	Cards  int64 `json:"cards"`
	Trials int   `json:"trials"`
}

type forecastInput struct {
	api.PathID
	Range
	api.Filter

	Cards int64  `query:"cards" minimum:"1" maximum:"1000000" doc:"Asks when this many cards will be done"`
	By    string `query:"by" format:"date" doc:"Asks how many cards will be done from tomorrow to the end of this day"`
}

func (h handlers) registerForecast(to *api.API) {
	api.Register(to, "GET /boards/{id}/forecast", api.Doc{
		ID: "getForecast", Tag: tag, Summary: "Forecast when some cards will be done, or how many by a date",
		Description: "Each trial draws its days from the board's daily throughput within the filter. The same history gives the same answer.",
	}, h.forecast)
}

func (h handlers) forecast(ctx context.Context, in *forecastInput) (*api.Reply[Forecast], error) {
	if in.Cards == 0 && in.By == "" {
		return nil, api.Invalid("Give cards, by, or both.")
	}
	past, err := readHistory(ctx, h, func(ctx context.Context, q *dbgen.Queries) (sample, error) {
		s, err := readScope(ctx, q, in.ID, in.Filter)
		if err != nil {
			return sample{}, err
		}
		return s.sample(ctx, q, in.Range)
	})
	if err != nil {
		return nil, err
	}
	ahead := daysBetween(past.today, parseDay(in.By, past.today))
	if in.By != "" && (ahead < 1 || ahead > horizon) {
		return nil, api.Invalid("The date must be after today, and within five years.")
	}

	forecast := Forecast{SampleDays: len(past.dailyThroughput), SampleCards: past.total(), Trials: trials}
	if past.isEnough() && in.Cards > 0 {
		forecast.When = newWhenForecast(past.today, past.daysFor(in.Cards, 0))
	}
	if past.isEnough() && in.By != "" {
		forecast.HowMany = newHowManyForecast(past.cardsIn(ahead))
	}
	return api.Answer(forecast, nil)
}

// A sample is the history that a forecast draws on. It is read before the trials run, so that they hold no database
// connection.
type sample struct {
	dailyThroughput

	today time.Time
}

func (s scope) sample(ctx context.Context, q *dbgen.Queries, days Range) (sample, error) {
	p, err := days.period(ctx, q, s.board)
	if err != nil || p.days() == 0 {
		return sample{today: s.board.Today}, err
	}
	ids, err := q.FlowCardsMovedSince(ctx, dbgen.FlowCardsMovedSinceParams{ColumnIDs: s.columnIDs(ofKind(done)), Since: p.since, OnlyEntered: true})
	if err != nil {
		return sample{}, err
	}
	finished, err := s.finishes(ctx, q, ids)
	return sample{dailyThroughput: finished.throughput(p), today: s.board.Today}, err
}

func newWhenForecast(today time.Time, days []int64) *WhenForecast {
	slices.Sort(days)
	finished, _ := slices.BinarySearch(days, never)
	return &WhenForecast{
		Odds: api.Map(confidences, func(percent int) DateOdds {
			odds := DateOdds{Confidence: percent}
			if needed := atMost(days, percent); needed != never {
				odds.Date = new(dayAfter(today, int(needed)))
			}
			return odds
		}),
		Outcomes: histogram(days[:finished], func(needed int64, trials int) DateOutcome { return DateOutcome{dayAfter(today, int(needed)), trials} }),
	}
}

func newHowManyForecast(cards []int64) *HowManyForecast {
	slices.Sort(cards)
	return &HowManyForecast{
		Odds:     api.Map(confidences, func(percent int) CountOdds { return CountOdds{percent, atLeast(cards, percent)} }),
		Outcomes: histogram(cards, func(cards int64, trials int) CountOutcome { return CountOutcome{cards, trials} }),
	}
}
