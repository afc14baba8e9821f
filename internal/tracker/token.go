package tracker

import "fmt"

func (t *Trackers) sealToken(boardID int64, token string) []byte {
	return t.options.Vault.Seal(t.tokenScope(boardID), token)
}

func (t *Trackers) openToken(boardID int64, sealed []byte) (string, error) {
	if token, ok := t.options.Vault.Open(t.tokenScope(boardID), sealed); ok {
		return token, nil
	}
	return "", &failure{message: "The token cannot be read, because the server's encryption key or GitHub address has changed. Enter it again."}
}

// A token opens only for its own board, and only while the server is set to the GitHub that it was given for.
func (t *Trackers) tokenScope(boardID int64) string {
	return fmt.Sprintf("token of board %d at %s", boardID, t.options.GitHubURL.Host)
}
