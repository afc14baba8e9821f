package webhook

import (
	"crypto/rand"
	"encoding/base64"
	"fmt"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/vault"
)

var errUnreadableSecret = api.Invalid("The secret cannot be read, because the server's encryption key has changed. Add a new webhook in place of this one.")

// newSecret returns one that is already sealed.
func newSecret(secrets vault.Vault, boardID int64) []byte {
	key := make([]byte, 32)
	rand.Read(key)
	return secrets.Seal(secretScope(boardID), "whsec_"+base64.StdEncoding.EncodeToString(key))
}

func openSecret(secrets vault.Vault, hook dbgen.Webhook) (string, error) {
	if secret, ok := secrets.Open(secretScope(hook.BoardID), hook.SealedSecret); ok {
		return secret, nil
	}
	return "", errUnreadableSecret
}

func secretScope(boardID int64) string { return fmt.Sprint("webhook of board ", boardID) }
