package tracker

import (
	"context"
	"fmt"
	"net/http"
	"regexp"
	"strings"

	"github.com/google/go-github/v93/github"

	"example.com/laneway/internal/tracker/reconcile"
)

// A repository is a GitHub client for one repository. It uses the id, since another repository can take over the name.
// Every error from its methods is a *failure.
type repository struct {
	client   *github.Client
	id       int64
	fullName string // owner/name
}

func (t *Trackers) repository(token string, id int64, fullName string) (*repository, error) {
	// A redirect means that something has moved, and following it could edit another repository's issue.
	direct := *t.options.Outbound
	direct.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	client, err := github.NewClient(github.WithHTTPClient(&direct), github.WithAuthToken(token), github.WithUserAgent("Laneway"),
		github.WithURLs(new(strings.TrimRight(t.options.GitHubURL.String(), "/")+"/"), nil), github.WithDisableRateLimitCheck())
	return &repository{client: client, id: id, fullName: fullName}, err
}

func (r *repository) issues() string { return fmt.Sprintf("repositories/%d/issues", r.id) }

// identify learns the repository's id from its name or, once the id is known, the name that it has now.
func (r *repository) identify(ctx context.Context) error {
	var found *github.Repository
	var err error
	if r.id == 0 {
		owner, name, _ := strings.Cut(r.fullName, "/")
		found, _, err = r.client.Repositories.Get(ctx, owner, name)
	} else {
		found, _, err = r.client.Repositories.GetByID(ctx, r.id)
	}
	if err != nil {
		return explain(err)
	}
	if !found.GetHasIssues() {
		return &failure{status: http.StatusGone, message: "Issues are turned off in this repository's settings."}
	}
	r.id, r.fullName = found.GetID(), found.GetFullName()
	return nil
}

// detectRename reports whether a listed issue's URL shows that the repository was renamed, and fetches the new name.
func (r *repository) detectRename(ctx context.Context, listed []*github.Issue) (bool, error) {
	before := r.fullName
	if len(listed) == 0 || strings.Contains(listed[0].GetHTMLURL(), "/"+before+"/") {
		return false, nil
	}
	err := r.identify(ctx)
	return r.fullName != before, err
}

type page struct {
	issues     []*github.Issue // with pull requests among them
	etag, next string
	unchanged  bool
}

// firstPage is always the same address, so its ETag stays good until something changes.
// With the latest first, an issue that changes while we page through the list pushes others back, to be read twice.
// The other way round it would pull them forward, and one would be missed.
func (r *repository) firstPage() string {
	return r.issues() + "?state=all&sort=updated&direction=desc&per_page=100"
}

var nextLink = regexp.MustCompile(`<([^>]+)>;\s*rel="next"`)

func (r *repository) list(ctx context.Context, address, etag string) (p page, err error) {
	request, err := r.client.NewRequest(ctx, http.MethodGet, address, nil)
	if err != nil || !strings.HasPrefix(request.URL.String(), r.client.BaseURL()) {
		return p, &failure{message: "GitHub's list of issues leads away from the server's --github-url."}
	}
	if etag != "" {
		request.Header.Set("If-None-Match", etag)
	}
	reply, err := r.client.Do(request, &p.issues)
	if reply != nil && reply.StatusCode == http.StatusNotModified {
		return page{unchanged: true}, nil
	}
	if err != nil {
		return p, explain(err)
	}
	p.etag = reply.Header.Get("ETag")
	if link := nextLink.FindStringSubmatch(reply.Header.Get("Link")); link != nil {
		p.next = link[1]
	}
	return p, nil
}

func (r *repository) get(ctx context.Context, number int64) (issue, error) {
	return r.send(ctx, http.MethodGet, fmt.Sprint(r.issues(), "/", number), nil)
}

func (r *repository) create(ctx context.Context, wanted reconcile.Fields, marker string) (issue, error) {
	return r.send(ctx, http.MethodPost, r.issues(), github.CreateIssueRequest{
		Title: wanted.Title, Body: new(withMarker(wanted.Body, marker)), Labels: wanted.Labels,
	})
}

// update sends only the fields that differ.
func (r *repository) update(ctx context.Context, current issue, wanted reconcile.Fields, dropped bool) (issue, error) {
	var change github.UpdateIssueRequest
	if wanted.Title != current.Title {
		change.Title = &wanted.Title
	}
	if wanted.Body != current.Body {
		change.Body = new(withMarker(wanted.Body, current.marker))
	}
	if !wanted.Labels.Equal(current.Labels) {
		change.Labels = wanted.Labels
	}
	switch {
	case wanted.Closed == current.Closed:
	case !wanted.Closed:
		change.State = new("open")
	case dropped:
		change.State, change.StateReason = new("closed"), new("not_planned")
	default:
		change.State, change.StateReason = new("closed"), new("completed")
	}
	return r.send(ctx, http.MethodPatch, fmt.Sprint(r.issues(), "/", current.number), change)
}

func (r *repository) send(ctx context.Context, method, address string, body any) (issue, error) {
	var from *github.Issue
	request, err := r.client.NewRequest(ctx, method, address, body)
	if err == nil {
		_, err = r.client.Do(request, &from)
	}
	if err != nil {
		return issue{}, explain(err)
	}
	if from.GetNumber() == 0 {
		return issue{}, &failure{message: unreachable}
	}
	return readIssue(from), nil
}
