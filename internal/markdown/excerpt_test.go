package markdown_test

import (
	"testing"

	"example.com/laneway/internal/markdown"
)

func TestExcerpt(t *testing.T) {
	for source, want := range map[string]string{
		`@owner see snake\_case, 2 \* 3 and C:\\temp\x`:    `@owner see snake_case, 2 * 3 and C:\temp\x`,
		"# Plan\n\n**Ship** _it_ ~~now~~\nor\\\nlater":     "Plan Ship it now or later",
		"- [x] one\n- [two](https://example.com)\n\n> 3":   "one two 3",
		"`a\\_b &amp;`\n\n```go\nx * y\n```":               `a\_b &amp; x * y`,
		`&lt;b&gt; \&amp; <b>x</b> <https://example.com>`:  "<b> &amp; <b>x</b> https://example.com",
		"| a | b |\n|---|---|\n| 1<br>2 | ![map](m.png) |": "a b 1 2 map",
	} {
		if got := markdown.Excerpt(source, 100); got != want {
			t.Errorf("%q reads as %q, want %q", source, got, want)
		}
	}
	if got := markdown.Excerpt("**看板看板**", 3); got != "看板看" {
		t.Errorf("cut to three characters: %q", got)
	}
}
