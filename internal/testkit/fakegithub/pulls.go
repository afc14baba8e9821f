package fakegithub

import (
	"fmt"
	"net/http"
	"slices"
	"time"
)

// A Pull is what an Issue that is a pull request has besides.
type Pull struct {
	Branch          string
	Draft, FromFork bool
	MergedAt        *time.Time
}

// Merge merges a pull request as a person would.
func (g *GitHub) Merge(number int) {
	g.Edit(number, func(i *Issue) { i.Closed, i.MergedAt = true, new(i.UpdatedAt) })
}

func (g *GitHub) SetBranches(names ...string) { g.locked(func() { g.branches = names }) }

func (g *GitHub) listPulls(w http.ResponseWriter, r *http.Request) {
	pulls := slices.DeleteFunc(g.listed(r), func(i *Issue) bool { return !i.PullRequest })
	answerPage(g, w, r, pulls, issueUpdatedAt, func(i *Issue) object {
		head := object{"ref": i.Branch, "repo": object{"id": repositoryID}}
		if i.FromFork {
			head["repo"] = object{"id": repositoryID + 1}
		}
		return object{
			"number": i.Number, "title": i.Title, "body": i.Body, "state": i.state(), "draft": i.Draft, "head": head,
			"updated_at": i.UpdatedAt, "merged_at": i.MergedAt, "html_url": fmt.Sprint(g.URL, "/", g.name, "/pull/", i.Number),
		}
	})
}

func (g *GitHub) listBranches(w http.ResponseWriter, r *http.Request) {
	refs := []object{{"ref": "refs/heads/main"}}
	for _, name := range g.branches {
		refs = append(refs, object{"ref": "refs/heads/" + name})
	}
	answerIfChanged(w, r, refs)
}
