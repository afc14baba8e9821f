// Package vault seals the secrets that cannot be hashed, because we must use them again.
package vault

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/sha256"
)

type Vault struct{ cipher cipher.AEAD }

// New derives its key from the database's half and the operator's, which may be empty.
func New(databaseKey []byte, encryptionKey string) Vault {
	key := must(hkdf.Key(sha256.New, []byte(encryptionKey), databaseKey, "sealed secrets", 32))
	return Vault{must(cipher.NewGCMWithRandomNonce(must(aes.NewCipher(key))))}
}

// Seal binds a secret to a scope, which says what it is for. It opens for no other.
func (v Vault) Seal(scope, secret string) []byte {
	return v.cipher.Seal(nil, nil, []byte(secret), []byte(scope)) //nolint:gosec // this cipher draws its own nonce
}

// Open reports false if the scope or either half of the key is not what it was.
func (v Vault) Open(scope string, sealed []byte) (secret string, ok bool) {
	opened, err := v.cipher.Open(nil, nil, sealed, []byte(scope))
	return string(opened), err == nil
}

// must is for calls that fail only on a wrong size, and ours are constants.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
