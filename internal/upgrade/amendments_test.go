package upgrade_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/laneway/internal/testkit"
)

// An amendment is an answer that has changed on purpose since some releases. CHANGELOG.md has a line for each.
type amendment struct {
	releases []string
	question string // a part of it
	// change is called for every object in the recorded answer, and gives it today's values.
	change func(object JSON)
}

var amendments = []amendment{
	// A card that never entered a doing column has no cycle time.
	{[]string{"bb0f160"}, "format=csv", where("Title", "Refunds", JSON{"Started": ""})},
	{[]string{"bb0f160"}, "format=stages", where("Name", "Refunds", JSON{"Doing": "", "Deleted column": ""})},
	{[]string{"bb0f160"}, "analytics.cycle_times", where("title", "Refunds", JSON{"started_at": nil, "started_on": nil, "cycle_days": nil, "cycle_seconds": nil})},
	{[]string{"bb0f160"}, "analytics.cycle_time_summary", func(board JSON) {
		if board["board_name"] == "Platform" || board["board_name"] == "Import 4" {
			board["cards"] = board["cards"].(float64) - 1
		}
	}},
}

// where changes the objects that have this value.
func where(key string, value any, changes JSON) func(JSON) {
	return func(object JSON) {
		if object[key] == value {
			maps.Copy(object, changes)
		}
	}
}

func amend(r release, recorded answer) {
	for _, a := range amendments {
		if slices.Contains(a.releases, r.Name) && strings.Contains(recorded.Question, a.question) {
			eachObject(recorded.Value, a.change)
		}
	}
}

// amendExportedKeys gives a card's key to the rows of a table that had none, or only the number.
func amendExportedKeys(r release, sql testkit.SQL, recorded answer) {
	var boardID int64
	if _, err := fmt.Sscanf(recorded.Question, "GET /boards/%d/export", &boardID); err != nil || r.Name != "bb0f160" {
		return
	}
	prefix := testkit.Value[string](sql, "SELECT coalesce((SELECT key FROM boards WHERE id = $1), '') || '-'", boardID)
	eachObject(recorded.Value, func(row JSON) {
		if id, ok := row["ID"].(string); ok && strings.Trim(id, "0123456789") == "" {
			row["ID"] = prefix + id
		} else if row["Key"] == "" {
			row["Key"] = fmt.Sprint(prefix, row["Number"])
		}
	})
}
