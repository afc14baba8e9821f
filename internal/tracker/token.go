package tracker

import "example.com/laneway/internal/vault"

func (t *Trackers) sealToken(boardID int64, token string) []byte {
	return t.options.Vault.Seal(vault.TokenScope(boardID, t.options.GitHubURL.Host), token)
}

func (t *Trackers) openToken(boardID int64, sealed []byte) (string, error) {
	if token, ok := t.options.Vault.Open(vault.TokenScope(boardID, t.options.GitHubURL.Host), sealed); ok {
		return token, nil
	}
	return "", &failure{message: "The token cannot be read, because the server's encryption key or GitHub address has changed. Enter it again."}
}
