package server

import (
	"context"
	"time"

	"example.com/laneway/internal/board"
	"example.com/laneway/internal/jobs"
	"example.com/laneway/internal/webhook"
)

type deleteExpired struct{}

func (deleteExpired) Kind() string { return "delete_expired" }

// registerJobs names all the background work.
func (s *Server) registerJobs() {
	jobs.Handle(s.jobs, func(ctx context.Context, _ deleteExpired) error { return s.db.ExpiredDelete(ctx) })
	s.jobs.Every(time.Hour, deleteExpired{})
	board.RegisterJobs(s.jobs, s.db)
	s.trackers.RegisterJobs(s.jobs)
	webhook.RegisterJobs(s.jobs, s.db, s.vault, s.outbound)
}
