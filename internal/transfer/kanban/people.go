package kanban

import (
	"cmp"
	"strings"

	"example.com/laneway/internal/transfer/draft"
)

// A Roster has the usernames of those who have been met so far, by name.
type Roster map[string]string

// Name adds the username of someone whose name another has, since people are matched by name.
func (r Roster) Name(name, username string) string {
	name = cmp.Or(strings.TrimSpace(name), username)
	if first := r[name]; first != "" && username != "" && first != username {
		name += " (" + username + ")"
	}
	if r[name] == "" {
		r[name] = username
	}
	return name
}

// Person lists someone, with what the file knows of them, so that an account can be suggested.
func (b *Builder) Person(name, username, email string) draft.Person {
	if name = cmp.Or(b.roster.Name(name, username), email); name != "" {
		b.NoteMember(name, username)
		b.NoteEmail(name, cmp.Or(email, username))
	}
	return draft.Person{Name: name}
}
