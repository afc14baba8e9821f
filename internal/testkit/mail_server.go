package testkit

import (
	"crypto/tls"
	"crypto/x509"
	"io"
	"mime"
	"mime/multipart"
	"net"
	"net/http/httptest"
	netmail "net/mail"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"

	"example.com/laneway/internal/mail"
	"example.com/laneway/internal/server"
)

// MailPassword is what a MailServer takes from the user "laneway".
const MailPassword = "s3cret/for@mail"

// MailDelay is how old a test must make a notification for it to be mailed.
const MailDelay = 5 * time.Minute

// MailServer is an SMTP server on a loopback port.
type MailServer struct {
	Address string
	// Roots trusts its certificate.
	Roots *x509.CertPool

	t        testing.TB
	mu       sync.Mutex
	received []Mail
	refuse   func(Mail) error
}

// A Mail is what a MailServer has accepted.
type Mail struct {
	To, Subject, Text, HTML string
	Header                  netmail.Header
	Size                    int
	Encrypted, LoggedIn     bool
}

// MailSecurity is what a MailServer offers.
type MailSecurity int

const (
	NoTLS MailSecurity = iota
	StartTLS
	ImplicitTLS
)

func StartMailServer(t testing.TB, security MailSecurity) *MailServer {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	Check(t, err)
	m := &MailServer{Address: listener.Addr().String(), Roots: x509.NewCertPool(), t: t}
	s := smtp.NewServer(smtp.BackendFunc(func(conn *smtp.Conn) (smtp.Session, error) {
		_, encrypted := conn.TLSConnectionState()
		return &mailSession{server: m, mail: Mail{Encrypted: encrypted}}, nil
	}))
	s.AllowInsecureAuth, s.ErrorLog = true, quiet{}
	if security != NoTLS {
		lender := httptest.NewTLSServer(nil) // of a certificate for 127.0.0.1
		lender.Close()
		m.Roots.AddCert(lender.Certificate())
		s.TLSConfig = &tls.Config{Certificates: lender.TLS.Certificates}
	}
	if security == ImplicitTLS {
		listener = tls.NewListener(listener, s.TLSConfig)
	}
	go s.Serve(listener) //nolint:errcheck // it ends when it is closed
	t.Cleanup(func() { _, _ = s.Close(), listener.Close() })
	return m
}

// Configure has an instance send through this server.
func (m *MailServer) Configure(config *server.Config) {
	relay, err := mail.ParseRelay("smtp://" + m.Address)
	Check(m.t, err)
	config.Mail = mail.Settings{Relay: relay, From: netmail.Address{Name: "Laneway", Address: "boards@example.com"}, Delay: MailDelay}
}

// Refuse answers each mail from now on with what the function returns. Nil accepts them again.
func (m *MailServer) Refuse(with func(Mail) error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.refuse = with
}

// Take waits for the next mail to an address, and removes it.
func (m *MailServer) Take(to string) (taken Mail) {
	m.t.Helper()
	Eventually(m.t, "a mail to "+to+" arrives", func() bool {
		m.mu.Lock()
		defer m.mu.Unlock()
		i := slices.IndexFunc(m.received, func(mail Mail) bool { return mail.To == to })
		if i >= 0 {
			taken = m.received[i]
			m.received = slices.Delete(m.received, i, i+1)
		}
		return i >= 0
	})
	return taken
}

// Untaken lists the recipients of the mails that are left.
func (m *MailServer) Untaken() (recipients []string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, mail := range m.received {
		recipients = append(recipients, mail.To)
	}
	return recipients
}

var linkToken = regexp.MustCompile(`(?:invitation|token)=(\w+)`)

// Token is the secret in the mail's link, or "".
func (m Mail) Token() string {
	if found := linkToken.FindStringSubmatch(m.Text); found != nil {
		return found[1]
	}
	return ""
}

type mailSession struct {
	server *MailServer
	mail   Mail
}

func (*mailSession) Reset()                               {}
func (*mailSession) Logout() error                        { return nil }
func (*mailSession) Mail(string, *smtp.MailOptions) error { return nil }
func (*mailSession) AuthMechanisms() []string             { return []string{sasl.Plain} }

func (s *mailSession) Auth(string) (sasl.Server, error) {
	return sasl.NewPlainServer(func(_, user, password string) error {
		if s.mail.LoggedIn = user == "laneway" && password == MailPassword; !s.mail.LoggedIn {
			return smtp.ErrAuthFailed
		}
		return nil
	}), nil
}

func (s *mailSession) Rcpt(to string, _ *smtp.RcptOptions) error {
	s.mail.To = to
	return nil
}

func (s *mailSession) Data(data io.Reader) error {
	if err := s.mail.read(data); err != nil {
		s.server.t.Errorf("a malformed mail: %v", err)
		return err
	}
	s.server.mu.Lock()
	defer s.server.mu.Unlock()
	if s.server.refuse != nil {
		if err := s.server.refuse(s.mail); err != nil {
			return err
		}
	}
	s.server.received = append(s.server.received, s.mail)
	return nil
}

func (m *Mail) read(data io.Reader) error {
	raw, err := io.ReadAll(data)
	if err != nil {
		return err
	}
	message, err := netmail.ReadMessage(strings.NewReader(string(raw)))
	if err != nil {
		return err
	}
	m.Header, m.Size = message.Header, len(raw)
	if m.Subject, err = new(mime.WordDecoder).DecodeHeader(m.Header.Get("Subject")); err != nil {
		return err
	}
	_, params, err := mime.ParseMediaType(m.Header.Get("Content-Type"))
	if err != nil {
		return err
	}
	parts := multipart.NewReader(message.Body, params["boundary"])
	for _, body := range []*string{&m.Text, &m.HTML} {
		part, err := parts.NextPart()
		if err != nil {
			return err
		}
		content, err := io.ReadAll(part)
		if err != nil {
			return err
		}
		*body = strings.ReplaceAll(string(content), "\r\n", "\n")
	}
	return nil
}

// quiet drops the server's notes on connections that a client gave up, as some tests mean it to.
type quiet struct{}

func (quiet) Printf(string, ...any) {}
func (quiet) Println(...any)        {}
