package sheet

import (
	"regexp"
	"strings"

	"example.com/laneway/internal/transfer/draft"
	"example.com/laneway/internal/transfer/wiki"
)

// markdown converts a description or a comment from the tool's own markup.
func (c *converter) markdown(text string) string {
	if c.tool.markup == nil {
		return text
	}
	return c.tool.markup(c, text)
}

func fromWiki(c *converter, text string) string {
	return wiki.Markdown(text, func(id string) string {
		if name := c.nameOf(id); name != "" {
			return name
		}
		return "unknown"
	})
}

var htmlTag = regexp.MustCompile(`(?i)</?(div|p|br|span|ul|ol|b|a|img|table|h\d)\b[^<>]*>`)

func fromHTML(_ *converter, text string) string {
	if !htmlTag.MatchString(text) {
		return text
	}
	return draft.FromHTML(text)
}

// withEscapedLineEnds reads \n as the end of a line, unless the text has real ones.
func withEscapedLineEnds(_ *converter, text string) string {
	if strings.Contains(text, "\n") {
		return text
	}
	return strings.TrimSpace(strings.ReplaceAll(text, `\n`, "\n"))
}

var squareBullet = regexp.MustCompile(`(?m)^[▫▪]\x{fe0f}? ?`)

// withSquareBullets reads a hollow square as an open task, and a filled one as a ticked task.
func withSquareBullets(_ *converter, text string) string {
	return squareBullet.ReplaceAllStringFunc(text, func(bullet string) string { return draft.TaskMark(strings.HasPrefix(bullet, "▪")) })
}
