package sheet

import (
	"cmp"
	"strings"

	"example.com/laneway/internal/transfer/draft"
	"example.com/laneway/internal/transfer/wiki"
)

// learnPeople pairs fields such as Reporter and Reporter Id, since comments name people only by id.
func (c *converter) learnPeople(t *table) error {
	if c.Format != "jira" {
		return nil
	}
	unpaired := map[string][]int{}
	var pairs [][2]int
	for i, field := range c.Fields {
		header := plain(field.Header)
		if name, isID := strings.CutSuffix(header, " id"); isID && len(unpaired[name]) > 0 {
			pairs, unpaired[name] = append(pairs, [2]int{unpaired[name][0], i}), unpaired[name][1:]
		}
		unpaired[header] = append(unpaired[header], i)
	}
	return t.eachRow(func(r row) error {
		for _, pair := range pairs {
			if name, id := r.cell(pair[0]), r.cell(pair[1]); name != "" && id != "" && c.people[id] == "" && len(c.people) < draft.MaxCards {
				c.people[strings.Clone(id)] = strings.Clone(draft.Shorten(name, draft.MaxName))
			}
		}
		return nil
	})
}

func (c *converter) nameOf(id string) string { return cmp.Or(c.people[id], id) }

func (c *converter) markdown(text string) string {
	if c.Format == "jira" {
		return wiki.Markdown(text, c.nameOf)
	}
	return text
}

// comment reads Jira's "date;author;text", or only text.
func (c *converter) comment(cell string) draft.Comment {
	if parts := strings.SplitN(cell, ";", 3); len(parts) == 3 && c.Format == "jira" {
		if d, dated := parseDate(strings.TrimSpace(parts[0])); dated {
			author := c.choices.Importer.Person(c.nameOf(strings.TrimSpace(parts[1])))
			return draft.Comment{Body: c.markdown(parts[2]), By: author, CreatedAt: c.momentOf(d).Time}
		}
	}
	return draft.Comment{Body: c.markdown(cell)}
}
