package tracker

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/sha256"
	"fmt"
)

// A vault seals tokens. A sealed token opens only for its own board, and only while the
// server is set to the GitHub that it was given for.
type vault struct {
	cipher cipher.AEAD
	github string
}

func newVault(databaseKey []byte, settings Settings) (vault, error) {
	key, err := hkdf.Key(sha256.New, []byte(settings.EncryptionKey), databaseKey, "tracker tokens", 32)
	if err != nil {
		return vault{}, err
	}
	block, err := aes.NewCipher(key)
	if err != nil {
		return vault{}, err
	}
	sealer, err := cipher.NewGCMWithRandomNonce(block)
	return vault{cipher: sealer, github: settings.GitHubURL.Host}, err
}

func (v vault) seal(boardID int64, token string) []byte {
	return v.cipher.Seal(nil, nil, []byte(token), v.scope(boardID)) //nolint:gosec // this cipher draws its own nonce
}

func (v vault) open(boardID int64, sealed []byte) (string, error) {
	token, err := v.cipher.Open(nil, nil, sealed, v.scope(boardID))
	if err != nil {
		return "", &failure{message: "The token cannot be read, because the server's encryption key or GitHub address has changed. Enter it again."}
	}
	return string(token), nil
}

func (v vault) scope(boardID int64) []byte { return fmt.Appendf(nil, "%d %s", boardID, v.github) }
