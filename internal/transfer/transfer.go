// Package transfer moves whole boards: in from files, and out to them. It also makes copies, and the sample.
package transfer

import (
	"context"
	"net/http"
	"time"
	_ "time/tzdata" // a host may have no zone files

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/filestore"
	"example.com/laneway/internal/postgres"
)

const tag = "Import and export"

type handlers struct {
	db         *postgres.DB
	files      *filestore.Store
	importer   Importer
	limits     limits
	outbound   *http.Client
	problemFor func(ctx context.Context, operation string, err error) *api.Problem
}

func Register(to *api.API, db *postgres.DB, files *filestore.Store, maxUpload int64, outbound *http.Client) {
	h := handlers{db: db, files: files, importer: Importer{db, files, maxUpload}, limits: newLimits(), outbound: outbound, problemFor: to.ProblemFor}
	h.registerUpload(to)
	h.registerPreview(to)
	h.registerUpdate(to)
	h.registerPeople(to)
	h.registerPlanka(to)
	h.registerExport(to)
	h.registerSample(to)
	h.registerCopy(to)
}

// loadZone takes the names that a board does, and gives the zone the name that a board would keep.
func loadZone(ctx context.Context, db *postgres.DB, name string) (*time.Location, error) {
	name, err := db.TimeZoneName(ctx, name)
	if refusal, ok := postgres.Explain(err); ok && refusal.Code == "invalid" {
		return nil, api.Invalid(refusal.Message)
	} else if err != nil {
		return nil, err
	}
	zone, err := time.LoadLocation(name)
	if err != nil {
		return nil, api.Invalid("The time zone is known to the database, but not to this server. Choose another.")
	}
	return zone, nil
}
