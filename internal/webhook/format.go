package webhook

import (
	"encoding/json"
	"fmt"
	"strings"

	"example.com/laneway/internal/api"
)

const linkText = "Open in Laneway"

type object = map[string]any

// chats has each service's body, and a size in bytes that keeps it within the service's limit.
var chats = map[string]struct {
	body     func(message) object
	maxBytes int
}{
	"slack":      {slackBody, 3000},      // characters in one block
	"mattermost": {mattermostBody, 4000}, // characters in a post, on older servers
	"discord":    {discordBody, 2000},    // characters of content
	"teams":      {teamsBody, 14000},     // 28 kB, counted in UTF-16
}

// render gives the body to post for a stored event. It shortens users' texts until a chat message fits.
func render(format string, stored []byte) ([]byte, error) {
	chat, isChat := chats[format]
	if !isChat {
		return stored, nil
	}
	var event WebhookEvent
	if err := json.Unmarshal(stored, &event); err != nil {
		return nil, err
	}
	for longest := wording(500); ; longest = longest * 2 / 3 {
		if body := api.JSON(chat.body(longest.describe(event))); len(body) <= chat.maxBytes || longest < 3 {
			return body, nil
		}
	}
}

// slackBody puts users' text in plain_text objects. The outer text is only for notifications.
func slackBody(m message) object {
	entities := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
	escape := func(text string) string { return entities.Replace(defuse(text)) }
	text := strings.Join(api.Map(append([]string{m.title}, m.lines...), escape), "\n")
	blocks := []object{{"type": "section", "text": object{"type": "plain_text", "text": text, "emoji": false}}}
	if m.url != "" {
		blocks = append(blocks, object{"type": "context", "elements": []object{{"type": "mrkdwn", "text": fmt.Sprintf("<%s|%s>", m.url, linkText)}}})
	}
	return object{"text": escape(m.title + " · " + m.lines[0]), "mrkdwn": false, "blocks": blocks, "unfurl_links": false}
}

// mattermostBody differs from Slack's because Mattermost ignores blocks, and always reads Markdown.
// It would take a "<" for the start of a link in Slack's form, even after a backslash.
func mattermostBody(m message) object {
	return object{"text": m.markdown("&lt;")}
}

func discordBody(m message) object {
	const suppressEmbeds = 1 << 2
	return object{"content": m.markdown(`\<`), "allowed_mentions": object{"parse": []string{}}, "flags": suppressEmbeds}
}

func (m message) markdown(lessThan string) string {
	lines := []string{"**" + escapeMarkdown(m.title, lessThan) + "**"}
	for _, line := range m.lines {
		lines = append(lines, escapeMarkdown(line, lessThan))
	}
	if m.url != "" {
		lines = append(lines, fmt.Sprintf("[%s](%s)", linkText, m.url))
	}
	return strings.Join(lines, "\n")
}

// teamsBody is an Adaptive Card. A TextRun, unlike a TextBlock, is not read as Markdown.
func teamsBody(m message) object {
	paragraph := func(text, weight string) object {
		return object{"type": "RichTextBlock", "spacing": "Small", "inlines": []object{{"type": "TextRun", "text": defuse(text), "weight": weight}}}
	}
	body := []object{paragraph(m.title, "Bolder")}
	for _, line := range m.lines {
		body = append(body, paragraph(line, "Default"))
	}
	card := object{"$schema": "http://adaptivecards.io/schemas/adaptive-card.json", "type": "AdaptiveCard", "version": "1.2", "body": body}
	if m.url != "" {
		card["actions"] = []object{{"type": "Action.OpenUrl", "title": linkText, "url": m.url}}
	}
	return object{"type": "message", "attachments": []object{{"contentType": "application/vnd.microsoft.card.adaptive", "content": card}}}
}
