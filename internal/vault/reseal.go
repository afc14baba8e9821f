package vault

import (
	"cmp"
	"context"
	"log/slog"

	"example.com/laneway/internal/dbgen"
)

// Reseal brings every stored secret under the current key, and reports those that do not open.
// Each is replaced only if it is still as it was read, so instances can do this at once.
func (v Vault) Reseal(ctx context.Context, q *dbgen.Queries, githubHost string, log *slog.Logger) error {
	stored, err := q.SealedList(ctx)
	if err != nil {
		return err
	}
	scopes := map[string]func(ownerID int64) string{
		"webhook":         WebhookScope,
		"webhook address": WebhookAddressScope,
		"public link":     PublicLinkScope,
		"second factor":   SecondFactorScope,
		"refresh token":   RefreshTokenScope,
	}
	var due []dbgen.SealedReplaceParams
	unreadable, proven := 0, false
	for _, row := range stored {
		scope := TokenScope(row.OwnerID, cmp.Or(row.ServerURL, githubHost))
		if row.Kind != "tracker" {
			scope = scopes[row.Kind](row.OwnerID)
		}
		secret, which := v.open(scope, row.Sealed)
		if which < 0 {
			unreadable++
			continue
		}
		proven = proven || v.keys[which].operators
		if which > 0 {
			due = append(due, dbgen.SealedReplaceParams{OwnerID: row.OwnerID, Sealed: row.Sealed, Resealed: v.Seal(scope, secret)})
		}
	}
	if unreadable > 0 {
		log.Warn("stored secrets cannot be read: --encryption-key is missing or wrong, "+
			"or --github-url has changed; they are kept, and work again once it is put back", "count", unreadable)
	}
	if len(due) == 0 {
		return nil
	}
	if unreadable > 0 && !proven { // the key may be a typing error, which nobody could repeat
		log.Warn("stored secrets were not sealed again, since the key may be wrong", "count", len(due))
		return nil
	}
	for _, replacement := range due {
		if err := q.SealedReplace(ctx, replacement); err != nil {
			return err
		}
	}
	log.Info("sealed stored secrets under the current key", "count", len(due))
	return nil
}
