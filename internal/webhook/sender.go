package webhook

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"
	"golang.org/x/time/rate"

	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/jobs"
	"example.com/laneway/internal/postgres"
	"example.com/laneway/internal/vault"
)

const (
	// longestRun is how long a webhook with a backlog keeps its worker before others get a chance.
	longestRun    = 10 * time.Second
	sendersAtOnce = 200
	finishTimeout = 5 * time.Second
	// crowdedRate is how many deliveries a second an instance sends while it is crowded with writes, which people are waiting for.
	crowdedRate = 100
)

// sendJob is what wake_webhook enqueues.
type sendJob struct {
	WebhookID int64 `json:"webhook_id"`
}

func (sendJob) Kind() string { return "send_webhook" }

type sweepJob struct{}

func (sweepJob) Kind() string { return "sweep_webhooks" }

type Sender struct {
	db        *postgres.DB
	vault     vault.Vault
	client    http.Client
	publicURL string
	pace      *rate.Limiter
}

func NewSender(db *postgres.DB, secrets vault.Vault, client *http.Client, publicURL string) *Sender {
	s := &Sender{db: db, vault: secrets, client: *client, publicURL: publicURL, pace: rate.NewLimiter(crowdedRate, 1)}
	// Following a redirect would turn the POST into a GET, and count a page that ignored it as a success.
	s.client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return s
}

func (s *Sender) RegisterJobs(runner *jobs.Runner) {
	jobs.Handle(runner, s.work)
	jobs.Handle(runner, s.sweep)
	runner.Every(time.Minute, sweepJob{})
}

// Follow sends new events until ctx ends. Retries, and whatever it leaves unsent, are for jobs.
func (s *Sender) Follow(ctx context.Context, log *slog.Logger) {
	jobs.Follower[int64]{
		Warning: "cannot send webhooks", Find: s.db.WebhookListBehind, AtOnce: sendersAtOnce,
		Do: func(ctx context.Context, id int64) error {
			finished, err := s.sendDue(ctx, id)
			if finished {
				return nil
			}
			ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), finishTimeout)
			defer cancel()
			return errors.Join(err, s.db.WebhookHandOver(ctx, id))
		},
	}.Run(ctx, log)
}

func (s *Sender) work(ctx context.Context, job sendJob) error {
	if finished, err := s.sendDue(ctx, job.WebhookID); finished || err != nil {
		return err
	}
	return river.JobSnooze(0)
}

// sendDue makes deliveries from the board's record and sends them, until neither is left to do or its time is over.
func (s *Sender) sendDue(ctx context.Context, webhookID int64) (finished bool, err error) {
	for start := time.Now(); time.Since(start) < longestRun && ctx.Err() == nil; {
		err := s.sendNext(ctx, webhookID)
		if errors.Is(err, pgx.ErrNoRows) {
			var advanced bool
			if advanced, err = s.db.WebhookAdvance(ctx, webhookID); err == nil && !advanced {
				return true, nil
			}
		} else if err == nil && s.db.Crowded() {
			err = s.pace.Wait(ctx)
		}
		if err != nil {
			return false, err
		}
	}
	return false, nil
}

func (s *Sender) sendNext(ctx context.Context, webhookID int64) error {
	delivery, err := s.db.DeliveryClaim(ctx, dbgen.DeliveryClaimParams{WebhookID: webhookID, PublicURL: s.publicURL})
	if err != nil {
		return err
	}
	hook, err := s.db.WebhookGet(ctx, webhookID)
	if err != nil {
		return err
	}

	outcome := dbgen.DeliveryFinishParams{DeliveryID: delivery.ID, Attempt: delivery.Attempts, SealedURL: hook.SealedURL}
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
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), finishTimeout)
	defer cancel()
	return s.db.DeliveryFinish(ctx, outcome)
}

// sweep restarts the work of senders that died, and deletes old deliveries from the log.
func (s *Sender) sweep(ctx context.Context, _ sweepJob) error {
	if err := s.db.WebhookWakeOverdue(ctx); err != nil {
		return err
	}
	for {
		if deleted, err := s.db.DeliveryDeleteOld(ctx); err != nil || deleted == 0 {
			return err
		}
	}
}
