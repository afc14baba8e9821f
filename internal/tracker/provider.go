package tracker

import (
	"cmp"
	"context"
	"net/http"
	"strings"
	"time"

	"example.com/laneway/internal/tracker/reconcile"
	"example.com/laneway/internal/vault"
)

// A provider is a client for one repository. Every error from its methods is a *failure.
type provider interface {
	// identify learns the repository's id from its name or, once the id is known, the name and features that it has now.
	identify(ctx context.Context) error

	// listIssues gives older issues on earlier pages, when it reads them all.
	listIssues(ctx context.Context, from listing) (page[issue], error)
	getIssue(ctx context.Context, number int64) (issue, error)
	createIssue(ctx context.Context, wanted reconcile.Fields, marker string) (issue, error)
	// updateIssue sends only the fields that differ.
	updateIssue(ctx context.Context, current issue, wanted reconcile.Fields) (issue, error)
	// decodeIssue reads an issue's source, which was stored as JSON.
	decodeIssue(stored []byte) (issue, error)

	listComments(ctx context.Context, from listing) (page[comment], error)
	createComment(ctx context.Context, issueNumber int64, body string) (id int64, err error)
	editComment(ctx context.Context, id int64, body string) error
	deleteComment(ctx context.Context, id int64) error

	listPullRequests(ctx context.Context, from listing) (page[pullRequest], error)
	// listBranches gives them all in one page.
	listBranches(ctx context.Context, etag string) (page[branch], error)
}

// A listing asks for a page of what has changed since a time, or of everything if that is zero.
type listing struct {
	since  time.Time
	etag   string // of the last reading's first page
	cursor string // empty for the first page
}

type page[T any] struct {
	items []T
	next  string // the next page's cursor; empty after the last

	// These are for a first page only.
	etag      string
	unchanged bool
	latest    time.Time // by the provider's clock; whatever this reading misses will have changed later
}

// A kind is what differs between providers, apart from their requests.
type kind struct {
	limits reconcile.Limits
	paced  bool // it limits how fast a token may write
	open   func(t *Trackers, r *repository, token string) (provider, error)
}

const gitHub = "github"

// Forgejo began as a fork of Gitea, and has the same API for all that we use.
var kinds = map[string]kind{
	gitHub:    {limits: reconcile.GitHub, paced: true, open: openGitHub},
	"gitea":   {limits: reconcile.Gitea("Gitea"), open: openGitea},
	"forgejo": {limits: reconcile.Gitea("Forgejo"), open: openGitea},
}

// A repository is known by its id, since another can take over its name. Its provider keeps it up to date.
type repository struct {
	Provider  string `json:"provider"`
	ServerURL string `json:"server_url"` // empty for GitHub
	Host      string `json:"host"`
	ID        int64  `json:"id"`
	Name      string `json:"name"` // owner/name

	issuesOff bool
}

// hostOf is what links know a server by. It leaves out the scheme, so they outlast a change to https.
func hostOf(serverURL string) string {
	_, host, _ := strings.Cut(serverURL, "://")
	return cmp.Or(host, gitHub)
}

func (r *repository) kind() kind           { return kinds[r.Provider] }
func (r *repository) providerName() string { return r.kind().limits.Provider }

// directClient follows no redirect. One means that something has moved, and following it could edit another repository's issue.
func (t *Trackers) directClient() *http.Client {
	direct := *t.options.Outbound
	direct.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &direct
}

func (t *Trackers) tokenScope(boardID int64, r *repository) string {
	return vault.TokenScope(boardID, cmp.Or(r.ServerURL, t.options.GitHubURL.Host))
}

func (t *Trackers) openToken(boardID int64, r *repository, sealed []byte) (string, error) {
	if token, ok := t.options.Vault.Open(t.tokenScope(boardID, r), sealed); ok {
		return token, nil
	}
	return "", &failure{message: "The token cannot be read, because the server's encryption key or GitHub address has changed. Enter it again."}
}
