// Package flow is flow metrics: a board's charts and forecasts, and the database logins of
// analysts. The definitions are in db/views, which analysts and this package both read.
package flow

import (
	"sync"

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
	db            *postgres.DB
	reads         *limit.Semaphore
	oldCardsCache *sync.Map // cachedOldCards, by board id
}

func Register(to *api.API, db *postgres.DB) {
	h := handlers{db: db, reads: limit.NewSemaphore(historyReads), oldCardsCache: new(sync.Map)}
	h.registerCharts(to)
	h.registerForecast(to)
	h.registerCardForecast(to)
	h.registerOldCards(to)
}
