package mail

import (
	"context"
	netmail "net/mail"
)

// SendTest sends a mail without a database.
func (r *Relay) SendTest(ctx context.Context, to string) error {
	message := new(Mailer).composeTest()
	encoded, err := message.encode(netmail.Address{Address: "boards@example.com"}, to)
	if err != nil {
		return err
	}
	return r.send(ctx, encoded)
}

var ErrUndeliverable = errUndeliverable
