package transfer

import (
	"slices"

	"example.com/laneway/internal/transfer/facts"
	"example.com/laneway/internal/transfer/sheet"
)

// rolesFor has the roles of a table's fields that can state each kind of fact.
var rolesFor = map[string][]sheet.Role{
	facts.Description: {sheet.Description}, facts.Label: {sheet.Labels}, facts.Assignee: {sheet.Assignee, sheet.Account},
	facts.Parent: {sheet.Parent, sheet.Level}, facts.Blocked: {sheet.Blocked},
	"priority": {sheet.Priority}, "estimate": {sheet.Estimate}, "start_date": {sheet.Start}, "due_date": {sheet.Due},
	"blocked_by": {sheet.BlockedBy, sheet.Blocks}, "related": {sheet.Related}, "duplicate_of": {sheet.DuplicateOf, sheet.DuplicatedBy},
}

// statedBy lists the custom fields, and the kinds of fact, that a file has room for.
func statedBy(file parsed) map[string]bool {
	stated := map[string]bool{}
	for kind, roles := range rolesFor {
		stated[kind] = file.layout == nil || slices.ContainsFunc(file.layout.Fields, func(f sheet.Field) bool { return slices.Contains(roles, f.Role) })
	}
	for _, field := range file.board.Fields {
		stated[facts.Named(facts.Field, field.Name)] = true
	}
	return stated
}

// leavesOut reports whether a fact may still be true though the file lacks it. An export may have only the latest comments,
// come without its files, leave out fields, or be of a search that misses the other end of a link.
func (u *update) leavesOut(name, value string) bool {
	kind, subject := facts.Split(name)
	if kind == facts.Parent && u.known.absent[value] || isLink(kind) && u.known.absent[subject] {
		return true
	}
	return !u.stated[kind] && !u.stated[name]
}
