// Package flow is flow metrics: a board's charts, forecasts and replay, the overview of several boards, and the database
// logins of analysts. Analysts read the views in db/views, which go through a board's whole history. This package applies
// the same definitions to only the cards that a range touches, and tests hold the two together.
package flow

import (
	"example.com/laneway/internal/api"
	"example.com/laneway/internal/limit"
	"example.com/laneway/internal/postgres"
)

const (
	tag = "Flow"
	// minCards is the fewest cards that give a percentile or a forecast, as in the views.
	minCards = 5
	// maxCards bounds a reply's lists of cards, but never what is counted.
	maxCards = 2000
)

type handlers struct {
	db    *postgres.DB
	reads *limit.Semaphore
}

func Register(to *api.API, db *postgres.DB) {
	h := handlers{db: db, reads: limit.NewSemaphore(historyReads)}
	h.registerCharts(to)
	h.registerForecast(to)
	h.registerCardForecast(to)
	h.registerCardBurnUp(to)
	h.registerOldCards(to)
	h.registerReplay(to)
	h.registerOverview(to)
}
