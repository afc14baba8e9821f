package tracker

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

const (
	mostKeys      = 20
	maxBranchName = 60
)

var (
	// A word, a hyphen and a number, with whatever is joined to them, as in a version such as web-1.2.
	keyLike = regexp.MustCompile(`[\pL\pN]+-[0-9][\pL\pN]*(?:\.[0-9])?`)
	cardKey = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9]{1,9}-[1-9][0-9]{0,14}$`)
	closing = regexp.MustCompile(`(?i)\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?[ \t]+(?:[a-z0-9]+-[0-9][\pL\pN.]*(?:,? and |, ?)?)+`)
)

// keysIn finds what could be cards' keys, in any letter case. A bare number such as #12 is the provider's own, and never one.
func keysIn(text string) []string {
	keys := []string{}
	for _, word := range keyLike.FindAllString(text, -1) {
		if key := strings.ToUpper(word); cardKey.MatchString(word) && !slices.Contains(keys, key) && len(keys) < mostKeys {
			keys = append(keys, key)
		}
	}
	return keys
}

// keysOfPullRequest takes from the description only keys that follow a word such as "fixes", since it may mention many other cards.
func keysOfPullRequest(title, body string) []string {
	return keysIn(title + " " + strings.Join(closing.FindAllString(body, mostKeys), " "))
}

// branchName is the card's key and the first words of its title, in a form that Git and shells take as it is.
func branchName(key, title string) string {
	unaccented := strings.Map(func(r rune) rune {
		if r >= '\u0300' && r <= '\u036f' || r == '\'' || r == '’' {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(title))

	name := strings.ToLower(key)
	for _, word := range strings.FieldsFunc(unaccented, func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') }) {
		if len(name)+len(word) >= maxBranchName {
			break
		}
		name += "-" + word
	}
	return name
}
