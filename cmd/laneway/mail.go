package main

import (
	"errors"
	"fmt"
	netmail "net/mail"
	"time"

	"example.com/laneway/internal/mail"
)

type mailFlags struct {
	SMTPURL   string        `name:"smtp-url" placeholder:"URL" help:"The mail server: smtp://USER:PASSWORD@HOST:587 with STARTTLS, smtps://… for TLS, or smtp://HOST?tls=off. The variable keeps the password out of the process list."`
	MailFrom  string        `placeholder:"ADDRESS" help:"Whom mail comes from, such as boards@example.com."`
	MailDelay time.Duration `default:"5m" help:"How long a notification stays unread before it is mailed."`
}

func (f mailFlags) settings() (mail.Settings, error) {
	if (f.SMTPURL == "") != (f.MailFrom == "") {
		return mail.Settings{}, errors.New("--smtp-url and --mail-from need each other")
	}
	if f.SMTPURL == "" {
		return mail.Settings{}, nil
	}
	relay, err := mail.ParseRelay(f.SMTPURL)
	if err != nil {
		return mail.Settings{}, fmt.Errorf("--smtp-url %w", err)
	}
	from, err := netmail.ParseAddress(f.MailFrom)
	if err != nil {
		return mail.Settings{}, errors.New(`--mail-from must look like boards@example.com or "Boards <boards@example.com>"`)
	}
	if from.Name == "" {
		from.Name = "Laneway"
	}
	if f.MailDelay < 0 || f.MailDelay > 12*time.Hour {
		return mail.Settings{}, errors.New("--mail-delay must be from 0s to 12h")
	}
	return mail.Settings{Relay: relay, From: *from, Delay: f.MailDelay}, nil
}
