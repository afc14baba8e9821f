package draft

import (
	"cmp"
	"strings"
	"time"
)

// Choices are the user's answers to what a file leaves open.
type Choices struct {
	Zone      *time.Location
	Now       time.Time
	Importer  Importer
	Kinds     map[string]string // by column name
	Fields    map[string]string // what a spreadsheet's columns hold, by header
	People    map[string]Match  // by name
	DateOrder string            // "dmy", "mdy", "ymd", or empty to work it out

	SourceBoard string // which to read, if the file has several

	// Earlier has the names among these that were chosen for an earlier file, and which this one may lack.
	Earlier map[string]bool
}

var Kinds = []string{"todo", "doing", "done", "dropped"}

// KindOf is the kind chosen for a column, or else the guess.
func (c Choices) KindOf(column, guess string) string { return cmp.Or(c.Kinds[column], guess) }

// The Importer is the only person in a file who is ever taken for an author. Otherwise anyone could write a file that
// attributes comments to another user.
type Importer struct {
	ID                  int64
	Name, Email, Handle string
}

// Person is the importer if the name is their address, and otherwise only a name.
func (i Importer) Person(name string) Person {
	if name != "" && strings.EqualFold(name, i.Email) {
		return Person{UserID: i.ID}
	}
	return Person{Name: name}
}

// NoteEmail keeps the address that a file gives for a name, so that an account can be suggested for it.
func (b *Board) NoteEmail(name, email string) {
	if name == "" || !strings.Contains(email, "@") || len(email) > MaxName || b.Emails[name] != "" {
		return
	}
	if b.Emails == nil {
		b.Emails = map[string]string{}
	}
	b.Emails[name] = email
}
