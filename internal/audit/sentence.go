package audit

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// sentence says who did what. Names are only ever joined to the wording, so nothing in one is taken for a placeholder.
func sentence(e AuditEntry) string {
	w := wording{e}
	if whole := w.withoutActor(); whole != "" {
		return whole + "."
	}
	return w.actor() + " " + cmp.Or(w.predicate(), w.anyChange()) + "."
}

type wording struct{ AuditEntry }

// withoutActor words what happened to someone, or what they did before Laneway knew them.
func (w wording) withoutActor() string {
	switch {
	case w.Source != "server":
		return ""
	case w.Type == "account.added":
		return w.user() + " made an account" + when(w.is("is_admin"), " as an admin") + ", with the address " + w.text("email")
	case w.Type == "reset_link.added" && w.is("mailed"):
		return "Forgot password made a reset link to mail to " + w.user()
	case w.Type == "identity.changed" && w.is("lapsed"):
		return "The sign-on provider no longer confirms " + w.user()
	case w.Type == "identity.changed":
		return "The sign-on provider confirms " + w.user() + " again"
	}
	return ""
}

func (w wording) actor() string {
	switch {
	case w.ActorName != nil:
		return *w.ActorName
	case w.Source == "command":
		return "An operator"
	case w.Source == "database":
		return "Someone"
	}
	return "Laneway"
}

func (w wording) predicate() string {
	subject, _, _ := strings.Cut(w.Type, ".")
	if predicate := predicates[subject]; predicate != nil {
		return predicate(w)
	}
	return ""
}

// anyChange is for what only SQL can do, such as changing a token's scope.
func (w wording) anyChange() string {
	subject, action, _ := strings.Cut(w.Type, ".")
	what := "the " + subject
	if len(w.Previous) > 0 {
		what = "the " + list(slices.Sorted(maps.Keys(w.Previous))) + " of " + what
	}
	return action + " " + strings.ReplaceAll(what, "_", " ") + when(w.text("name") != "", " "+quote(w.text("name"))) +
		when(w.UserName != nil, " of "+w.user()) + when(w.BoardName != nil, " on "+w.board())
}

func (w wording) did(action string) bool { return strings.HasSuffix(w.Type, "."+action) }

func (w wording) changed(detail string) bool {
	_, changed := w.Previous[detail]
	return changed
}

func (w wording) is(detail string) bool { return w.Details[detail] == true }

func (w wording) text(detail string) string {
	text, _ := w.Details[detail].(string)
	return text
}

// fromTo words the change of a detail that is text.
func (w wording) fromTo(detail string) string {
	return " from " + w.was(detail) + " to " + w.text(detail)
}

func (w wording) was(detail string) string {
	text, _ := w.Previous[detail].(string)
	return text
}

func (w wording) bySelf() bool { return w.ActorID != nil && w.UserID != nil && *w.ActorID == *w.UserID }

func (w wording) user() string  { return orEmpty(w.UserName) }
func (w wording) board() string { return quote(orEmpty(w.BoardName)) }
func (w wording) team() string  { return "the team " + quote(orEmpty(w.TeamName)) }

// their is "their password", or "the password of Ada" if someone else acted.
func (w wording) their(noun string) string {
	return either(w.bySelf(), "their "+noun, "the "+noun+" of "+w.user())
}

// made is "became an admin", or "made Ada an admin" if someone else acted.
func (w wording) made(what string) string {
	return either(w.bySelf(), "became ", "made "+w.user()+" ") + what
}

func quote(name string) string { return "“" + name + "”" }

func orEmpty(text *string) string {
	if text == nil {
		return ""
	}
	return *text
}

func when(condition bool, text string) string { return either(condition, text, "") }

func either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}

// list joins the items that are not empty, as in "a, b and c".
func list(items []string) string {
	items = slices.DeleteFunc(items, func(item string) bool { return item == "" })
	if last := len(items) - 1; last > 0 {
		return strings.Join(items[:last], ", ") + " and " + items[last]
	}
	return strings.Join(items, "")
}
