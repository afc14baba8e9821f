package webhook

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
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

func (s *Sender) post(ctx context.Context, hook dbgen.Webhook, delivery dbgen.WebhookDelivery) (answer, error) {
	body, err := render(hook.Format, delivery.Event)
	if err != nil {
		return answer{}, err
	}
	secret, err := openSecret(s.vault, hook)
	if err != nil {
		return answer{}, err
	}
	address, ok := openAddress(s.vault, hook)
	if !ok {
		return answer{}, errUnreadableSecret
	}
	signer, err := standardwebhooks.NewWebhook(secret)
	if err != nil {
		return answer{}, err
	}
	now := time.Now()
	signature, err := signer.Sign(delivery.MessageID, now, body)
	if err != nil {
		return answer{}, err
	}

	ctx, cancel := context.WithTimeout(ctx, postTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return answer{}, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "Laneway")
	request.Header.Set(standardwebhooks.HeaderWebhookID, delivery.MessageID)
	request.Header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	request.Header.Set(standardwebhooks.HeaderWebhookSignature, signature)

	reply, err := s.client.Do(request)
	if err != nil {
		return answer{}, err
	}
	defer reply.Body.Close()
	return readAnswer(reply, request.URL), nil
}

// explain words a failure for the board's owners. The errors' own text would show them the server's network.
func explain(got answer, err error) string {
	netErr, _ := errors.AsType[net.Error](err)
	switch {
	case got.status/100 == 3:
		return fmt.Sprintf("The receiver answered %d. Redirects are not followed, so give the final address.", got.status)
	case err == nil && got.text != "":
		return fmt.Sprintf("The receiver answered %d: “%s”.", got.status, got.text)
	case err == nil:
		return fmt.Sprintf("The receiver answered %d.", got.status)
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
