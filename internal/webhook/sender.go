package webhook

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"

	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/jobs"
	"example.com/laneway/internal/postgres"
	"example.com/laneway/internal/vault"
)

// longestRun is how long a webhook with a backlog keeps its worker before others get a chance.
const longestRun = 10 * time.Second

// sendJob is what wake_webhook enqueues.
type sendJob struct {
	WebhookID int64 `json:"webhook_id"`
}

func (sendJob) Kind() string { return "send_webhook" }

type sweepJob struct{}

func (sweepJob) Kind() string { return "sweep_webhooks" }

type sender struct {
	db        *postgres.DB
	vault     vault.Vault
	client    http.Client
	publicURL string
}

func RegisterJobs(runner *jobs.Runner, db *postgres.DB, secrets vault.Vault, client *http.Client, publicURL string) {
	s := &sender{db: db, vault: secrets, client: *client, publicURL: publicURL}
	// Following a redirect would turn the POST into a GET, and count a page that ignored it as a success.
	s.client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	jobs.Handle(runner, s.sendDue)
	jobs.Handle(runner, s.sweep)
	runner.Every(time.Minute, sweepJob{})
}

// sendDue makes deliveries from the board's record and sends them, until neither is left to do.
func (s *sender) sendDue(ctx context.Context, job sendJob) error {
	for start := time.Now(); time.Since(start) < longestRun && ctx.Err() == nil; {
		err := s.sendNext(ctx, job.WebhookID)
		if errors.Is(err, pgx.ErrNoRows) {
			var advanced bool
			if advanced, err = s.db.WebhookAdvance(ctx, job.WebhookID); err == nil && !advanced {
				return nil
			}
		}
		if err != nil {
			return err
		}
	}
	return river.JobSnooze(0)
}

func (s *sender) sendNext(ctx context.Context, webhookID int64) error {
	delivery, err := s.db.DeliveryClaim(ctx, dbgen.DeliveryClaimParams{WebhookID: webhookID, PublicURL: s.publicURL})
	if err != nil {
		return err
	}
	hook, err := s.db.WebhookGet(ctx, webhookID)
	if err != nil {
		return err
	}

	outcome := dbgen.DeliveryFinishParams{DeliveryID: delivery.ID, Attempt: delivery.Attempts, URL: hook.URL}
	start := time.Now()
	got, err := s.post(ctx, hook, delivery)
	outcome.DurationMs = int32(time.Since(start).Milliseconds())
	if err == nil {
		outcome.Status = new(int32(got.status))
	}
	if err != nil || got.status/100 != 2 {
		outcome.Error, outcome.RetryAfter = new(explain(got, err)), got.retryAfter
	}

	// Even while stopping, so that another instance need not wait for the claim to run out.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
	defer cancel()
	return s.db.DeliveryFinish(ctx, outcome)
}

// sweep restarts the work of senders that died, and deletes old deliveries from the log.
func (s *sender) sweep(ctx context.Context, _ sweepJob) error {
	if err := s.db.WebhookWakeOverdue(ctx); err != nil {
		return err
	}
	for {
		if deleted, err := s.db.DeliveryDeleteOld(ctx); err != nil || deleted == 0 {
			return err
		}
	}
}
