package webhook

import (
	"context"
	"net/url"
	"strings"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/vault"
)

// An address often holds a password, as every chat's does. So it is stored sealed, beside a shortened form.

// tidyURL trims a pasted address, and looks only at its form. Where the name leads is checked on each connection, since that can change.
func tidyURL(text string) (string, error) {
	text = strings.TrimSpace(text)
	if u, err := url.Parse(text); err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" || strings.Contains(text, "/…") {
		return "", api.Invalid("Give a whole address that starts with https:// or http://.")
	}
	return text, nil
}

// shorten leaves enough of an address to tell it from others.
func shorten(address string) string {
	const kept = 4
	u, err := url.Parse(address)
	if err != nil {
		return "…"
	}
	short := u.Scheme + "://" + u.Host
	if rest := u.RequestURI(); rest != "/" {
		short += "/…" + rest[max(1, len(rest)-kept):]
	}
	return short
}

// redact takes the parts of an address that may be its password out of a receiver's reply, which often repeats them.
func redact(reply string, address *url.URL) string {
	const shortestSecret = 16
	for _, part := range strings.FieldsFunc(address.RequestURI(), func(r rune) bool { return strings.ContainsRune("/?&=", r) }) {
		if len(part) >= shortestSecret {
			reply = strings.ReplaceAll(reply, part, "…")
		}
	}
	return reply
}

func sealAddress(secrets vault.Vault, boardID int64, address string) []byte {
	return secrets.Seal(vault.WebhookAddressScope(boardID), address)
}

func openAddress(secrets vault.Vault, hook dbgen.Webhook) (address string, ok bool) {
	return secrets.Open(vault.WebhookAddressScope(hook.BoardID), hook.SealedURL)
}

// shownAddress is whole only for a program, which can tell our requests by their signature. A chat takes anyone's.
func shownAddress(secrets vault.Vault, hook dbgen.Webhook) string {
	if address, ok := openAddress(secrets, hook); ok && hook.Format == "json" {
		return address
	}
	return hook.URL
}

// SealOldAddresses seals those that the first version stored. It uses only the database's key, and leaves
// the operator's to Vault.Reseal, which knows whether that can be trusted.
func SealOldAddresses(ctx context.Context, q *dbgen.Queries, databaseKey []byte) error {
	hooks, err := q.WebhookListUnsealed(ctx)
	if err != nil {
		return err
	}
	secrets := vault.New(databaseKey, "", "")
	for _, hook := range hooks {
		sealed := dbgen.WebhookSealAddressParams{ID: hook.ID, URL: shorten(hook.URL), SealedURL: sealAddress(secrets, hook.BoardID, hook.URL)}
		if err := q.WebhookSealAddress(ctx, sealed); err != nil {
			return err
		}
	}
	return nil
}
