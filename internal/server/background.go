package server

import (
	"context"
	"time"

	"example.com/laneway/internal/automation"
	"example.com/laneway/internal/board"
	"example.com/laneway/internal/card"
	"example.com/laneway/internal/inbox"
	"example.com/laneway/internal/jobs"
	"example.com/laneway/internal/routine"
)

type deleteExpired struct{}

func (deleteExpired) Kind() string { return "delete_expired" }

type sweepFiles struct{}

func (sweepFiles) Kind() string { return "sweep_files" }

// registerJobs names all the background work.
func (s *Server) registerJobs() {
	jobs.Handle(s.jobs, func(ctx context.Context, _ deleteExpired) error { return s.db.ExpiredDelete(ctx) })
	s.jobs.Every(time.Hour, deleteExpired{})
	jobs.Handle(s.jobs, func(ctx context.Context, _ sweepFiles) error { return s.files.Sweep(ctx) })
	s.jobs.Every(time.Hour, sweepFiles{})
	s.accounts.RegisterJobs(s.jobs)
	automation.RegisterJobs(s.jobs, s.db)
	board.RegisterJobs(s.jobs, s.db)
	card.RegisterJobs(s.jobs, s.db)
	inbox.RegisterJobs(s.jobs, s.db)
	routine.RegisterJobs(s.jobs, s.db)
	s.mailer.RegisterJobs(s.jobs)
	s.trackers.RegisterJobs(s.jobs)
	s.webhooks.RegisterJobs(s.jobs)
}
