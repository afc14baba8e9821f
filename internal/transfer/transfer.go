// Package transfer moves whole boards: in from files, and out to them. It also makes the sample.
package transfer

import (
	"context"
	"strings"
	"time"
	_ "time/tzdata" // a host may have no zone files

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/postgres"
)

const tag = "Import and export"

type handlers struct {
	db *postgres.DB
	// An import holds a board in memory and a connection for long, so few run at once.
	imports api.Turns
	// An export holds a connection for as long as its download takes.
	exports    api.Turns
	problemFor func(ctx context.Context, operation string, err error) *api.Problem
}

func Register(to *api.API, db *postgres.DB) {
	const atOnce, longestWait = 2, 5 * time.Second
	h := handlers{db: db, imports: api.NewTurns(atOnce, longestWait), exports: api.NewTurns(atOnce, longestWait), problemFor: to.ProblemFor}
	h.registerUpload(to)
	h.registerPreview(to)
	h.registerExport(to)
	h.registerSample(to)
}

func loadZone(name string) (*time.Location, error) {
	zone, err := time.LoadLocation(name)
	if err != nil || name != "UTC" && !strings.Contains(name, "/") { // as boards demand
		return nil, api.Invalid("The time zone is not known. Use a name such as Europe/Berlin, or UTC.")
	}
	return zone, nil
}
