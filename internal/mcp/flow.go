package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
)

// mostAgingCards bounds the cards in progress that a summary names.
const mostAgingCards = 20

type flowInput struct {
	onBoard

	From string `json:"from,omitempty" jsonschema:"The first day, such as 2027-03-01; by default 89 days before the last"`
	To   string `json:"to,omitempty" jsonschema:"The last day; by default today"`
}

// flowFigures are the part of the API's reply that agents get as it is.
type flowFigures struct {
	CycleTime  json.RawMessage `json:"cycle_time"`
	InProgress int64           `json:"in_progress"`
	Aging      []struct {
		Key     string `json:"key"`
		Title   string `json:"title"`
		AgeDays *int32 `json:"age_days"`
	} `json:"aging"`
	Stages []struct {
		Name       string   `json:"name"`
		Cards      int64    `json:"cards"`
		P50Seconds *float64 `json:"p50_seconds"`
		P85Seconds *float64 `json:"p85_seconds"`
	} `json:"stages"`
}

type flowSummary struct {
	Days     int   `json:"days"`
	Finished int64 `json:"finished"`
	flowFigures
}

type forecastInput struct {
	boardOrCard

	Cards int64  `json:"cards,omitempty" jsonschema:"With board: asks when this many cards will be done"`
	By    string `json:"by,omitempty" jsonschema:"With board: asks how many cards will be done by this day, such as 2027-03-31"`
}

// A forecast is the API's, for a board or for a card, without the outcome of each trial.
type forecast struct {
	SampleDays  *int64 `json:"sample_days,omitempty"`
	SampleCards *int64 `json:"sample_cards,omitempty"`
	When        *odds  `json:"when,omitempty"`
	HowMany     *odds  `json:"how_many,omitempty"`
	Cards       *int64 `json:"cards,omitempty"`
	HiddenCards int64  `json:"hidden_cards,omitempty"`
	odds
}

type odds struct {
	Odds json.RawMessage `json:"odds,omitempty"`
}

func (t toolbox) addFlow() {
	addTool(t, "read_flow", reads, "Get a board's flow over some days: how many cards were finished, percentiles of cycle time and of time in each column, "+
		"and the 20 oldest cards in progress now. A percentile is null with under 5 cards.", readFlow)
	addTool(t, "forecast", reads, "Forecast from the pace of the last 90 days, at 50, 85 and 95% confidence. For a board, give cards, by or both. "+
		"For a card, it says when the unfinished cards under it will be done. There are no odds with under 5 finished cards or 7 days of history.", readForecast)
}

func readFlow(ctx context.Context, c *client, in flowInput) (flowSummary, error) {
	b, err := c.boardNamed(ctx, in.Board)
	if err != nil {
		return flowSummary{}, err
	}
	flow, err := get[struct {
		flowFigures

		Throughput []int64 `json:"throughput"`
	}](ctx, c, fmt.Sprintf("/boards/%d/flow", b.ID), query{"from": in.From, "to": in.To})
	summary := flowSummary{Days: len(flow.Throughput), flowFigures: flow.flowFigures}
	summary.Aging = flow.Aging[:min(len(flow.Aging), mostAgingCards)]
	for _, cards := range flow.Throughput {
		summary.Finished += cards
	}
	return summary, err
}

func readForecast(ctx context.Context, c *client, in forecastInput) (forecast, error) {
	if in.Card != "" && (in.Cards != 0 || in.By != "") {
		return forecast{}, errors.New("cards and by are for a board's forecast")
	}
	path, err := in.path(ctx, c)
	if err != nil {
		return forecast{}, err
	}
	return get[forecast](ctx, c, path+"/forecast", query{"cards": in.Cards, "by": in.By})
}
