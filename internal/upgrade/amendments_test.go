package upgrade_test

import (
	"maps"
	"slices"
	"strings"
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
