package wiki

import (
	"strings"
	"testing"
	"unicode/utf8"
)

var conversions = map[string]string{
	"h1. Title\nOne\nTwo\n\nThree":                 "# Title\n\nOne  \nTwo\n\nThree",
	"*bold* *twice*, -gone-, a - b - c, 2*3*4":     "**bold** **twice**, ~~gone~~, a - b - c, 2*3*4",
	"Steps:\n # one\n #* inner\n # two\nAfter":     "Steps:\n\n1. one\n   - inner\n1. two\n\nAfter",
	"{code:go}\na := *b* \n{code}{{x *y* z}}":      "```go\na := *b* \n```\n\n`x *y* z`",
	"{quote}a\n\nb{quote}":                         "> a\n> \n> b",
	"||A||B||\n|1|[x|https://example.com/-a-]|":    "|A|B|\n|---|---|\n|1|[x](<https://example.com/-a->)|",
	"[~accountid:a1] !shot.png|width=20! [plain]":  "@A1 (image: shot.png) [plain]",
	"{color:red}List<String>{color} stays\n----":   "List\\<String> stays\n\n---",
	"{noformat}never closed, with ``` in the text": "````\nnever closed, with ``` in the text\n````",
}

func TestMarkdown(t *testing.T) {
	for text, want := range conversions {
		if got := Markdown(text, strings.ToUpper); got != want {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
}

func FuzzMarkdown(f *testing.F) {
	for text := range conversions {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got := Markdown(text, strings.ToUpper)
		if utf8.ValidString(text) && !utf8.ValidString(got) || len(got) > 10*len(text)+10 {
			t.Errorf("%q gave %q", text, got)
		}
	})
}
