package trello

import "cmp"

// A roster is the members who have been met so far, by name.
type roster map[string]member

// name adds the username of someone whose name another member has, since people are matched by name.
func (r roster) name(m member) string {
	name := cmp.Or(m.FullName, m.Username)
	if first, taken := r[name]; taken && first.Username != "" && m.Username != "" && first.Username != m.Username {
		name += " (" + m.Username + ")"
	}
	if r[name].Username == "" {
		r[name] = m
	}
	return name
}
