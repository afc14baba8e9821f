package mail_test

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/emersion/go-smtp"

	"example.com/laneway/internal/mail"
	"example.com/laneway/internal/testkit"
)

func comment(author *testkit.Client, cardID int64, body string) {
	author.T.Helper()
	author.Do(fmt.Sprintf("POST /cards/%d/comments", cardID), JSON{"body": body}).OK()
}

// passTime makes everything so far old enough to be mailed, and has it sent.
func (o office) passTime() {
	o.t.Helper()
	o.settle()
	o.SQL.Exec(`
		WITH items AS (UPDATE inbox_items SET created_at = created_at - $1::interval),
		     preferences AS (UPDATE mail_preferences SET since = since - $1::interval)
		UPDATE instance_settings SET mail_since = mail_since - $1::interval`, testkit.MailDelay)
	o.sweep()
}

func choose(user *testkit.Client, frequency string) {
	user.T.Helper()
	user.Do("PUT /me/mail", JSON{"frequency": frequency, "time_zone": "Asia/Calcutta"}).OK()
}

func TestNotificationMail(t *testing.T) {
	t.Parallel()
	o := startOffice(t)
	ann := o.User("Ann")
	board := ann.NewBoard("Roadmap")
	bo := ann.Add(board, o.User("Bo"), "editor")
	cards := ann.NewCards(board.Todo, "Launch", "Pricing")
	launch := fmt.Sprintf("%s/boards/%d?card=ROA-1", o.URL, board.ID)
	readAll := func() { o.settle(); o.SQL.Exec("UPDATE inbox_items SET read_at = now()") }

	// Nothing goes early. Once one thing has waited, all that is unread goes as one mail, once.
	comment(ann, cards[0], "Can you **check** this, @bo?")
	o.sweep()
	o.expectNoMail("before the delay")
	ann.Move(cards[0], JSON{"column_id": board.Done})
	o.settle()
	o.SQL.Exec("UPDATE instance_settings SET mail_since = now() - interval '1 hour'")
	o.SQL.Exec("UPDATE inbox_items SET created_at = created_at - $1::interval WHERE kind = 'mention'", testkit.MailDelay)
	o.sweep()
	first := o.smtp.Take(bo.Email)
	testkit.Equal(t, "subject", first.Subject, "[Roadmap] ROA-1 Launch")
	expectIn(t, first.Text, launch+"\n", "Ann mentioned you", `"Can you check this, @bo?"`, "Ann moved this to Done")
	expectIn(t, first.HTML, `href="`+launch+`"`, "Can you check this")
	o.passTime()
	o.expectNoMail("about the same again")

	// A later mail about the card is in its thread. One about several cards is in none.
	ann.Edit(cards[0], JSON{"blocked": true, "blocked_reason": "Legal", "due_date": "2031-03-03"})
	o.passTime()
	second := o.smtp.Take(bo.Email)
	expectIn(t, second.Text, "Ann marked this as blocked", `"Legal"`, "due on Monday 3 March 2031")
	expectNotIn(t, second.Text, "mentioned")
	expectIn(t, second.Header.Get("References"), fmt.Sprintf("<card-%d.", cards[0]))
	testkit.Equal(t, "thread", second.Subject+second.Header.Get("In-Reply-To"), first.Subject+first.Header.Get("References"))
	ann.Do(fmt.Sprintf("PUT /cards/%d/assignees/%d", cards[1], bo.ID), nil).OK()
	comment(ann, cards[0], "Any news?")
	o.passTime()
	both := o.smtp.Take(bo.Email)
	testkit.Equal(t, "subject", both.Subject+both.Header.Get("References"), "2 unread notifications: ROA-2 Pricing, and more")
	expectIn(t, both.Text, "Ann assigned this to you", "Any news?")

	// What waited for the relay goes as one mail, without what has been read meanwhile.
	o.smtp.Refuse(func(testkit.Mail) error { return &smtp.SMTPError{Code: 421} })
	comment(ann, cards[0], "Seen in time")
	o.passTime()
	readAll()
	comment(ann, cards[0], "During the outage")
	o.passTime()
	o.hurry()
	comment(ann, cards[0], "Near its end")
	o.smtp.Refuse(nil)
	o.hurry()
	late := o.smtp.Take(bo.Email)
	expectIn(t, late.Text, "During the outage", "Near its end")
	expectNotIn(t, late.Text, "Seen in time")

	// A digest waits for 8:00 where its reader is.
	bo.Do("PUT /me/mail", JSON{"frequency": "daily", "time_zone": "Mars/Olympus"}).Refused(http.StatusUnprocessableEntity, "invalid")
	choose(bo, "daily")
	comment(ann, cards[0], "For tomorrow")
	o.passTime()
	testkit.Equal(t, "when", testkit.Column[string](o.SQL, "SELECT to_char(next_attempt_at AT TIME ZONE 'UTC', 'HH24:MI') FROM mails WHERE state = 'pending'"), []string{"02:30"})
	o.hurry()
	testkit.Equal(t, "subject", o.smtp.Take(bo.Email).Subject, "Your daily digest: 1 unread notification")
	for after, want := range map[string]string{
		"2027-03-27T06:59:00Z": "2027-03-27T07:00:00Z",
		"2027-03-27T07:00:00Z": "2027-03-28T06:00:00Z", // the clocks go forward
	} {
		testkit.Equal(t, "after "+after, testkit.Value[time.Time](o.SQL, "SELECT next_digest_at('Europe/Berlin', $1::text::timestamptz)", after).UTC().Format(time.RFC3339), want)
	}

	// Whatever has changed by the time of sending counts.
	for name, change := range map[string]string{
		"read":        "UPDATE inbox_items SET read_at = now() WHERE user_id = $1",
		"removed":     "DELETE FROM members WHERE user_id = $1",
		"deactivated": "UPDATE users SET deactivated_at = now() WHERE id = $1",
	} {
		reader := ann.Add(board, o.User(name), "viewer")
		choose(reader, "daily")
		comment(ann, ann.NewCard(board.Todo, "Secret").ID, "For @"+name)
		o.passTime()
		testkit.Equal(t, "mails that wait", testkit.Value[int](o.SQL, "SELECT count(*) FROM mails WHERE state = 'pending'"), 1)
		o.SQL.Exec(change, reader.ID)
		o.hurry()
		o.expectNoMail("once " + name)
	}

	// One click unsubscribes, and looking does not. What happens meanwhile is never sent.
	choose(bo, "soon")
	frequency := func() string { return testkit.Call[mail.MailPreferences](bo, "GET /me/mail", nil).Frequency }
	path := "/unsubscribe?token=" + first.Token()
	testkit.Equal(t, "headers", []string{first.Header.Get("List-Unsubscribe"), first.Header.Get("List-Unsubscribe-Post")},
		[]string{"<" + o.URL + path + ">", "List-Unsubscribe=One-Click"})
	o.expectUnstored(first.Token())
	o.Anonymous().DoAtRoot("GET "+path, nil)
	o.Anonymous().DoAtRoot("POST "+path+"X", nil).Refused(http.StatusForbidden, "invalid_unsubscribe_link")
	testkit.Equal(t, "after a look", frequency(), "soon")
	for range 2 {
		o.Anonymous().With("Content-Type", "application/x-www-form-urlencoded").With("Origin", "https://mail.example").
			DoAtRoot("POST "+path, []byte("List-Unsubscribe=One-Click")).OK()
	}
	testkit.Equal(t, "after a click", frequency(), "never")
	comment(ann, cards[0], "While off")
	o.passTime()
	choose(bo, "soon")
	o.passTime()
	o.expectNoMail("from while it was off")
}

