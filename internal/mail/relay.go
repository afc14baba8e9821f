package mail

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"strconv"
	"time"

	gomail "github.com/wneessen/go-mail"
)

const (
	replyTimeout = 20 * time.Second
	// sendTimeout must be well under the two minutes for which claim_mail holds a mail.
	sendTimeout = time.Minute
)

type security int

const (
	startTLS    security = iota // required, with a verified certificate
	implicitTLS                 // from the first byte
	loopback                    // STARTTLS if it is offered, with any certificate
	plainText
)

// A Relay is the SMTP server that takes all our mail.
type Relay struct {
	// Roots replaces the system's certificate authorities.
	Roots *x509.CertPool

	host     string
	port     int
	security security
	login    *url.Userinfo
}

// ParseRelay reads --smtp-url. Its errors never quote the text, which may hold a password.
func ParseRelay(text string) (*Relay, error) {
	u, err := url.Parse(text)
	if err != nil || u.Scheme != "smtp" && u.Scheme != "smtps" || u.Hostname() == "" || len(u.Path) > 1 || u.Fragment != "" {
		return nil, errors.New("must look like smtp://USER:PASSWORD@HOST:587 or smtps://HOST:465, with signs such as @ / # % in the login percent-encoded")
	}
	relay, usualPort := &Relay{host: u.Hostname(), login: u.User}, "587"
	switch {
	case u.Scheme == "smtps" && u.RawQuery == "":
		relay.security, usualPort = implicitTLS, "465"
	case u.Scheme == "smtps", u.RawQuery != "" && u.RawQuery != "tls=off" && u.RawQuery != "tls=required":
		return nil, errors.New("takes only ?tls=off or ?tls=required, and only after smtp://")
	case u.RawQuery == "tls=off":
		relay.security, usualPort = plainText, "25"
	case u.RawQuery == "" && isLoopback(relay.host):
		relay.security, usualPort = loopback, "25"
	}
	if relay.security == plainText && relay.login != nil && !isLoopback(relay.host) {
		return nil, errors.New("cannot have both a password and ?tls=off, which would send it across the network unencrypted")
	}
	port, err := strconv.ParseUint(cmp.Or(u.Port(), usualPort), 10, 16)
	if err != nil || port == 0 {
		return nil, errors.New("must have a port from 1 to 65535")
	}
	relay.port = int(port)
	return relay, nil
}

func isLoopback(host string) bool {
	address, _ := netip.ParseAddr(host)
	return host == "localhost" || address.IsLoopback()
}

// String is the relay's address, without its login.
func (r *Relay) String() string { return net.JoinHostPort(r.host, strconv.Itoa(r.port)) }

// send returns nil once the relay has accepted the message, even if the goodbye then fails.
func (r *Relay) send(ctx context.Context, message *gomail.Msg) error {
	ctx, cancel := context.WithTimeout(ctx, sendTimeout)
	defer cancel()

	config := &tls.Config{ServerName: r.host, RootCAs: r.Roots, InsecureSkipVerify: r.security == loopback} //nolint:gosec // it stays on this machine
	options := []gomail.Option{
		gomail.WithPort(r.port), gomail.WithTimeout(replyTimeout), gomail.WithTLSConfig(config), gomail.WithoutNoop(),
		gomail.WithTLSPolicy(r.startTLSPolicy()),
		// The library stops watching the context once it has connected, and leaves the connection open after a refused login.
		gomail.WithDialContextFunc(func(dialing context.Context, network, address string) (net.Conn, error) {
			conn, err := new(net.Dialer).DialContext(dialing, network, address)
			if err != nil {
				return nil, err
			}
			context.AfterFunc(ctx, func() { _ = conn.Close() })
			if r.security == implicitTLS {
				return tls.Client(conn, config), nil
			}
			return conn, nil
		}),
	}
	if password, _ := r.login.Password(); r.login != nil {
		options = append(options, gomail.WithUsername(r.login.Username()), gomail.WithPassword(password),
			gomail.WithOpportunisticSMTPAuth(gomail.SMTPAuthPlain, gomail.SMTPAuthLogin))
	}
	client, err := gomail.NewClient(r.host, options...)
	if err != nil {
		return err
	}
	if err = client.DialAndSendWithContext(ctx, message); message.IsDelivered() {
		return nil
	}
	if isRefusal(err) {
		return fmt.Errorf("%w: %w", errUndeliverable, message.SendError())
	}
	return err
}

func (r *Relay) startTLSPolicy() gomail.TLSPolicy {
	switch r.security {
	case startTLS:
		return gomail.TLSMandatory
	case loopback:
		return gomail.TLSOpportunistic
	default:
		return gomail.NoTLS
	}
}

// errUndeliverable marks a failure that another attempt would repeat.
var errUndeliverable = errors.New("undeliverable")

// isRefusal reports a final answer about this recipient or this message. A refused login or sender is not one:
// it stops every mail, and those should go out once the settings are mended.
func isRefusal(err error) bool {
	const loginRequired = 530
	failure, ok := errors.AsType[*gomail.SendError](err)
	return ok && failure.Reason != gomail.ErrSMTPMailFrom && failure.ErrorCode() >= 500 && failure.ErrorCode() != loginRequired
}
