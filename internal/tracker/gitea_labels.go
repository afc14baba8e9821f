package tracker

import (
	"net/http"
	"strings"

	"code.gitea.io/sdk/gitea"

	"example.com/laneway/internal/tracker/reconcile"
)

const mostLabelPages = 40

// relabel adds and removes single labels, which leaves alone those that someone changes meanwhile.
// What the token may not do is left undone, and the card then says so.
func (g *giteaClient) relabel(i issue, add, remove reconcile.Labels) (issue, error) {
	source := *i.source.(*gitea.Issue) //nolint:forcetypeassert // this client read it
	var kept []*gitea.Label
	for _, label := range source.Labels {
		if label != nil && remove.Has(reconcile.Normalize(label.Name)) {
			err := g.check(g.client.DeleteIssueLabel(g.owner, g.repo, i.number, label.ID))
			if err == nil {
				continue
			} else if unlessForbidden(err) != nil {
				return issue{}, err
			}
		}
		kept = append(kept, label)
	}
	source.Labels = kept

	ids, err := g.findOrCreateLabels(add)
	if err == nil && len(ids) > 0 {
		all, reply, failed := g.client.AddIssueLabels(g.owner, g.repo, i.number, gitea.IssueLabelsOption{Labels: ids})
		if err = g.check(reply, failed); err == nil {
			source.Labels = all
		}
	}
	return g.readIssue(&source), unlessForbidden(err)
}

func (g *giteaClient) findOrCreateLabels(names reconcile.Labels) (ids []int64, err error) {
	if len(names) > 0 && g.labelIDs == nil {
		if err := g.loadLabels(); err != nil {
			return nil, err
		}
	}
	for _, name := range names {
		key := strings.ToLower(name)
		if g.labelIDs[key] == 0 {
			created, reply, err := g.client.CreateLabel(g.owner, g.repo, gitea.CreateLabelOption{Name: name, Color: "#ededed"})
			if err := g.check(reply, err); statusOf(err) == http.StatusForbidden {
				continue
			} else if err != nil {
				g.labelIDs = nil // it may exist now, and Gitea would allow a second of that name
				return nil, err
			}
			g.labelIDs[key] = created.ID
		}
		ids = append(ids, g.labelIDs[key])
	}
	return ids, nil
}

// loadLabels reads the organisation's, if there is one that the token can see, and then the repository's own.
func (g *giteaClient) loadLabels() error {
	ids := map[string]int64{}
	read := func(list func(gitea.ListOptions) ([]*gitea.Label, *gitea.Response, error)) error {
		for number := 1; number <= mostLabelPages; number++ {
			labels, reply, err := list(giteaPage(number))
			if err := g.check(reply, err); err != nil || len(labels) == 0 {
				return err
			}
			for _, label := range labels {
				if label != nil {
					ids[strings.ToLower(label.Name)] = label.ID
				}
			}
		}
		return nil
	}
	err := read(func(page gitea.ListOptions) ([]*gitea.Label, *gitea.Response, error) {
		return g.client.ListOrgLabels(g.owner, gitea.ListOrgLabelsOptions{ListOptions: page})
	})
	if unlessForbidden(err) != nil && statusOf(err) != http.StatusNotFound {
		return err
	}
	err = read(func(page gitea.ListOptions) ([]*gitea.Label, *gitea.Response, error) {
		return g.client.ListRepoLabels(g.owner, g.repo, gitea.ListLabelsOptions{ListOptions: page})
	})
	if err == nil {
		g.labelIDs = ids
	}
	return err
}

func unlessForbidden(err error) error {
	if statusOf(err) == http.StatusForbidden {
		return nil
	}
	return err
}
