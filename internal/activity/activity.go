// Package activity reads a board's record of changes: as events for people, and as changed cards for scripts.
package activity

import (
	"example.com/laneway/internal/api"
	"example.com/laneway/internal/postgres"
)

const tag = "Activity"

type handlers struct{ db *postgres.DB }

func Register(to *api.API, db *postgres.DB) {
	h := handlers{db}
	h.registerEvents(to)
	h.registerChanges(to)
}

// place is a position in a board's record of changes, which is ordered by these three fields.
type place struct {
	Rev     int64
	Command int64
	Card    int64
}
