package server

import (
	"context"
	"time"

	"example.com/laneway/internal/jobs"
)

type deleteExpired struct{}

func (deleteExpired) Kind() string { return "delete_expired" }

// registerJobs names all the background work.
func (s *Server) registerJobs() {
	jobs.Handle(s.jobs, func(ctx context.Context, _ deleteExpired) error { return s.db.ExpiredDelete(ctx) })
	s.jobs.Every(time.Hour, deleteExpired{})
}
