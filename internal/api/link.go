package api

import (
	"crypto/rand"
	"crypto/sha256"
	"net/http"
	"net/url"
)

// ErrMailOff refuses what only a mail can do.
var ErrMailOff = NewProblem(http.StatusConflict, "mail_off", "This server sends no mail. Ask an admin.")

// A Link is an address whose token lets its holder do one thing. Only the hash is stored.
type Link struct {
	URL   string
	Token string
	Hash  []byte
}

// NewInvitationLink puts its token in the fragment, which browsers do not send, so it stays out of proxies' logs.
func NewInvitationLink(public url.URL) Link { return newLink(public, "/join#invitation=") }

func NewResetLink(public url.URL) Link { return newLink(public, "/reset#token=") }

// NewUnsubscribeLink needs a query, since mail programs post to the address with no page to read a fragment.
func NewUnsubscribeLink(public url.URL) Link { return newLink(public, "/unsubscribe?token=") }

// NewCalendarLink needs a query too, since a calendar program only fetches its address.
func NewCalendarLink(public url.URL) Link { return newLink(public, Prefix+"/calendar.ics?token=") }

func newLink(public url.URL, prefix string) Link {
	token := rand.Text()
	return Link{URL: public.String() + prefix + token, Token: token, Hash: HashSecret(token)}
}

// HashSecret is fast, since secrets are random and cannot be guessed as passwords can.
func HashSecret(secret string) []byte {
	hash := sha256.Sum256([]byte(secret))
	return hash[:]
}
