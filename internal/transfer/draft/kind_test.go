package draft

import "testing"

func TestGuessKind(t *testing.T) {
	for want, names := range map[string][]string{
		"todo": {"Backlog", "To-Do", "Ready for dev", "Not done", "To be done", "Release planning", "Deliverables", "Latest", "",
			"Not completed", "Not yet started", "Definition of Done", "Release prep", "Release 2.0", "Live bugs", "Go live"},
		"doing":   {"In Progress", "Code Review", "Ready for release", "QA", "Blocked", "En cours", "Dev Done", "Code complete", "InProgress"},
		"done":    {"Done 🎉", "2015-07-07 Release", "COMPLETED", "Live 🚀", "Released in May", "Terminé"},
		"dropped": {"Won’t do", "wontfix", "Canceled", "Abandoned"},
	} {
		for _, name := range names {
			if got := GuessKind(name); got != want {
				t.Errorf("%q is taken for %s, want %s", name, got, want)
			}
		}
	}
}
