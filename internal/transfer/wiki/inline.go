package wiki

import (
	"cmp"
	"regexp"
	"strings"

	"example.com/laneway/internal/transfer/draft"
)

var (
	// Spans whose insides take no other markup.
	span = regexp.MustCompile(`\{\{(?P<code>[^{}]{1,500})\}\}` +
		`|\[~(?:accountid:)?(?P<mention>[^\[\]]{1,200})\]` +
		`|\[(?:(?P<text>[^\[\]|]{0,500})\|)?(?P<link>(?:https?://|mailto:)[^\[\]|\s<>\\]+)(?:\|[\w-]+)?\]` +
		`|!(?P<image>[^!|\s][^!|]{0,300}\.(?i:png|jpe?g|gif|svg|webp))(?:\|[^!]{0,300})?!` +
		`|https?://[^\s|]+` +
		// A Windows path, in which Markdown would take a backslash for an escape.
		`|(?P<path>(?:[\w.%~$:-]*(?:\\[\w.%~$-]+)+\\[*_.#$~\\-]|\b[A-Za-z]:\\[*_.#$~-]|\\\\\w[\w.$-]*\\\w)(?:[\w.%~$*?\\#-]*[\w*?\\$])?)`)
	colorTag = regexp.MustCompile(`\{color(:[^}]{0,40})?\}`)
	bold     = marked(`\*`)
	struck   = marked(`-`)
	tagStart = regexp.MustCompile(`<([a-zA-Z/!?])`)
)

func marked(mark string) *regexp.Regexp {
	return regexp.MustCompile(`(^|[\s(|_])` + mark + `([^\s` + mark + `](?:[^` + mark + `]*[^\s` + mark + `])?)` + mark + `($|[\s).,:;!?|_])`)
}

func (c converter) inline(text string) string {
	var out strings.Builder
	done := 0
	for _, at := range span.FindAllStringSubmatchIndex(text, -1) {
		part := func(name string) string {
			i := 2 * span.SubexpIndex(name)
			return text[max(at[i], 0):max(at[i+1], 0)]
		}
		out.WriteString(emphasis(text[done:at[0]]))
		switch done = at[1]; {
		case strings.Contains(part("code"), "`"):
			out.WriteString(draft.Literal(part("code")))
		case part("code")+part("path") != "":
			out.WriteString("`" + part("code") + part("path") + "`")
		case part("mention") != "":
			out.WriteString("@" + draft.Literal(c.nameOf(part("mention"))))
		case part("link") != "":
			out.WriteString("[" + draft.Literal(cmp.Or(part("text"), part("link"))) + "](<" + part("link") + ">)")
		case part("image") != "": // the export does not hold it
			out.WriteString("(image: " + draft.Literal(part("image")) + ")")
		default:
			out.WriteString(text[at[0]:at[1]])
		}
	}
	return out.String() + emphasis(text[done:])
}

// emphasis also keeps what looks like HTML, which Jira shows as text.
func emphasis(text string) string {
	text = tagStart.ReplaceAllString(colorTag.ReplaceAllString(text, ""), `\<$1`)
	for range 2 { // neighbours share the space between them, so one pass finds every other one
		text = struck.ReplaceAllString(bold.ReplaceAllString(text, "$1**$2**$3"), "$1~~$2~~$3")
	}
	return text
}
