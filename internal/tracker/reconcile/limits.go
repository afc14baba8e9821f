package reconcile

import (
	"regexp"
	"strings"
	"unicode/utf8"
)

const maxLabel = 50 // characters

// Limits says what a provider's issues can hold.
type Limits struct {
	Provider string // its name, for people

	maxTitle      int
	titleSize     func(string) int
	maxBody       int // characters, leaving room for a marker
	noEmojiLabels bool
}

var GitHub = Limits{Provider: "GitHub", maxTitle: 256, titleSize: utf8.RuneCountInString, maxBody: 65536 - 64, noEmojiLabels: true}

// Gitea gives the limits of Gitea or a fork. Some versions cut a title at 255 bytes, and others at 255 characters.
func Gitea(name string) Limits {
	return Limits{Provider: name, maxTitle: 255, titleSize: func(title string) int { return len(title) }, maxBody: 1_000_000}
}

func (l Limits) issueTitle(title string) string {
	title = strings.Join(strings.Fields(title), " ")
	if l.titleSize(title) <= l.maxTitle {
		return title
	}
	runes := []rune(title)
	runes = runes[:min(len(runes), l.maxTitle)]
	for l.titleSize(string(runes)+"…") > l.maxTitle {
		runes = runes[:len(runes)-1]
	}
	return string(runes) + "…"
}

func (l Limits) bodyFits(body string) bool { return utf8.RuneCountInString(body) <= l.maxBody }

// Pictographs, with what joins and varies them, and keycaps.
var onlyEmoji = regexp.MustCompile(`^(?:[\p{So}\x{1F000}-\x{1FAFF}\x{E0020}-\x{E007F}\x{200D}\x{FE0F}\s]|.\x{FE0F}\x{20E3}?|.\x{20E3})+$`)

// labelFault says why the provider would refuse a label, or is "".
func (l Limits) labelFault(name string) string {
	switch {
	case utf8.RuneCountInString(name) > maxLabel:
		return "is longer than the 50 characters that " + l.Provider + " allows"
	case l.noEmojiLabels && onlyEmoji.MatchString(name):
		return "is only an emoji, which " + l.Provider + " does not allow"
	}
	return ""
}
