package server

import (
	"context"
	"fmt"
	"net/http"
)

// repairTimeZones mends what a move to another PostgreSQL can leave wrong.
func (s *Server) repairTimeZones(ctx context.Context) error {
	unknown, err := s.db.TimeZonesRepair(ctx)
	if err != nil {
		return fmt.Errorf("check the boards' time zones: %w", err)
	}
	for _, board := range unknown {
		s.config.Log.Warn("PostgreSQL does not know a board's time zone, so it is now UTC; update the tzdata package, and choose the zone again",
			"board", board.BoardID, "zone", board.TimeZone)
	}
	return nil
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
