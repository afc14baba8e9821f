package sheet

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"
)

// A Role is what a field of a spreadsheet holds. ("Column" is kept for the board's.)
type Role string

const (
	Title       Role = "title"
	Status      Role = "status"
	Kind        Role = "kind" // of the status
	Key         Role = "key"
	ID          Role = "id" // by which other rows name their parent
	Parent      Role = "parent"
	Description Role = "description"
	Labels      Role = "labels"
	Assignee    Role = "assignee"
	Creator     Role = "creator"
	Priority    Role = "priority"
	Estimate    Role = "estimate"
	Blocked     Role = "blocked"
	Comment     Role = "comment"
	Link        Role = "link"
	Start       Role = "start" // as planned, whereas Started is history
	Due         Role = "due"
	Created     Role = "created"
	Started     Role = "started"
	Finished    Role = "finished"
	Updated     Role = "updated" // by when the card had its status
	Archived    Role = "archived"
	Stage       Role = "stage"   // the day of entry to the column that the header names
	Gaps        Role = "gaps"    // the stages that were reached by a way that is not known
	Undated     Role = "undated" // yes if the last stage date is only a day by which the card was there
	Text        Role = "text"    // a line in the description
	Ignore      Role = "ignore"
)

var Roles = []Role{
	Title, Status, Kind, Key, ID, Parent, Description, Labels, Assignee, Creator, Priority, Estimate, Blocked, Comment, Link,
	Start, Due, Created, Started, Finished, Updated, Archived, Stage, Gaps, Undated, Text, Ignore,
}

func (r Role) holdsDates() bool {
	return slices.Contains([]Role{Start, Due, Created, Started, Finished, Updated, Archived, Stage}, r)
}

// isSingle is true of a role that is guessed for only one header.
func (r Role) isSingle() bool {
	return slices.Contains([]Role{Title, Status, Kind, Key, ID, Description, Creator, Priority, Start, Due, Created, Started, Updated}, r)
}

// The header names that suggest each role, as normalized by plain, likeliest first.
var headers = map[Role]string{
	Title: "summary, title, card name, card title, task name, resume, resumen, resumo, zusammenfassung, samenvatting, titre, titulo, titel, " +
		"name, subject, task, card, item, work item, issue, story, aufgabe, tache, tarea, nom, nombre",
	Status:      "status, state, etat, estado, statut, stato, column, list, list name, section column, section, stage, bucket name, bucket, lane, phase",
	Kind:        "status category, categorie d etat, categoria de estado, statuskategorie",
	Key:         "issue key, work item key, cle de ticket, clave de incidencia, vorgangsschlussel, key, id, card id, task id, item id, ticket id, ticket, ref",
	ID:          "issue id, work item id, id de ticket, id de la incidencia, vorgangs id, number",
	Parent:      "parent, parent id, parent key, parent issue, parent task, epic link, principal, ubergeordnet",
	Description: "description, card description, descripcion, descricao, beschreibung, beschrijving, details, body, notes",
	Labels:      "labels, label, tags, tag, etiquettes, etiquetas, stichworter",
	Assignee:    "assignee, assignees, assigned to, owner, members, responsable, persona asignada, personne assignee, bearbeiter, zugewiesene person",
	Creator:     "creator, created by, author, createur, creador, ersteller, reporter, rapporteur, informador",
	Priority:    "priority, priorite, prioridad, prioridade, prioritat, prioriteit",
	Estimate:    "estimate, story points, story point estimate, points",
	Blocked:     "blocked, flagged",
	Comment:     "comment, comments, commentaire, comentario, kommentar",
	Link:        "attachment, attachments, link, url, piece jointe, pieces jointes, adjunto, anhang",
	Start:       "start date, start on, planned start, date de debut, fecha de inicio, startdatum",
	Due:         "due date, due, due on, deadline, date d echeance, echeance, fecha de vencimiento, falligkeitsdatum, fallig",
	Created:     "created, created at, created on, created date, date created, creation date, creation, creada, creado, criado, erstellt, opened",
	Started:     "started, started at, started on, date started",
	Finished: "resolved, completed, completed at, completed on, completed date, date completed, finished, finished at, closed at, closed date, " +
		"done date, canceled, cancelled, resolue, resolu, resuelta, resuelto, resolvido, erledigt",
	Updated:  "status category changed, updated, updated at, last modified, mise a jour, actualizada, aktualisiert",
	Archived: "archived, archived at",
	Gaps:     "history missing before",
	Undated:  "finish date unknown",
}

type guess struct {
	role Role
	rank int
}

var guesses = func() map[string]guess {
	all := map[string]guess{}
	for role, names := range headers {
		for rank, name := range strings.Split(names, ", ") {
			all[strings.ReplaceAll(name, " ", "")] = guess{role, rank}
		}
	}
	return all
}()

// clutter matches the headers of a tracker's bookkeeping fields, which would only clutter every description.
var clutter = regexp.MustCompile(`^(project (key|name|type|lead|lead id|description|url)|(assignee|reporter|creator|watchers) id|watchers|` +
	`last viewed|updated|votes|work ratio|rank|development|issue color|parent summary|cycle (number|start|end)|σ .*)$`)

var customField = regexp.MustCompile(`(?i)^(?:custom field|champ personnalisé|campo personalizado|benutzerdefinierte[s]? feld(?:er)?) \((.*)\)$`)

func roleOf(header string) (role Role, rank int) {
	if guess, known := guesses[strings.ReplaceAll(plain(caption(width.Fold.String(header))), " ", "")]; known {
		return guess.role, guess.rank
	}
	return Text, 0
}

// caption is a header without Jira's wrapping.
func caption(header string) string {
	return customField.ReplaceAllString(strings.Join(strings.Fields(header), " "), "$1")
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
