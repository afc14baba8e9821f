// Package tracker keeps boards in step with repositories on GitHub, Gitea and Forgejo. docs/github.md has
// the rules, and the package reconcile decides what each side must change.
package tracker

import (
	"cmp"
	"log/slog"
	"net/http"
	"net/url"
	"sync/atomic"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/postgres"
	"example.com/laneway/internal/vault"
)

const tag = "Repositories"

// Settings are the operator's. No board's owner can change where a GitHub token is sent.
type Settings struct {
	// GitHubURL is the root of the REST API.
	GitHubURL url.URL
	// CheckEvery is how often an instance looks for trackers that are due. The default is 2 seconds.
	CheckEvery time.Duration
	// WriteGap is the pause after each write to GitHub. The default is the second that GitHub asks for.
	WriteGap time.Duration
}

type Options struct {
	Settings

	PublicURL url.URL
	Vault     vault.Vault
	Outbound  *http.Client
	Log       *slog.Logger
}

// Trackers is every board's connection. Its zero value is enough to describe the operations.
type Trackers struct {
	options Options
	db      *postgres.DB

	olderGitHubAPI atomic.Bool // the server has been found to lack the newer
}

func New(db *postgres.DB, options Options) *Trackers {
	options.CheckEvery = cmp.Or(options.CheckEvery, 2*time.Second)
	options.WriteGap = cmp.Or(options.WriteGap, time.Second)
	return &Trackers{options: options, db: db}
}

func (t *Trackers) Register(to *api.API) {
	t.registerConnection(to)
	t.registerStatus(to)
	t.registerPullRequests(to)
}
