package mail

import (
	"crypto/rand"
	"embed"
	"errors"
	"fmt"
	html "html/template"
	netmail "net/mail"
	"regexp"
	"strings"
	text "text/template"
	"unicode"

	gomail "github.com/wneessen/go-mail"

	"example.com/laneway/internal/api"
)

const maxSubject = 150

// A message is what a mail says. Whatever users wrote in it is shown as one line of text.
type message struct {
	Subject string
	Heading string
	Lines   []string
	Topics  []topic
	Action  action
	Footer  string
	// Settings and Unsubscribe are addresses, for mail that people can turn off.
	Settings, Unsubscribe string

	// thread names what the mail is about, so that mail programs keep such mails together.
	thread string
	// secret is the token in its link, which a relay might quote in a refusal.
	secret string
}

// A topic is a card or a note, with what has happened to it.
type topic struct {
	Title, Board, URL string
	Events            []event
	More              int64
}

type event struct{ Summary, Quote string }

type action struct{ Label, URL string }

func (m *message) act(label string, link api.Link) {
	m.Action, m.secret = action{Label: label, URL: link.URL}, link.Token
}

var (
	//go:embed templates
	templates embed.FS

	textBody = text.Must(text.New("mail.txt").Funcs(text.FuncMap{"plain": unlinked}).ParseFS(templates, "templates/mail.txt"))
	htmlBody = html.Must(html.New("mail.html").Funcs(html.FuncMap{"plain": oneLine}).ParseFS(templates, "templates/mail.html"))
)

func (m *message) encode(from netmail.Address, to string) (*gomail.Msg, error) {
	msg := gomail.NewMsg(gomail.WithNoDefaultUserAgent())
	if err := msg.To(to); err != nil {
		return nil, fmt.Errorf("%w: mail cannot be sent to such an address", errUndeliverable)
	}
	domain := from.Address[strings.LastIndex(from.Address, "@"):]
	msg.FromMailAddress(&from)
	// Mail programs decode =?…?= in a header, and it can stand for anything.
	msg.Subject(strings.ReplaceAll(shorten(oneLine(m.Subject), maxSubject), "=?", "= ?"))
	// New at each attempt, since the link is: a mailbox keeps only the first of two mails with one id.
	msg.SetMessageIDWithValue(rand.Text() + domain)
	msg.SetGenHeader("Auto-Submitted", "auto-generated")
	msg.SetGenHeader(gomail.HeaderXAutoResponseSuppress, "All")
	if m.thread != "" {
		msg.SetGenHeader(gomail.HeaderInReplyTo, "<"+m.thread+domain+">")
		msg.SetGenHeader(gomail.HeaderReferences, "<"+m.thread+domain+">")
	}
	if m.Unsubscribe != "" {
		msg.SetListUnsubscribe(m.Unsubscribe)
		msg.SetListUnsubscribePost()
	}
	return msg, errors.Join(msg.SetBodyTextTemplate(textBody, m), msg.AddAlternativeHTMLTemplate(htmlBody, m))
}

// oneLine drops line breaks, control characters, and the marks that make text read backwards.
func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
	}), " ")
}

func shorten(text string, limit int) string {
	if runes := []rune(text); len(runes) > limit {
		return strings.TrimSpace(string(runes[:limit-1])) + "…"
	}
	return text
}

var (
	webAddress = regexp.MustCompile(`(?i)(://|\bwww\.)\S+`)
	bracketed  = strings.NewReplacer("://", "[:]//", ".", "[.]")
)

// unlinked is for plain text, where mail programs make a link of whatever looks like one.
// In HTML, users' words stand inside our own anchors, which mail programs leave alone.
func unlinked(text string) string {
	return webAddress.ReplaceAllStringFunc(oneLine(text), bracketed.Replace)
}
