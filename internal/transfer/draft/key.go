package draft

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var projectKey = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9]{1,9}-[0-9]+$`)

const maxProjects = 50

// WantedKeys lists the keys that a fitted board should have, best first: the file's own, and then ABC if its cards came as
// ABC-1, ABC-2 and so on, and have those numbers. Others are the projects of old keys that cannot be the board's.
func (b *Board) WantedKeys() (own, others []string) {
	cards, keepNumbers := map[string]int{}, true
	for i := range b.Cards {
		if card := &b.Cards[i]; projectKey.MatchString(card.Key) {
			project, number, _ := strings.Cut(card.Key, "-")
			cards[strings.ToUpper(project)]++
			keepNumbers = keepNumbers && number == strconv.FormatInt(card.Number, 10)
		}
	}
	projects := slices.SortedFunc(maps.Keys(cards), func(a, b string) int { return cmp.Or(cards[b]-cards[a], strings.Compare(a, b)) })
	if len(projects) == 1 && keepNumbers {
		return slices.Concat(b.Keys, projects), nil
	}
	return b.Keys, projects[:min(len(projects), maxProjects)]
}
