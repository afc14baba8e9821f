package api

import (
	"net/http"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"
)

var errLimitedToken = NewProblem(http.StatusForbidden, "limited_token",
	"This API token is limited to chosen boards, and cannot do what concerns the whole account.")

// A token that is limited to boards may call what is about one of these, and these reads. Everything else is refused,
// so that a new operation is closed to it until someone has thought about it.
var (
	boardResources = []string{
		"boards", "columns", "cards", "keys", "labels", "fields", "field-options", "comments", "notes", "canvases", "attachments", "webhooks", "deliveries", "bulk-archives",
		"card-templates", "schedules", "views", "rules",
	}
	scopedReads = []string{
		"/boards", "/cards", "/keys", "/search", "/inbox", "/inbox/groups", "/me", "/me/cards", "/all-cards", "/all-cards/labels",
		"/overview", "/time-zones",
	}
)

func staysInScope(op *huma.Operation) bool {
	path := strings.TrimPrefix(op.Path, Prefix)
	resource, _, byID := strings.Cut(path[1:], "/{")
	return byID && slices.Contains(boardResources, resource) || op.Method == http.MethodGet && slices.Contains(scopedReads, path)
}
