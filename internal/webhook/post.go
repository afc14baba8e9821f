package webhook

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"syscall"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/outbound"
)

// postTimeout is well within the claim that claim_delivery gives.
const postTimeout = 15 * time.Second

func (s *sender) post(ctx context.Context, hook dbgen.Webhook, delivery dbgen.WebhookDelivery) (status int, err error) {
	secret, err := openSecret(s.vault, hook)
	if err != nil {
		return 0, err
	}
	signer, err := standardwebhooks.NewWebhook(secret)
	if err != nil {
		return 0, err
	}
	now := time.Now()
	signature, err := signer.Sign(delivery.MessageID, now, delivery.Event)
	if err != nil {
		return 0, err
	}

	ctx, cancel := context.WithTimeout(ctx, postTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, hook.URL, bytes.NewReader(delivery.Event))
	if err != nil {
		return 0, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "Laneway")
	request.Header.Set(standardwebhooks.HeaderWebhookID, delivery.MessageID)
	request.Header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	request.Header.Set(standardwebhooks.HeaderWebhookSignature, signature)

	reply, err := s.client.Do(request)
	if err != nil {
		return 0, err
	}
	defer reply.Body.Close()
	_, _ = io.CopyN(io.Discard, reply.Body, 4<<10) // a reply read to its end leaves the connection fit for the next
	return reply.StatusCode, nil
}

// explain words a failure for the board's owners. The errors' own text would show them the server's network.
func explain(status int, err error) string {
	netErr, _ := errors.AsType[net.Error](err)
	switch {
	case status/100 == 3:
		return fmt.Sprintf("The receiver answered %d. Redirects are not followed, so give the final address.", status)
	case err == nil:
		return fmt.Sprintf("The receiver answered %d.", status)
	case errors.Is(err, errUnreadableSecret):
		return err.Error()
	case errors.Is(err, outbound.ErrNotPublic):
		return "The address is not public. Whoever runs this server can allow it with --allow-outbound."
	case errors.Is(err, context.Canceled):
		return "This server was stopped before the receiver answered."
	case errors.As(err, new(*net.DNSError)):
		return "The host's name could not be looked up."
	case errors.As(err, new(*tls.CertificateVerificationError)):
		return "The receiver's certificate is not valid for its name, has expired, or is not trusted."
	case errors.Is(err, syscall.ECONNREFUSED):
		return "The receiver refused the connection."
	case netErr != nil && netErr.Timeout():
		return "The receiver did not answer in time."
	}
	return "The connection to the receiver failed."
}
