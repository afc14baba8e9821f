package tracker

import (
	"regexp"
	"strings"

	"example.com/laneway/internal/markdown"
)

// A member's handle may be a stranger's login at the provider. So what we send has a word joiner after
// each @, which does not show there and mentions nobody.
const silentAt = "@&#8288;"

// mentionOrAddress also matches mail and web addresses and links' targets, so that an @ in one is passed over.
var mentionOrAddress = regexp.MustCompile(`(?i)(?:https?://|www\.)[^\s<>()]*|\]\([^\s)]*|(?:href|src)="[^"]*|[a-z0-9]@|@[\w-]+`)

// silenceMentions spares the names that the provider's own text mentions, since someone there wrote those.
func silenceMentions(text, providersText string) string {
	if !strings.Contains(text, "@") {
		return text
	}
	spared := map[string]bool{}
	mapMentions(providersText, func(mention string) string {
		spared[mention] = true
		return mention
	})
	return mapMentions(text, func(mention string) string {
		if spared[mention] {
			return mention
		}
		return silentAt + mention[1:]
	})
}

func mapMentions(text string, change func(mention string) string) string {
	return markdown.MapProse(text, func(prose string) string {
		return mentionOrAddress.ReplaceAllStringFunc(prose, func(found string) string {
			if found[0] != '@' {
				return found
			}
			return change(found)
		})
	})
}

func restoreMentions(text string) string { return strings.ReplaceAll(text, silentAt, "@") }