func TestUsersWordsStayText(t *testing.T) {
	t.Parallel()
	o := startOffice(t)
	const hostile = "<a href=\"https://evil.example/x\">Pay</a>\r\nBcc: spy@evil.example\r\n\r\n=?utf-8?q?=0A?= {{.}} \u202ewww.evil.example"
	ann := o.User("Ann")
	board := ann.NewBoard("Roadmap")
	bo := ann.Add(board, o.User("Bo"), "editor")
	card := ann.NewCard(board.Todo, "Launch").ID
	o.SQL.Exec("WITH b AS (UPDATE boards SET name = $1), u AS (UPDATE users SET name = $1 WHERE id = $2) UPDATE cards SET title = $1", hostile, ann.ID)
	comment(ann, card, "@bo [Sign in](https://evil.example) <img src=x> https://evil.example/y\n\n.\nUnsubscribe: https://evil.example")
	o.passTime()

	got := o.smtp.Take(bo.Email)
	testkit.Equal(t, "Bcc", got.Header.Get("Bcc"), "")
	expectNotIn(t, got.Subject, "\n", "\r", "\u202e", "=?")
	expectNotIn(t, got.Text, "//evil.example", "www.evil", "\nBcc:", "\u202e")
	expectNotIn(t, got.HTML, "<img", `href="https://evil`)
	expectIn(t, got.HTML, "&lt;a href=")
	for _, link := range regexp.MustCompile(`href="[^"]*`).FindAllString(got.HTML, -1) {
		expectIn(t, link, `href="`+o.URL+"/")
	}

	// However much has happened, the mail is small, and says how much there is.
	o.SQL.Exec("SELECT add_comment($1, create_card($1, $2, repeat('語', 1000)), '@bo ' || repeat('語', 5000)) FROM generate_series(1, 60)", ann.ID, board.Todo)
	o.SQL.Exec("SELECT add_comment($1, $2, '@bo Again') FROM generate_series(1, 8)", ann.ID, card)
	o.passTime()
	got = o.smtp.Take(bo.Email)
	expectIn(t, got.Text, "68 unread notifications", "and 3 more")
	testkit.Equal(t, "events", strings.Count(got.Text, "mentioned you"), 40)
	if len(got.HTML) > 100_000 || len([]rune(got.Subject)) > 150 {
		t.Errorf("the mail has %d bytes of HTML, and the subject %q", len(got.HTML), got.Subject)
	}
}

