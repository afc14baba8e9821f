package webhook

import (
	"bytes"
	"encoding/json"
	"html"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"

	"example.com/laneway/internal/api"
)

const cardURL = "https://boards.example.com/boards/1?card=WEB-12"

// eventsSaying puts a text in every place that a user can write.
func eventsSaying(text string) []WebhookEvent {
	plain := EventData{
		Board: EventBoard{Name: "a" + text}, Card: EventCard{Key: "WEB-12", Title: text, URL: cardURL}, Actor: &EventActor{Name: text + "a"}, Via: text,
	}
	moved, updated, commented := plain, plain, plain
	moved.From, moved.To = &EventColumn{ID: 1, Name: text}, &EventColumn{ID: 2, Name: text}
	updated.Changes = slices.Repeat([]EventChange{{Field: "fields.1", FieldName: text, From: text, To: []any{text, "a"}}}, 50)
	commented.Comment = &EventComment{Body: text}
	return []WebhookEvent{{Type: "card.moved", Data: moved}, {Type: "card.updated", Data: updated}, {Type: "card.commented", Data: commented}}
}

// textsIn collects the strings that a service shows, wherever they are in its body.
func textsIn(value any) (texts []string) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			texts = append(texts, textsIn(item)...)
		}
	case object:
		for key, item := range value {
			if text, ok := item.(string); ok && (key == "text" || key == "content") {
				texts = append(texts, text)
			}
			texts = append(texts, textsIn(item)...)
		}
	}
	return texts
}

func FuzzUsersTextStaysTextAndFits(f *testing.F) {
	for _, text := range []string{
		"@channel @everyone <!here> <@U123> <@&4> <#5> ~town-square #tag <at>Ann</at> &#64;all &lt;!channel&gt;",
		"[bank](https://evil.test) <https://evil.test|bank> ![](http://evil.test/a) www.evil.test evil.com a@evil.test",
		"**a** _b_ ~~c~~ ||d|| `e` ```f``` $g$ :smile: {{DATE(2027-03-12T09:30:00Z)}} <b>h</b> \\",
		"# a\n> b\r- c\u2028---", "1. a", "- a", "> a", "-# a", "===", "    a", "\u202ea\x00",
		strings.Repeat("<&", 1000), strings.Repeat("😀", 1000), strings.Repeat("~", 1000),
	} {
		f.Add(text)
	}
	// Each service's own limit, in UTF-16 units, for the longest text or, with Teams, the whole body.
	limits := map[string]int{"slack": 3000, "mattermost": 4000, "discord": 2000, "teams": 14000}
	special := regexp.MustCompile(`[@#~]\w|<[!@#\w]|://|\pL\.\w|:\w+:|\{\{|[\x00-\x09\x0b-\x1f\x{2028}\x{202e}]`)
	commonMark := goldmark.New(goldmark.WithExtensions(extension.GFM))
	onlyOurMarkup := regexp.MustCompile(`^<p><strong>[^<\n]+</strong>\n[^<]+\n<a href="` + regexp.QuoteMeta(cardURL) + `">Open in Laneway</a></p>\n$`)

	f.Fuzz(func(t *testing.T, text string) {
		for format, limit := range limits {
			for _, event := range eventsSaying(text) {
				body, err := render(format, api.JSON(event))
				var decoded any
				if err != nil || json.Unmarshal(body, &decoded) != nil || !bytes.Contains(body, []byte(cardURL)) || len(textsIn(decoded)) == 0 {
					t.Fatalf("%s: %v: %s", format, err, body)
				}
				for _, shown := range textsIn(decoded) {
					if size := len(utf16.Encode([]rune(shown))); size > limit || format == "teams" && len(body) > limit {
						t.Errorf("%s: a text of %d in a body of %d", format, size, len(body))
					}
					if format == "mattermost" && strings.Contains(shown, "<") {
						t.Errorf("Mattermost could find a link in %q", shown)
					}
					if format == "mattermost" || format == "discord" {
						var page bytes.Buffer
						if err := commonMark.Convert([]byte(shown), &page); err != nil || !onlyOurMarkup.Match(page.Bytes()) {
							t.Fatalf("%s: %q is shown as %s", format, shown, &page)
						}
						shown = html.UnescapeString(regexp.MustCompile(`<[^>]*>`).ReplaceAllString(page.String(), " "))
					}
					shown = strings.TrimPrefix(shown, "<"+cardURL+"|Open in Laneway>")
					if found := special.FindString(shown); found != "" || format == "slack" && strings.ContainsAny(shown, "<>") {
						t.Errorf("%s: %q in %q", format, found, shown)
					}
				}
			}
		}
	})
}

func TestRetryAfterIsSecondsOrADate(t *testing.T) {
	t.Parallel()
	now := time.Date(2027, 3, 12, 9, 0, 0, 0, time.UTC)
	for header, want := range map[string]time.Duration{
		"3600": time.Hour, "1.5": 1500 * time.Millisecond, "Fri, 12 Mar 2027 09:30:00 GMT": 30 * time.Minute,
		"99999999999999999999": longestHold, "Fri, 12 Mar 9999 09:30:00 GMT": longestHold,
		"": 0, "-1": 0, "NaN": 0, "soon": 0, "Fri, 12 Mar 2021 09:30:00 GMT": 0,
	} {
		if got := parseRetryAfter(header, now); got != want {
			t.Errorf("%q gives %v, want %v", header, got, want)
		}
	}
}
