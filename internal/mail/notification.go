package mail

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/markdown"
)

// These keep a mail under the 100 kB at which mail programs cut it off.
const (
	maxEvents      = 40
	eventsPerTopic = 5
	maxTitle       = 120
	maxQuote       = 300
)

type notification = dbgen.MailListNotificationsRow

// composeNotification tells of what is unread now, on boards that the recipient can see now.
func (m *Mailer) composeNotification(ctx context.Context, mail dbgen.Mail) (message, error) {
	if err := m.db.MailGatherNotifications(ctx, mail.ID); err != nil {
		return message{}, err
	}
	rows, err := m.db.MailListNotifications(ctx, dbgen.MailListNotificationsParams{MailID: mail.ID, PerSubject: eventsPerTopic, MaxRows: maxEvents})
	if len(rows) == 0 {
		return message{}, cmp.Or(err, pgx.ErrNoRows)
	}

	msg := message{Topics: m.groupByTopic(rows), Footer: "You get this when notifications stay unread in your Laneway inbox."}
	first, unread := rows[0], counted(rows[0].Total, "unread notification")
	msg.Action = action{Label: "Open your inbox", URL: m.url("/inbox")}
	switch {
	case first.Frequency == "daily":
		msg.Subject, msg.Heading = "Your daily digest: "+unread, unread
	case len(msg.Topics) > 1:
		msg.Subject, msg.Heading = fmt.Sprintf("%s: %s, and more", unread, msg.Topics[0].Title), unread
	default:
		// Some mail programs thread by subject as well, so it is the same in every mail about a card.
		noun, id, _ := strings.Cut(first.Subject, ":")
		msg.Subject = fmt.Sprintf("[%s] %s", shorten(first.BoardName, 40), cmp.Or(titleOf(first), "Changes on the board"))
		msg.thread = fmt.Sprintf("%s-%s.%s", noun, id, strings.Trim(m.PublicURL.Hostname(), ":."))
		msg.Action = action{Label: "Open the " + noun, URL: msg.Topics[0].URL}
	}
	return msg, m.offerUnsubscribe(ctx, &msg, *mail.UserID)
}

// groupByTopic takes rows in which those of one subject stand together.
func (m *Mailer) groupByTopic(rows []notification) (topics []topic) {
	for i, row := range rows {
		if i == 0 || row.Subject != rows[i-1].Subject {
			topics = append(topics, m.newTopic(row))
		}
		last := &topics[len(topics)-1]
		last.Events = append(last.Events, describe(row))
		last.More--
	}
	return topics
}

func (m *Mailer) newTopic(row notification) topic {
	t := topic{Title: titleOf(row), Board: shorten(row.BoardName, maxTitle), URL: m.url(fmt.Sprint("/boards/", row.BoardID)), More: row.OfSubject}
	switch {
	case row.NoteID != nil:
		t.URL += fmt.Sprint("/notes/", *row.NoteID)
	case row.CardID != nil:
		t.URL += "?card=" + row.CardKey
	default:
		t.Title, t.Board = t.Board, ""
	}
	return t
}

func titleOf(row notification) string {
	if row.CardID != nil {
		return row.CardKey + " " + shorten(row.CardTitle, maxTitle)
	}
	return shorten(row.NoteTitle, maxTitle)
}

func describe(row notification) event {
	who, what, are := shorten(cmp.Or(row.ActorName, "Someone"), 60), "this", "This is"
	if strings.HasPrefix(row.Subject, "board:") {
		what = counted(int64(row.CardCount), "card")
		are = what + " are"
	}
	say := func(format string, values ...any) event { return event{Summary: fmt.Sprintf(format, values...)} }
	quoting := func(e event) event {
		e.Quote = shorten(markdown.Excerpt(row.Detail, maxQuote+1), maxQuote)
		return e
	}
	switch row.Kind {
	case "mention":
		return quoting(say("%s mentioned you", who))
	case "comment":
		return quoting(say("%s commented on %s", who, what))
	case "assignment":
		return say("%s assigned %s to you", who, what)
	case "moved":
		if row.Detail != "" {
			return say("%s moved %s to %s", who, what, shorten(row.Detail, maxTitle))
		}
		return say("%s moved %s", who, what)
	case "left":
		if row.CardCount == 1 {
			what = "“" + shorten(row.Detail, maxTitle) + "”"
		}
		return say("%s moved %s to another board", who, what)
	case "blocked":
		return event{Summary: who + " marked " + what + " as blocked", Quote: shorten(row.Detail, maxQuote)}
	case "blockers_open":
		return say("%s now blocked by other work", are)
	case "blockers_cleared":
		return say("%s no longer blocked by other work", are)
	case "unblocked", "archived", "restored":
		if row.Detail != "" {
			what += " with the column " + shorten(row.Detail, maxTitle)
		}
		return say("%s %s %s", who, row.Kind, what)
	case "due_changed":
		if date, err := time.Parse(time.DateOnly, row.Detail); err == nil {
			return say("%s made %s due on %s", who, what, date.Format("Monday 2 January 2006"))
		} else if row.CardID != nil {
			return say("%s removed the due date", who)
		}
		return say("%s changed the due dates of %s", who, what)
	case "due_today", "due_tomorrow":
		// The mail may be read, or even sent, on another day.
		if date, err := time.Parse(time.DateOnly, row.Detail); err == nil {
			return say("%s due on %s", are, date.Format("Monday 2 January"))
		}
		return say("%s due soon", are)
	case "changes":
		return say("There were %s", counted(int64(row.CardCount), "change"))
	}
	return say("%s changed %s", who, what)
}

func counted(n int64, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
