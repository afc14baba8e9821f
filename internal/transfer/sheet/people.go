package sheet

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"example.com/laneway/internal/transfer/draft"
)

var (
	accountID = regexp.MustCompile(`^(\d+:[0-9a-f-]{9,}|[0-9a-f]{24}|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|(qm|ug):[0-9a-f:-]+|JIRAUSER\d+)$`)
	idHeader  = regexp.MustCompile(`(^|[^a-z])id($|[^a-z])|^идентификатор`)
	nobody    = regexp.MustCompile(`(?i)^([-–—?]|#?n/a|null|none|tbd|nobody|unassigned|not assigned|non attribué|sin asignar|não atribuído|nicht zugewiesen)$`)
	fullNames = regexp.MustCompile(`^[^\s,<]+[ @][^,<]+(, ?[^\s,<]+[ @][^,<]+)+$`) // or addresses
	withEmail = regexp.MustCompile(`^(.*\S)\s*<([^<>\s]+)>$`)
)

// learnPeople pairs fields such as Reporter and Reporter Id, since comments name people only by id.
// In every language, a run of id fields comes right after as many fields of names.
func (c *converter) learnPeople(t *table) error {
	var pairs [][2]int
	for i := 0; c.tool.accountIDs && i < len(c.Fields); {
		run := 1
		for i+run < len(c.Fields) && c.Fields[i+run].Header == c.Fields[i].Header {
			run++
		}
		for j := i; j < i+run && i >= run && c.Fields[i].Role == Ignore && idHeader.MatchString(plain(c.Fields[i].Header)); j++ {
			pairs = append(pairs, [2]int{j - run, j})
		}
		i += run
	}
	if len(pairs) == 0 {
		return nil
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

// nameOf is empty for an account id that the file gives no name for.
func (c *converter) nameOf(id string) string {
	if accountID.MatchString(id) {
		return c.people[id]
	}
	return cmp.Or(c.people[id], id)
}

// splitPeople keeps "Surname, Name" whole, unless commas are how the field lists people, or each part is a full name.
func (c *converter) splitPeople(field *Field, cell string) []string {
	switch {
	case c.isExport() || c.isBracketed(cell):
	case nobody.MatchString(cell):
		return nil
	case len(cell) > 2 && cell[0] == '[' && strings.IndexByte(cell, ']') == len(cell)-1: // a list of one
		return splitList(cell[1 : len(cell)-1])
	case strings.Contains(cell, ";"):
		names := strings.Split(cell, ";")
		for i := range names {
			names[i] = strings.TrimSpace(names[i])
		}
		return slices.DeleteFunc(names, func(name string) bool { return name == "" })
	case c.tool == spreadsheet && fullNames.MatchString(cell):
	case !c.tool.manyAssignees && !strings.HasSuffix(strings.ToLower(field.Header), "s"):
		return []string{cell}
	}
	return c.splitList(cell)
}

// splitEmail reads "Name <address>", and remembers the address for matching people to accounts.
func (c *converter) splitEmail(person, email string) (string, string) {
	if strings.HasSuffix(person, ">") {
		if parts := withEmail.FindStringSubmatch(person); parts != nil {
			person, email = parts[1], parts[2]
		}
	}
	c.board.NoteEmail(person, email)
	return person, email
}

func (c *converter) author(person string) draft.Person {
	name, email := c.splitEmail(person, "")
	if importer := c.choices.Importer.Person(email); importer.UserID != 0 {
		return importer
	}
	return c.choices.Importer.Person(name)
}

func (c *converter) assignee(person, email string) draft.Person {
	name, _ := c.splitEmail(person, email)
	return draft.Person{Name: name}
}

// settleAssignee uses the assignee's account as their address, or as their name if the row has none.
func (c *converter) settleAssignee(in *parsedRow) {
	switch assignees := in.card.Assignees; {
	case in.account == "":
	case len(assignees) == 0:
		in.card.Assignees = []draft.Person{c.assignee(in.account, "")}
	case len(assignees) == 1 && assignees[0].UserID == 0:
		assignees[0] = c.assignee(assignees[0].Name, in.account)
	}
}
