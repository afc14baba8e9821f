package mail

import (
	"context"
	"fmt"
	"strings"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
)

func (m *Mailer) composeTest() message {
	return message{
		Subject: "A test from Laneway", Heading: "Mail works",
		Lines:  []string{"Links in mail lead to the server's public URL. If this one does not open Laneway, set --public-url."},
		Action: action{Label: "Open Laneway", URL: m.url("/")},
		Footer: "You asked for this test on the admin page.",
	}
}

func (m *Mailer) composeReset(ctx context.Context, mail dbgen.Mail) (message, error) {
	link := api.NewResetLink(m.PublicURL)
	linked, err := m.db.MailIssueReset(ctx, dbgen.MailIssueResetParams{MailID: mail.ID, SecretHash: link.Hash})
	msg := message{
		Subject: "Reset your Laneway password", Heading: "Choose a new password",
		Lines:  []string{"Someone asked to reset the password of your Laneway account. The link works once, within an hour."},
		Footer: "If it was not you, there is nothing to do: your password stays as it is.",
	}
	msg.act("Choose a new password", link)
	if !linked {
		msg.Heading, msg.Action = "Your account has no password", action{Label: "Sign in", URL: m.url("/")}
		msg.Lines = []string{"Someone asked to reset the password of your Laneway account, but you use single sign-on. If that no longer works, ask an admin."}
		msg.Footer = "If it was not you, there is nothing to do."
	}
	return msg, err
}

func (m *Mailer) composeInvitation(ctx context.Context, mail dbgen.Mail) (message, error) {
	link := api.NewInvitationLink(m.PublicURL)
	row, err := m.db.MailIssueInvitation(ctx, dbgen.MailIssueInvitationParams{MailID: mail.ID, SecretHash: link.Hash})
	to := place{board: row.BoardName, team: row.TeamName, role: row.Role, maintainer: row.Maintainer}
	heading := fmt.Sprintf("%s invited you to %s", row.SenderName, to.name())
	msg := message{
		Subject: heading, Heading: heading,
		Lines: []string{
			"Laneway is where they plan their work, on shared boards. " + to.describe("You will be"),
			"The link works once, until " + row.ExpiresAt.UTC().Format("2 January 2006, 15:04") + " UTC.",
		},
		Footer: "If you did not expect this, you can ignore it. No account is made until you accept.",
	}
	if row.IsGuest {
		msg.Lines[0] += " As a guest, you see only the boards that you are added to."
	}
	msg.act("Accept the invitation", link)
	return msg, err
}

func (m *Mailer) composeAdded(ctx context.Context, mail dbgen.Mail) (message, error) {
	row, err := m.db.MailGetAdded(ctx, mail.ID)
	if err != nil {
		return message{}, err
	}
	to := place{board: row.BoardName, team: row.TeamName, role: row.Role, maintainer: row.Maintainer}
	heading := fmt.Sprintf("%s added you to %s", row.SenderName, to.name())
	msg := message{Subject: heading, Heading: heading, Lines: []string{to.describe("You are now")}, Action: action{Label: "Open Laneway", URL: m.url("/")}}
	if to.board != nil {
		msg.Action = action{Label: "Open the board", URL: m.url(fmt.Sprint("/boards/", *mail.BoardID))}
	}
	msg.Footer = "You get this because you have a Laneway account."
	return msg, m.offerUnsubscribe(ctx, &msg, *mail.UserID)
}

// A place is what someone is invited or added to: a board, a team, both or neither.
type place struct {
	board, team *string
	role        string
	maintainer  bool
}

func (p place) name() string {
	if p.board != nil {
		return *p.board
	} else if p.team != nil {
		return "the team " + *p.team
	}
	return "Laneway"
}

func (p place) describe(opening string) string {
	var parts []string
	if p.board != nil {
		parts = append(parts, fmt.Sprintf("on the board %s, as %s", *p.board, p.role))
	}
	if p.team != nil && p.maintainer {
		parts = append(parts, "a maintainer of the team "+*p.team)
	} else if p.team != nil {
		parts = append(parts, "in the team "+*p.team)
	}
	if parts == nil {
		return ""
	}
	return opening + " " + strings.Join(parts, ", and ") + "."
}
