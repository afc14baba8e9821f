package transfer

import (
	"io"
	"regexp"
	"slices"

	"example.com/laneway/internal/transfer/deck"
	"example.com/laneway/internal/transfer/draft"
	"example.com/laneway/internal/transfer/kanban"
	"example.com/laneway/internal/transfer/planka"
	"example.com/laneway/internal/transfer/vikunja"
	"example.com/laneway/internal/transfer/wekan"
)

// A jsonTool is known by a sign near the start of its file, in whatever order a script has left the keys.
type jsonTool struct {
	format string
	sign   *regexp.Regexp
	read   func(io.Reader, kanban.Files, draft.Choices) (*draft.Board, error)
}

var jsonTools = []jsonTool{
	{"wekan", regexp.MustCompile(`(?s)^\s*\{.*("_format"\s*:\s*"wekan-board|"_id"\s*:\s*"[0-9A-Za-z]{17}"|"swimlaneId"\s*:)`), wekan.Read},
	{"planka", regexp.MustCompile(`(?s)^\s*\{.*"_format"\s*:\s*"planka-board"`), planka.Read},
	{
		"deck", regexp.MustCompile(`^\s*\{(\s*"version"\s*:\s*"[^"]*"\s*,)?\s*"boards"\s*:`),
		func(text io.Reader, _ kanban.Files, choices draft.Choices) (*draft.Board, error) {
			return deck.Read(text, choices)
		},
	},
	{"vikunja", regexp.MustCompile(`(?s)^\s*\[\s*\{.*"(hex_color|background_information|task_buckets|project_view_id|view_kind|done_at)"\s*:`), vikunja.Read},
	unread(`^\s*\{\s*"\d+"\s*:\s*\{.*"(acl|stacks)"\s*:`, "Nextcloud Deck's JSON from before version 1.11. Update Deck and export it again, or export CSV"),
	unread(`^\s*\{.*"(maxResults|nextPageToken)".*"issues"\s*:`, "a reply of Jira's API. Export the issues as CSV"),
	unread(`^\s*\{\s*"data"\s*:\s*\[\s*\{\s*"gid"`, "Asana's JSON. Export the project as CSV"),
	unread(`^\s*\{.*"(user_stories|us_statuses|default_us_status)"\s*:`, "Taiga's JSON. Export its user stories as CSV"),
	unread(`^\s*\{\s*"version"\s*:\s*\d+\s*,\s*"date"\s*:\s*\d+\s*\}`, "Focalboard's archive. Export the board as CSV"),
}

// unread names JSON that people try, and that no parser reads.
func unread(sign, what string) jsonTool {
	return jsonTool{sign: regexp.MustCompile("(?s)" + sign), read: func(io.Reader, kanban.Files, draft.Choices) (*draft.Board, error) {
		return nil, draft.Unreadable("Laneway does not read this file, which is %s.", what)
	}}
}

func toolOf(head []byte) *jsonTool {
	// A canvas in Laneway's own file can have any keys.
	if i := slices.IndexFunc(jsonTools, func(tool jsonTool) bool { return tool.sign.Match(head) }); i >= 0 && !namesLaneway.Match(head) {
		return &jsonTools[i]
	}
	return nil
}

var namesLaneway = regexp.MustCompile(`"format"\s*:\s*"laneway"`)
