// Package transfer makes whole boards: from other tools' files, and the sample.
package transfer

import (
	"time"
	_ "time/tzdata" // a host may have no zone files

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/postgres"
)

const tag = "Import"

type handlers struct {
	db *postgres.DB
	// An import holds a board in memory and a connection for long, so few run at once.
	running chan struct{}
}

func Register(to *api.API, db *postgres.DB) {
	h := handlers{db: db, running: make(chan struct{}, importsAtOnce)}
	h.registerUpload(to)
	h.registerSample(to)
}

func loadZone(name string) (*time.Location, error) {
	zone, err := time.LoadLocation(name)
	if err != nil {
		return nil, api.Invalid("The time zone is not known. Use a name such as Europe/Berlin, or UTC.")
	}
	return zone, nil
}
