package webhook

import (
	"crypto/rand"
	"encoding/base64"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/vault"
)

var errUnreadableSecret = api.Invalid("The secret cannot be read, because the server's encryption key has changed. " +
	"Ask its operator to put the key back. If that is lost, add a new webhook in place of this one.")

// newSecret returns one that is already sealed.
func newSecret(secrets vault.Vault, boardID int64) []byte {
	key := make([]byte, 32)
	rand.Read(key)
	return secrets.Seal(vault.WebhookScope(boardID), "whsec_"+base64.StdEncoding.EncodeToString(key))
}

func openSecret(secrets vault.Vault, hook dbgen.Webhook) (string, error) {
	if secret, ok := secrets.Open(vault.WebhookScope(hook.BoardID), hook.SealedSecret); ok {
		return secret, nil
	}
	return "", errUnreadableSecret
}
