package draft

import (
	"cmp"
	"regexp"
	"strings"
)

// The first match wins: "Won't do" is not to do, and "Ready for release" is not released.
var kindsByName = []struct {
	kind  string
	words *regexp.Regexp
}{
	{"dropped", anyWord(`won['’]?t ?(do|fix)|not doing|cancell?ed|dropped|rejected|abandoned|declined|duplicates?|obsolete|trash|annulé|abandonné|cancelad[oa]|abgebrochen|verworfen`)},
	{"doing", anyWord(`(ready (for|to)|awaiting|waiting for|to|needs) (review|test|testing|qa|deploy|release|merge|ship)|` +
		`(almost|nearly|partly|partially|half|dev|development|code|coding|analysis|design|build)[ -](done|completed?)`)},
	{"todo", anyWord(`to[ -]?do|to be|backlog|not (yet )?(done|started|completed?|finished|closed|resolved|shipped|released|deployed|published|live)|definition of|ready|next|upcoming|ideas?|icebox|feedback|plan|planning|planned|triage|à faire|por hacer|a fazer|zu erledigen`)},
	{"done", anyWord(`done|completed?|finished|closed|resolved|shipped|released?|deployed|published|live|erledigt|fertig|terminé|fait|hecho|terminado|concluído|terminée?s?|résolue?|fermée?|finalizad[oa]|resuelt[oa]|cerrad[oa]|listo|geschlossen|gereed|klaar`)},
	{"doing", anyWord(`doing|(in)?progress|ongoing|reviewing|stuck|wip|started|active|working|design|dev|development|review|testing|test|qa|staging|blocked|waiting|on hold|in arbeit|en cours|en curso|en progreso|em andamento|in bearbeitung|revue|revisión|bezig`)},
}

// anyWord spells out its word boundaries, since \b knows only ASCII.
func anyWord(words string) *regexp.Regexp {
	return regexp.MustCompile(`(^|\PL)(` + words + `)($|\PL)`)
}

// GuessKind reads a column's kind from its name. A name that suggests no kind means todo.
func GuessKind(name string) string { return cmp.Or(KindInName(name), "todo") }

// KindInName returns the kind that a name suggests, or "".
func KindInName(name string) string {
	name = strings.ToLower(Shorten(name, MaxName))
	for _, candidate := range kindsByName {
		if candidate.words.MatchString(name) {
			return candidate.kind
		}
	}
	return ""
}
