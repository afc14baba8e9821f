package audit_test

import (
	"fmt"
	"slices"
	"testing"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/audit"
	"example.com/laneway/internal/testkit"
)

type JSON = testkit.JSON

func TestMain(m *testing.M) { testkit.Main(m) }

// A reader follows the log as an admin.
type reader struct {
	admin *testkit.Client
	seen  int64
}

// follow skips what is there already.
func follow(admin *testkit.Client) *reader {
	r := &reader{admin: admin}
	r.news()
	return r
}

// news returns the entries since it was last called, oldest first.
func (r *reader) news() []audit.AuditEntry {
	r.admin.T.Helper()
	entries := slices.DeleteFunc(list(r.admin, "limit=200").Entries, func(e audit.AuditEntry) bool { return e.ID <= r.seen })
	if len(entries) > 0 {
		r.seen = entries[0].ID
	}
	slices.Reverse(entries)
	return entries
}

func (r *reader) expect(sentences ...string) []audit.AuditEntry {
	r.admin.T.Helper()
	entries := r.news()
	testkit.Equal(r.admin.T, "new entries", texts(entries), append([]string{}, sentences...))
	return entries
}

func list(admin *testkit.Client, query string) audit.AuditPage {
	admin.T.Helper()
	return testkit.Call[audit.AuditPage](admin, "GET /audit-log?"+query, nil)
}

func texts(entries []audit.AuditEntry) []string {
	return api.Map(entries, func(e audit.AuditEntry) string { return e.Text })
}

// made has whichever of these a reply gives.
type made struct {
	ID    int64  `json:"id"`
	Token string `json:"token"`
}

func create(c *testkit.Client, body any, route string, ids ...any) made {
	c.T.Helper()
	return testkit.Call[made](c, fmt.Sprintf(route, ids...), body)
}

func do(c *testkit.Client, body any, route string, ids ...any) {
	c.T.Helper()
	c.Do(fmt.Sprintf(route, ids...), body).OK()
}
