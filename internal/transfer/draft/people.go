package draft

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// A Participant is someone whom the file names.
type Participant struct {
	Name, Email, Username    string
	Cards, Comments, Actions int32
	Match                    Match

	lastCard *Card // that was counted
}

// A Match says whose cards a name's are: an account's, or those of whoever has or joins with an address.
// The zero value leaves them under the name.
type Match struct {
	UserID int64
	Email  string
}

// NoteMember keeps someone whom a file lists, even if no card names them. The username may be empty.
func (b *Board) NoteMember(name, username string) {
	if b.usernames == nil {
		b.usernames = map[string]string{}
	}
	b.usernames[name] = username
}

// ListPeople fills in People, after Fit. Unless the choices say otherwise, only the importer is matched.
func (b *Board) ListPeople(choices Choices) error {
	people := b.countPeople()
	for _, name := range slices.Sorted(maps.Keys(choices.People)) {
		if people[name] == nil && !choices.Earlier[name] {
			return Unreadable("An account was chosen for “%s”, but the file has nobody of exactly that name.", Shorten(name, 40))
		}
	}
	// Where the file has said which assignee the importer is, a namesake is someone else.
	known := slices.ContainsFunc(b.Cards, func(c Card) bool { return slices.Contains(c.Assignees, Person{UserID: choices.Importer.ID}) })
	for name, person := range people {
		var chosen bool
		if person.Match, chosen = choices.People[name]; !chosen && !known && choices.Importer.is(person) {
			person.Match.UserID = choices.Importer.ID
		}
		b.People = append(b.People, *person)
	}
	slices.SortFunc(b.People, func(a, b Participant) int {
		return cmp.Or(cmp.Compare(b.Cards, a.Cards), cmp.Compare(b.Comments+b.Actions, a.Comments+a.Actions), cmp.Compare(a.Name, b.Name))
	})

	for _, card := range b.Cards {
		if slices.ContainsFunc(card.Assignees, func(p Person) bool { return people[p.Name] != nil && people[p.Name].Match == Match{} }) {
			b.Warnings.AddFor("card", card.Title, "Assignees with no account chosen are shown by name. An owner can match them later, under Members.")
		}
	}
	return nil
}

func (i Importer) is(p *Participant) bool {
	return strings.EqualFold(p.Email, i.Email) || strings.EqualFold(p.Name, i.Email) || strings.EqualFold(p.Name, i.Name) ||
		strings.EqualFold(cmp.Or(p.Username, p.Name), i.Handle)
}

func (b *Board) countPeople() map[string]*Participant {
	people := map[string]*Participant{}
	named := func(name string) *Participant {
		if people[name] == nil {
			people[name] = &Participant{Name: name}
		}
		return people[name]
	}
	for name, username := range b.usernames {
		named(fitPerson(name)).Username = fitPerson(username)
	}
	for i := range b.Cards {
		card := &b.Cards[i]
		for _, assignee := range card.Assignees {
			if person := named(assignee.Name); person.lastCard != card {
				person.Cards, person.lastCard = person.Cards+1, card
			}
		}
		for _, comment := range card.Comments {
			named(comment.By.Name).Comments++
		}
		for _, visit := range card.Visits {
			named(visit.By.Name).Actions++
		}
		for _, change := range card.Changes {
			named(change.By.Name).Actions++
		}
	}
	for _, document := range slices.Concat(b.Notes, b.Canvases) {
		named(document.By.Name).Actions++
	}
	for _, attachment := range b.Attachments {
		named(attachment.By.Name).Actions++
	}
	for name, email := range b.Emails {
		if person := people[fitPerson(name)]; person != nil {
			person.Email = fitPerson(email)
		}
	}
	delete(people, "") // users, and nobody
	return people
}
