// Package vault seals the secrets that cannot be hashed, because we must use them again.
package vault

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/sha256"
	"fmt"
	"slices"
)

// Vault seals under its first key, and opens with any.
type Vault struct{ keys []key }

type key struct {
	cipher.AEAD

	operators bool // derived from the operator's key, so the database alone does not reveal it
}

// New derives its keys from the database's half and the operator's, which may be empty.
// What was sealed under oldKey, or before the operator had any, still opens.
func New(databaseKey []byte, encryptionKey, oldKey string) (v Vault) {
	for _, half := range slices.Compact([]string{encryptionKey, oldKey, ""}) {
		derived := must(hkdf.Key(sha256.New, []byte(half), databaseKey, "sealed secrets", 32))
		v.keys = append(v.keys, key{must(cipher.NewGCMWithRandomNonce(must(aes.NewCipher(derived)))), half != ""})
	}
	return v
}

func WebhookScope(boardID int64) string { return fmt.Sprint("webhook of board ", boardID) }

func WebhookAddressScope(boardID int64) string {
	return fmt.Sprint("webhook address of board ", boardID)
}

func PublicLinkScope(boardID int64) string { return fmt.Sprint("public link of board ", boardID) }

// TokenScope lets a token open only for the server that it was given for: GitHub's host, or another provider's address.
func TokenScope(boardID int64, server string) string {
	return fmt.Sprintf("token of board %d at %s", boardID, server)
}

func SecondFactorScope(userID int64) string { return fmt.Sprint("second factor of user ", userID) }

func RefreshTokenScope(userID int64) string { return fmt.Sprint("refresh token of user ", userID) }

// Seal binds a secret to a scope, which says what it is for. It opens for no other.
func (v Vault) Seal(scope, secret string) []byte {
	return v.keys[0].Seal(nil, nil, []byte(secret), []byte(scope)) //nolint:gosec // this cipher draws its own nonce
}

// Open reports false if the scope or either half of the key is not what it was.
func (v Vault) Open(scope string, sealed []byte) (secret string, ok bool) {
	secret, which := v.open(scope, sealed)
	return secret, which >= 0
}

// open also says which of the keys fits, or -1.
func (v Vault) open(scope string, sealed []byte) (secret string, which int) {
	for i, key := range v.keys {
		if opened, err := key.Open(nil, nil, sealed, []byte(scope)); err == nil {
			return string(opened), i
		}
	}
	return "", -1
}

// must is for calls that fail only on a wrong size, and ours are constants.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
