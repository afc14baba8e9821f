package upgrade_test

import (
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

var amendments = []amendment{}

func amend(r release, recorded answer) {
	for _, a := range amendments {
		if slices.Contains(a.releases, r.Name) && strings.Contains(recorded.Question, a.question) {
			eachObject(recorded.Value, a.change)
		}
	}
}
