package server

import (
	"context"
	"fmt"
	"net/http"

	"example.com/laneway/db"
	"example.com/laneway/internal/postgres"
)

// openDatabase migrates the database, connects, and mends what a move to another server can leave wrong.
func openDatabase(ctx context.Context, config Config) (*postgres.DB, error) {
	if !config.NewDatabase {
		if _, err := (postgres.Migrator{Files: db.Migrations, Log: config.Log}).Run(ctx, config.DatabaseURL); err != nil {
			return nil, err
		}
	}
	open := postgres.Open
	if config.LazyPools {
		open = postgres.OpenLazily
	}
	database, err := open(ctx, config.DatabaseURL)
	if err != nil {
		return nil, err
	}
	unknown, err := database.TimeZonesRepair(ctx)
	if err != nil {
		database.Close()
		return nil, fmt.Errorf("check the boards' time zones: %w", err)
	}
	for _, board := range unknown {
		config.Log.Warn("PostgreSQL does not know a board's time zone, so it is now UTC; update the tzdata package, and choose the zone again",
			"board", board.BoardID, "zone", board.TimeZone)
	}
	return database, nil
}

// withEpoch lets a caller notice that the database's history has changed. The header is set before anything
// is read, so a reply is never older than the epoch that it names.
func (s *Server) withEpoch(next http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		epoch, _ := s.db.Epoch()
		w.Header().Set("Laneway-Epoch", epoch)
		next.ServeHTTP(w, r)
	}
}
