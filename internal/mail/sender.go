package mail

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"

	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/jobs"
)

const (
	// maxConnections is for each instance. Some providers allow a sender only three.
	maxConnections = 2
	longestRun     = 10 * time.Second
	maxError       = 500
)

// sendJob is what wake_mail enqueues.
type sendJob struct{}

func (sendJob) Kind() string { return "send_mail" }

// resetJob is what request_password_reset enqueues.
type resetJob struct {
	Address string `json:"address"`
}

func (resetJob) Kind() string { return "queue_reset_mail" }

type sweepJob struct{}

func (sweepJob) Kind() string { return "sweep_mail" }

func (m *Mailer) RegisterJobs(runner *jobs.Runner) {
	if !m.Enabled() {
		return
	}
	jobs.Handle(runner, m.sendDue)
	jobs.Handle(runner, func(ctx context.Context, job resetJob) error { return m.db.MailQueueReset(ctx, job.Address) })
	jobs.Handle(runner, m.sweep)
	runner.Every(min(max(m.Delay/4, time.Second), 30*time.Second), sweepJob{})
}

// sweep queues mail for what has stayed unread, and restarts the work of senders that died.
func (m *Mailer) sweep(ctx context.Context, _ sweepJob) error {
	if err := m.db.MailQueueNotifications(ctx, m.Delay); err != nil {
		return err
	}
	return m.db.MailWakeIfDue(ctx)
}

// sendDue sends mails until none is due.
func (m *Mailer) sendDue(ctx context.Context, _ sendJob) error {
	select {
	case m.connections <- struct{}{}:
		defer func() { <-m.connections }()
	default:
		// Those at work go on until nothing is due. If they have just looked for the last time, the next sweep finds this mail.
		return nil
	}
	for start := time.Now(); time.Since(start) < longestRun && ctx.Err() == nil; {
		mail, err := m.db.MailClaim(ctx)
		if errors.Is(err, pgx.ErrNoRows) {
			return nil
		}
		if err == nil {
			err = m.send(ctx, mail)
		}
		if err != nil {
			return err
		}
	}
	return river.JobSnooze(0)
}

// send makes one attempt, and records what came of it. Only trouble with the database is an error.
func (m *Mailer) send(ctx context.Context, mail dbgen.Mail) error {
	message, err := m.compose(ctx, mail)
	if errors.Is(err, pgx.ErrNoRows) {
		return m.db.MailDrop(ctx, mail.ID)
	} else if err != nil {
		return err
	}
	encoded, err := message.encode(m.From, mail.Address)
	if err == nil {
		err = m.Relay.send(ctx, encoded)
	}
	outcome := dbgen.MailFinishParams{MailID: mail.ID, Attempt: mail.Attempts, Permanent: errors.Is(err, errUndeliverable)}
	if err != nil {
		outcome.Error = new(explain(err, mail.Address, message.secret))
	}

	// Even while stopping, or another instance would send it again.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
	defer cancel()
	retrying, err := m.db.MailFinish(ctx, outcome)
	switch {
	case outcome.Error == nil:
		m.sent.Add(1)
		return err
	case retrying:
		m.deferred.Add(1)
	default:
		m.failed.Add(1)
	}
	m.Log.WarnContext(ctx, "a mail was not sent", "mail", mail.ID, "kind", mail.Kind, "retrying", retrying, "error", *outcome.Error)
	return err
}

// compose returns pgx.ErrNoRows if there is no longer a reason to send the mail.
func (m *Mailer) compose(ctx context.Context, mail dbgen.Mail) (message, error) {
	switch mail.Kind {
	case "test":
		return m.composeTest(), nil
	case "reset":
		return m.composeReset(ctx, mail)
	case "invitation":
		return m.composeInvitation(ctx, mail)
	case "added":
		return m.composeAdded(ctx, mail)
	case "notification":
		return m.composeNotification(ctx, mail)
	}
	return message{}, fmt.Errorf("mail %d is of the unknown kind %q", mail.ID, mail.Kind)
}

// explain words a failure for the log and the admins, without the recipient or the link's token.
func explain(err error, address, secret string) string {
	text, _, _ := strings.Cut(err.Error(), ", affected ") // the library goes on to list recipients and ids
	text = strings.ReplaceAll(text, address, "…")
	if secret != "" {
		text = strings.ReplaceAll(text, secret, "…")
	}
	return shorten(oneLine(strings.ToValidUTF8(text, "?")), maxError)
}
