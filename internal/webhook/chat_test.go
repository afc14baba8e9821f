package webhook_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"example.com/laneway/internal/testkit"
)

func TestEachChatGetsItsOwnKindOfMessage(t *testing.T) {
	w := start(t)
	card := w.owner.NewCard(w.board.Todo, "Fix *it*")
	bodies := map[string]string{
		"slack": `{"text": "KEY Fix *it* · LINE", "mrkdwn": false, "unfurl_links": false, "blocks": [
			{"type": "section", "text": {"type": "plain_text", "text": "KEY Fix *it*\nLINE", "emoji": false}},
			{"type": "context", "elements": [{"type": "mrkdwn", "text": "<URL|Open in Laneway>"}]}]}`,
		"mattermost": `{"text": "**KEY Fix \\*it\\***\nLINE\n[Open in Laneway](URL)"}`,
		"discord":    `{"content": "**KEY Fix \\*it\\***\nLINE\n[Open in Laneway](URL)", "allowed_mentions": {"parse": []}, "flags": 4}`,
		"teams": `{"type": "message", "attachments": [{"contentType": "application/vnd.microsoft.card.adaptive", "content": {
			"$schema": "http://adaptivecards.io/schemas/adaptive-card.json", "type": "AdaptiveCard", "version": "1.2", "body": [
				{"type": "RichTextBlock", "spacing": "Small", "inlines": [{"type": "TextRun", "text": "KEY Fix *it*", "weight": "Bolder"}]},
				{"type": "RichTextBlock", "spacing": "Small", "inlines": [{"type": "TextRun", "text": "LINE", "weight": "Default"}]}],
			"actions": [{"type": "Action.OpenUrl", "title": "Open in Laneway", "url": "URL"}]}}]}`,
	}
	receivers := map[string]*receiver{}
	for format := range bodies {
		receivers[format] = w.hook(w.board, format+".test", accept)
		receivers[format].edit(JSON{"format": format}).OK()
	}

	w.owner.Move(card.ID, JSON{"column_id": w.board.Done})
	filled := strings.NewReplacer("KEY", card.Key, "LINE", "Owner moved this card from To do to Done · Board",
		"URL", fmt.Sprintf("%s/boards/%d?card=%s", w.app.URL, w.board.ID, card.Key))
	for format, body := range bodies {
		var got, want any
		testkit.Check(t, json.Unmarshal(receivers[format].next().body, &got))
		testkit.Check(t, json.Unmarshal([]byte(filled.Replace(body)), &want))
		testkit.Equal(t, format, got, want)
	}
}

func TestAChatReadsOfACardsLifeButNotOfReordering(t *testing.T) {
	w := start(t)
	other := w.owner.NewCard(w.board.Todo, "other").ID
	r := w.hook(w.board, "chat.test", accept)
	r.edit(JSON{"format": "mattermost"}).OK()
	expect := func(want ...string) {
		t.Helper()
		var body struct {
			Text string `json:"text"`
		}
		testkit.Check(t, json.Unmarshal(r.next().body, &body))
		lines := strings.Split(body.Text, "\n")
		testkit.Equal(t, "lines", lines[1:len(lines)-1], want)
	}

	id := w.owner.NewCard(w.board.Todo, "a").ID
	expect("Owner added this card to To do · Board")
	w.owner.Move(id, JSON{"column_id": w.board.Todo, "before_id": other})
	w.owner.Edit(id, JSON{"version": 1, "title": "b"})
	expect("Owner updated this card · Board", "Title: a → b")
	w.owner.Edit(id, JSON{"version": 2, "description": "long"})
	expect("Owner updated this card · Board", "Description changed")
	w.app.SQL.Exec("UPDATE cards SET estimate = 1000000 WHERE id = $1", id)
	expect("Someone updated this card · Board", "Estimate: 1000000")
	w.owner.Do(fmt.Sprintf("POST /cards/%d/comments", id), JSON{"body": "**Done**, see [the log](https://example.com)"}).OK()
	expect("Owner commented · Board", "“Done, see the log”")
	w.owner.Do(fmt.Sprintf("POST /cards/%d/archive", id), nil).OK()
	expect("Owner archived this card · Board")
	w.owner.Move(other, JSON{"column_id": w.owner.NewBoard("Secret").Todo})
	expect("Owner moved this card to another board · Board")
}
