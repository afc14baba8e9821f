package native

import (
	"net/url"
	"strings"

	"example.com/laneway/internal/transfer/draft"
)

const (
	maxRepositoryText = 4000 // bytes
	maxHost           = 1000
)

func (c *converter) issues(issues []draft.Issue) []draft.Issue {
	for _, issue := range issues {
		c.checkRepository(issue.Repository, issue.Number)
		c.checkAddress(issue.URL)
		for _, agreed := range []draft.AgreedValues{issue.Agreed.Card, issue.Agreed.Issue} {
			c.text(agreed.Title + strings.Join(agreed.Labels, ""))
			if agreed.Body != nil {
				c.text(*agreed.Body)
			}
		}
	}
	return issues
}

func (c *converter) pullRequests(pulls []draft.PullRequest) []draft.PullRequest {
	for i, pull := range pulls {
		c.checkRepository(pull.Repository, pull.Number)
		c.checkAddress(pull.URL)
		c.need(len(c.text(pull.Name+pull.Title+pull.Branch)) <= maxRepositoryText, "shorter texts in its “pull_requests”")
		pulls[i].State, pulls[i].UpdatedAt = c.oneOf("state", pull.State, "open", "draft", "merged", "closed"), *c.past(&pull.UpdatedAt)
	}
	return pulls
}

func (c *converter) issueComments(comments []draft.IssueComment) []draft.IssueComment {
	for _, comment := range comments {
		c.checkRepository(comment.Repository, comment.ID)
	}
	return comments
}

func (c *converter) checkRepository(r draft.Repository, number int64) {
	c.need(c.text(r.Host) != "" && len(r.Host) <= maxHost && r.RepositoryID > 0 && number > 0, "a “host”, a “repository_id” and a number for what it has in a repository")
}

// The app shows these as links.
func (c *converter) checkAddress(address string) {
	u, err := url.Parse(c.text(address))
	c.need(err == nil && (u.Scheme == "https" || u.Scheme == "http") && len(address) <= maxRepositoryText, "a “url” that starts with https:// or http://")
}
