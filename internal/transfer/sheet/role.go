package sheet

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// A Role is what a field of a spreadsheet holds. ("Column" is kept for the board's.)
type Role string

const (
	Title        Role = "title"
	Status       Role = "status"
	Kind         Role = "kind"    // of the status
	Outcome      Role = "outcome" // whether the work is finished or dropped, whatever its status
	Key          Role = "key"
	ID           Role = "id" // by which other rows name their parent
	Parent       Role = "parent"
	Level        Role = "level" // in an outline: the parent is the nearest row above with a lower one
	Rank         Role = "rank"  // the order within a column
	Board        Role = "board" // its name
	Description  Role = "description"
	Labels       Role = "labels"
	Assignee     Role = "assignee"
	Account      Role = "account" // the assignee's e-mail address or user name
	Creator      Role = "creator"
	Priority     Role = "priority"
	Estimate     Role = "estimate"
	Blocked      Role = "blocked"
	BlockedBy    Role = "blocked_by"
	Blocks       Role = "blocks"
	Related      Role = "related"
	DuplicateOf  Role = "duplicate_of"
	DuplicatedBy Role = "duplicated_by"
	Comment      Role = "comment"
	Task         Role = "task"      // items of a checklist
	TaskDone     Role = "task_done" // whether the item before it is ticked
	Link         Role = "link"
	Start        Role = "start" // as planned, whereas Started is history
	Due          Role = "due"
	Zone         Role = "zone" // in which the start and due dates are whole days
	Created      Role = "created"
	CreatedIn    Role = "created_in" // a column
	Started      Role = "started"
	StartedIn    Role = "started_in"
	Finished     Role = "finished"
	Updated      Role = "updated" // by when the card had its status
	Archived     Role = "archived"
	Stage        Role = "stage"   // the day of entry to the column that the header names
	Gaps         Role = "gaps"    // the stages that were reached by a way that is not known
	Undated      Role = "undated" // yes if the last stage date is only a day by which the card was there
	Custom       Role = "field"   // a custom field, whose type follows from its values
	Text         Role = "text"    // a part of the description
	Ignore       Role = "ignore"
)

var Roles = []Role{
	Title, Status, Kind, Outcome, Key, ID, Parent, Level, Rank, Board, Description, Labels, Assignee, Account, Creator, Priority, Estimate,
	Blocked, BlockedBy, Blocks, Related, DuplicateOf, DuplicatedBy, Comment, Task, TaskDone, Link, Start, Due, Zone,
	Created, CreatedIn, Started, StartedIn, Finished, Updated, Archived, Stage, Gaps, Undated, Custom, Text, Ignore,
}

func (r Role) holdsDates() bool {
	return slices.Contains([]Role{Start, Due, Created, Started, Finished, Updated, Archived, Stage}, r)
}

// isSingle is true of a role that is guessed for only one header.
func (r Role) isSingle() bool {
	return slices.Contains([]Role{
		Title, Status, Kind, Outcome, Key, ID, Rank, Board, Description, Creator, Priority, Start, Due, Created, Started, Updated,
	}, r)
}

// plain is lower-case words, with no accents or punctuation.
func plain(text string) string {
	return strings.Join(strings.Fields(strings.Map(func(r rune) rune {
		switch {
		case unicode.Is(unicode.Mn, r):
			return -1
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			return unicode.ToLower(r)
		}
		return ' '
	}, norm.NFKD.String(text))), " ")
}

// squeezed is how headers and value words are compared.
func squeezed(text string) string { return strings.ReplaceAll(plain(text), " ", "") }
