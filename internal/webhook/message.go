package webhook

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/markdown"
)

const mostChangesShown = 8

// message is an event in words, for a chat. Its title and each line are plain text, which a format must escape.
type message struct {
	title string
	lines []string
	url   string
}

// wording cuts each text that a user wrote to this many characters.
type wording int

func (w wording) cut(text string) string { return oneLine(text, int(w)) }

func (w wording) describe(event WebhookEvent) message {
	data := event.Data
	m := message{
		title: strings.TrimSpace(data.Card.Key + " " + w.cut(data.Card.Title)),
		lines: []string{fmt.Sprintf("%s %s · %s", w.who(data), w.deed(event), w.cut(data.Board.Name))},
		url:   cmp.Or(data.Card.URL, data.Board.URL),
	}
	for i, change := range data.Changes {
		if i == mostChangesShown {
			m.lines = append(m.lines, fmt.Sprintf("and %d more", len(data.Changes)-i))
			break
		}
		m.lines = append(m.lines, w.change(change))
	}
	if data.Comment != nil {
		const longestParsed = 4000
		source := []rune(data.Comment.Body)
		if excerpt := markdown.Excerpt(string(source[:min(len(source), longestParsed)]), longestParsed); excerpt != "" {
			m.lines = append(m.lines, "“"+w.cut(excerpt)+"”")
		}
	}
	return m
}

func (w wording) who(data EventData) string {
	switch {
	case data.Actor == nil:
		return cmp.Or(w.cut(data.Via), "Someone")
	case data.Via != "":
		return fmt.Sprintf("%s (via %s)", w.cut(data.Actor.Name), w.cut(data.Via))
	}
	return w.cut(data.Actor.Name)
}

func (w wording) deed(event WebhookEvent) string {
	from, to, column := event.Data.From, event.Data.To, event.Data.Card.Column
	switch event.Type {
	case "webhook.test":
		return "tested this webhook"
	case "card.commented":
		return "commented"
	case "card.created":
		if column != nil {
			return "added this card to " + w.cut(column.Name)
		}
	case "card.moved":
		switch {
		case to == nil:
			return "moved this card to another board"
		case from == nil:
			return "moved this card from another board to " + w.cut(to.Name)
		case from.ID == to.ID:
			return "moved this card within " + w.cut(to.Name)
		}
		return fmt.Sprintf("moved this card from %s to %s", w.cut(from.Name), w.cut(to.Name))
	}
	return strings.TrimPrefix(event.Type, "card.") + " this card"
}

// fieldNames has those that do not read well as the API spells them.
var fieldNames = map[string]string{"label_ids": "Label", "assignee_ids": "Assignee", "parent_id": "Parent", "attachment": "File"}

func (w wording) change(c EventChange) string {
	spelled := strings.ToUpper(c.Field[:1]) + strings.ReplaceAll(c.Field[1:], "_", " ")
	name := cmp.Or(w.cut(c.FieldName), fieldNames[c.Field], spelled)
	from, to := w.cut(valueText(c.From, c.FromID)), w.cut(valueText(c.To, c.ToID))
	switch {
	case from == "" && to == "":
		return name + " changed"
	case from == "":
		return fmt.Sprintf("%s: %s", name, to)
	case to == "":
		return fmt.Sprintf("%s removed: %s", name, from)
	}
	return fmt.Sprintf("%s: %s → %s", name, from, to)
}

func valueText(value any, id *int64) string {
	switch value := value.(type) {
	case string:
		return value
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	case bool:
		return map[bool]string{true: "yes", false: "no"}[value]
	case []any:
		return strings.Join(api.Map(value, func(item any) string { return valueText(item, nil) }), ", ")
	}
	if id != nil {
		return "another card" // which this board cannot name
	}
	return ""
}
