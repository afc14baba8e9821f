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
	{"dropped", anyWord(`won['’]?t ?(do|fix)|not doing|not planned|cancell?ed|dropped|rejected|abandoned|declined|duplicates?|obsolete|trash|` +
		`can['’]?(no)?t reproduce|not a bug|invalid|annulée?|abandonné|ne sera pas \pL+|doublon|dupliquée?|cancelad[oa]|duplicad[oa]|rechazad[oa]|` +
		`no se (hará|va a hacer|corregirá)|não (será|vai ser) \pL+|abgebrochen|verworfen|abgelehnt|duplikat|wird nicht \pL+|geannuleerd|annullat[oa]|` +
		`anulowane|odrzucone|nie do zrobienia|отменено|отклонено|дубликат|не будет \pL+|キャンセル|対応しない|重複|已取消|重复|취소됨?|중복|하지 않음`)},
	{"doing", anyWord(`(ready (for|to)|awaiting|waiting for|to|needs) (review|test|testing|qa|deploy|release|merge|ship)|` +
		`(almost|nearly|partly|partially|half|dev|development|code|coding|analysis|design|build)[ -](done|completed?)`)},
	{"todo", anyWord(`to[ -]?do|to be|backlog|not (yet )?(done|started|completed?|finished|closed|resolved|shipped|released|deployed|published|live)|` +
		`definition of|ready|next|upcoming|ideas?|icebox|feedback|plan|planning|planned|triage|open|unstarted|[àa] faire|non (démarrée?|commencée?)|` +
		`ouverte?|por hacer|no iniciad[oa]|abiert[oa]|a fazer|pendentes?|não iniciad[oa]|abert[oa]|zu erledigen|nicht (begonnen|gestartet)|offen|` +
		`te doen|da (fare|completare)|do zrobienia|к выполнению|сделать|未着手|待办|해야 할 일|할 일`)},
	{"done", anyWord(`done|completed?|finished|closed|resolved|shipped|released|deployed|published|erledigt|fertig|abgeschlossen|geschlossen|` +
		`terminée?s?|fait|résolue?|fermée?|hecho|terminado|completad[oa]|finalizad[oa]|resuelt[oa]|cerrad[oa]|listo|concluíd[oa]s?|feito|resolvido|fechado|` +
		`gereed|klaar|fatto|completat[oa]|chius[oa]|gotowe|zrobione|zamknięte|готово|выполнено|закрыт[оа]?|完了|完成|已完成|已关闭|완료|해결됨`)},
	{"done", regexp.MustCompile(`\d\PL*release\PL*$|^\PL*(now )?(release|live)[^\pL\d]*$`)}, // but not "Release prep", "Release 2.0" or "Live bugs"
	{"doing", anyWord(`doing|(in)?progress|ongoing|reviewing|stuck|wip|started|active|working|design|dev|development|review|testing|test|qa|staging|` +
		`blocked|waiting|on hold|in arbeit|in bearbeitung|en cours|revue|en curso|en progreso|revisión|em andamento|em análise|bezig|actief|in corso|` +
		`w toku|w trakcie|в работе|進行中|处理中|正在进行|진행 ?중|검토 ?중`)},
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