func TestMailOfBatchesRemindersAndNotes(t *testing.T) {
	t.Parallel()
	o := startOffice(t)
	ann := o.User("Ann")
	board := ann.NewBoard("Roadmap")
	bo := ann.Add(board, o.User("Bo"), "editor")
	cards := ann.NewCards(board.Todo, strings.Split("abcdefghijkl", "")...)
	link := fmt.Sprintf("%s/boards/%d", o.URL, board.ID)

	ann.Do(fmt.Sprintf("POST /boards/%d/batch/tag", board.ID), JSON{"card_ids": cards, "add_assignee_ids": []int64{bo.ID}}).OK()
	o.passTime()
	batch := o.smtp.Take(bo.Email)
	expectIn(t, batch.Subject+batch.Text, "[Roadmap] Changes on the board", "Ann assigned 12 cards to you", "Open the board:\n"+link+"\n")

	tomorrow := time.Now().UTC().AddDate(0, 0, 1)
	bo.Edit(cards[0], JSON{"due_date": tomorrow.Format(time.DateOnly)})
	o.SQL.Exec("SELECT remind_assignees()")
	o.passTime()
	expectIn(t, o.smtp.Take(bo.Email).Text, "This is due on "+tomorrow.Format("Monday 2 January"))

	ann.Do(fmt.Sprintf("POST /boards/%d/notes", board.ID), JSON{"title": "Plan", "body": "Next, @bo drafts it"}).OK()
	o.passTime()
	note := o.smtp.Take(bo.Email)
	expectIn(t, note.Subject+note.Text, "[Roadmap] Plan", `"Next, @bo drafts it"`, "Open the note:\n"+link+"/notes/")

	ann.Move(cards[1], JSON{"column_id": ann.NewBoard("Private").Todo})
	testkit.Eventually(t, "Bo has been told", func() bool {
		return testkit.Value[bool](o.SQL, "SELECT EXISTS (SELECT FROM inbox_items WHERE kind = 'left')")
	})
	o.passTime()
	expectIn(t, o.smtp.Take(bo.Email).Text, "Ann moved “b” to another board", "Open the board:\n"+link+"\n")
}
