package sheet

import (
	"regexp"
	"strings"
)

// tools are tried in order. docs/importing-tables.md says where each layout was taken from.
var tools = []*profile{
	laneway,
	jira,
	compiled(profile{
		format: "linear", signs: "cycle number, team + started + completed + canceled",
		headers: []headerWords{{
			Board: "team", Custom: "project", Related: "related to",
			Ignore: "cycle number, cycle start, cycle end, project id, project milestone id, uuid, triaged, time in status minutes, sla status",
		}},
		statusDecides: true, datesDecide: true,
	}),
	compiled(profile{
		format: "trello", signs: "card name + list name",
		headers: []headerWords{{
			Status: "list name", Outcome: "due complete", Board: "board name", Link: "attachment links", Updated: "last activity date",
			Ignore: "card url, list id, board id, attachment count, comment count, vote count, due reminder, last activity, " +
				"checklist item total count, checklist item completed count",
		}},
		label:    regexp.MustCompile(`^(?P<name>.*?)\s*\((?P<color>[a-z]+(?:_dark|_light)?)\)$`),
		instants: true, inOrder: true,
	}),
	compiled(profile{
		format: "asana", signs: "task id + section column, task id + parent task + completed at, task id + name + column + projects",
		headers: []headerWords{{
			Status: "section column, column", Account: "assignee email", Board: "projects",
			BlockedBy: "blocked by dependencies", Blocks: "blocking dependencies",
		}},
		inOrder: true, nested: true,
	}),
	compiled(profile{
		format: "clickup", signs: "task name + task content, task name + date created text, task name + space name",
		headers: []headerWords{{
			Key: "task custom id", ID: "task id", Description: "task content", Board: "list name, list", Task: "checklists",
			Finished: "date done, date closed", Updated: "date updated", Estimate: "points estimate",
			Ignore: "date created text, due date text, start date text, subtask ids, subtasks ids, task link, parent name, parent url, " +
				"time estimated, time spent, rolled up time, rolled up time text, assigned comments, comment count, latest comment",
		}},
		values: map[Role]map[string]string{Priority: {"0": "", "1": "urgent", "2": "high", "3": "medium", "4": "low"}},
		blanks: []string{"null", "NaN", "hidden"}, markup: withEscapedLineEnds,
		dateOrder: "mdy", instants: true, brackets: true, manyAssignees: true,
	}),
	compiled(profile{
		format: "monday", signs: "item id auto generated, name + subitems, name + timeline start, name + person + status + date",
		headers: []headerWords{{
			Title: "name", Status: "status, group", Key: "item id auto generated, item id", Level: "level", Assignee: "person, people",
			Start: "timeline start", Due: "due date, timeline end, date", Link: "files", BlockedBy: "dependent on, dependency",
			Ignore: "subitems, last updated, creation log",
		}},
		outline: mondayOutline, manyAssignees: true,
	}),
	compiled(profile{
		format: "planner",
		signs: "task name + bucket name, task name + bucket + completed checklist items, aufgabenname + bucketname, " +
			"nom du compartiment, nombre del depósito, nome da tarefa + nome do bucket",
		headers: []headerWords{{
			Status: "bucket name, bucket", Outcome: "progress, status", Task: "checklist items", Ignore: "is recurring, late",
		}, {
			Key: "aufgaben id", Title: "aufgabenname", Status: "bucketname", Outcome: "fortschritt", Assignee: "zugewiesen zu, zugewiesen an",
			Creator: "erstellt von", Created: "erstellungsdatum", Finished: "fertigstellungsdatum, abschlussdatum, abgeschlossen am",
			Task: "checklistenpunkte, checklistenelemente", Labels: "bezeichnungen", Ignore: "ist wiederkehrend, verspätet",
		}, {
			Key: "id de tâche, id de la tâche", Title: "nom de tâche, nom de la tâche", Status: "nom du compartiment", Outcome: "progression, avancement",
			Assignee: "attribué à", Creator: "créé par", Created: "date de création", Finished: "date de fin, date d'achèvement",
			Task: "éléments de la liste de contrôle", Ignore: "est périodique, en retard",
		}, {
			Key: "id de tarea", Title: "nombre de la tarea", Status: "nombre del depósito", Outcome: "progreso", Assignee: "asignado a",
			Creator: "creado por", Created: "fecha de creación", Finished: "fecha de finalización",
			Task: "elementos de la lista de comprobación", Ignore: "es periódica, con retraso",
		}, {
			Key: "identificação da tarefa", Title: "nome da tarefa", Status: "nome do bucket", Outcome: "progresso", Assignee: "atribuído a",
			Creator: "criado por", Created: "criado em", Due: "data de conclusão", Finished: "concluído em",
			Task: "itens da lista de verificação", Labels: "rótulos", Ignore: "é recorrente, atrasados",
		}},
	}),
	compiled(profile{
		format: "github", signs: "title + url + assignees, title + linked pull requests, title + sub issues progress",
		headers: []headerWords{{
			Key: "url", Link: "linked pull requests", Due: "target date, end date", Ignore: "sub issues progress",
		}},
		unquoted: true,
	}),
	compiled(profile{
		format: "azure",
		signs:  "work item type + state, work item type + title 1, work item type + iteration path, work item type + assigned to",
		headers: []headerWords{{
			Status: "state", Level: "level", Board: "team project", Rank: "backlog priority, stack rank", Estimate: "effort, size",
			Due: "target date, due date", Started: "activated date", Updated: "state change date, changed date",
			Ignore: "rev, watermark, comment count, changed by, area id, iteration id, node name, board column done",
		}},
		patterns: []headerPattern{{Ignore, numberedTitle}},
		values: map[Role]map[string]string{
			Priority: {"1": "urgent", "2": "high", "3": "medium", "4": "low"},
			Outcome: {
				"duplicate": "dropped", "cannot reproduce": "dropped", "as designed": "dropped", "not a bug": "dropped", "will not fix": "dropped",
				"obsolete": "dropped", "deferred": "dropped", "cut": "dropped", "copied to backlog": "dropped", "rejected": "dropped",
				"abandoned": "dropped", "out of scope": "dropped", "cancelled": "dropped", "canceled": "dropped",
			},
		},
		reasons: []string{"reason", "resolved reason"},
		workflow: []fixedStatus{
			{"New", "todo"}, {"Proposed", "todo"}, {"Approved", "todo"}, {"To Do", "todo"}, {"Committed", "doing"}, {"Active", "doing"},
			{"Resolved", "doing"}, {"Closed", "done"}, {"Removed", "dropped"},
		},
		markup: fromHTML, outline: azureOutline, statusDecides: true,
	}),
	compiled(profile{
		format: "pivotal", signs: "current state + accepted at, current state + owned by, current state + requested by",
		headers: []headerWords{{
			Title: "title, story", Status: "current state", Assignee: "owned by", Creator: "requested by", Finished: "accepted at",
			Task: "task", TaskDone: "task status", Link: "pull request", Comment: "note",
			Ignore: "iteration start, iteration end, url",
		}},
		values: map[Role]map[string]string{Priority: {"p0 - critical": "urgent", "p1 - high": "high", "p2 - medium": "medium", "p3 - low": "low"}},
		workflow: []fixedStatus{
			{"unscheduled", "todo"}, {"unstarted", "todo"}, {"planned", "todo"}, {"started", "doing"}, {"rejected", "doing"},
			{"finished", "doing"}, {"delivered", "doing"}, {"accepted", "done"},
		},
		comment: regexp.MustCompile(`(?s)^(?P<text>.*) \((?P<by>[^()]{1,200}) - (?P<date>[^()]{5,40})\)$`),
	}),
	compiled(profile{
		format: "plane", signs: "identifier + state name, name + state + cycle name + module name",
		headers: []headerWords{{
			Key: "identifier, id", Title: "name", Status: "state name, state", Creator: "created by name", Due: "target date",
			Board: "project name, project", Link: "links", Related: "relations",
			Ignore: "project identifier, sequence id, subscribers, sub issues count, link count, attachment count, is draft, " +
				"cycle start date, cycle end date, module start date, module target date",
		}},
		manyAssignees: true,
	}),
	compiled(profile{
		format: "todoist", signs: "type + content + indent",
		headers: []headerWords{{
			Title: "content", Status: "section", Level: "indent", Assignee: "responsible", Due: "date", Custom: "deadline",
			Ignore: "type, date lang, deadline lang, timezone, is collapsed",
		}},
		values: map[Role]map[string]string{Priority: {"1": "urgent", "2": "high", "3": "medium", "4": ""}},
		blanks: []string{"None"}, outline: todoistOutline, inOrder: true,
	}),
	compiled(profile{
		format: "ticktick", signs: "list name + is all day, list name + is check list",
		headers: []headerWords{{
			Status: "column name", Outcome: "status", Board: "list name", Description: "content", Key: "task id", Rank: "order", Zone: "timezone",
			Created: "created time", Finished: "completed time",
			Ignore: "kind, is check list, is all day, is floating, column order, view mode, reminder, project kind",
		}},
		values: map[Role]map[string]string{
			Priority: {"0": "", "1": "low", "3": "medium", "5": "high"},
			Outcome:  {"0": "todo", "1": "done", "2": "done", "-1": "dropped"},
		},
		markup: withSquareBullets, instants: true, nested: true,
	}),
	compiled(profile{
		format: "kanboard",
		signs: "task id + swimlane + column, swimlane + spalte + position, swimlane + colonne + position, " +
			"carril + columna + posición, calle + columna + posición, swimlane + coluna + posição",
		headers: []headerWords{{
			Status: "column", Outcome: "status", Rank: "position", Board: "project", Creator: "creator name, creator", Estimate: "complexity",
			Assignee: "assignee name", Account: "assignee username", Started: "start date", Finished: "completion date",
			Updated: "modification date", Custom: "priority",
		}},
		positions: []Role{
			Key, Text, Board, Outcome, Text, Text, Status, Rank, Text, Due, Ignore, Creator, Account, Assignee, Estimate, Title,
			Created, Updated, Finished, Started, Text, Text, Custom, Labels,
		},
		blanks: []string{"0"},
	}),
	compiled(profile{
		format: "notion",
		signs:  NotionPage + ", parent item, sub item, parent task + sub tasks, last edited time, name + assign + status, task name + status + due + is blocking",
		headers: []headerWords{{
			Assignee: "assign, person", Due: "due, due date, deadline, date, dates", Parent: "parent item", Blocks: "is blocking, blocking",
			Description: NotionPage, Title: "task name, name", Created: "created time", Updated: "last edited time", Ignore: "sub item, sub tasks, last edited by",
		}},
		noise:         regexp.MustCompile(` \((https://(www\.|app\.)?notion\.(so|com)/[^\s()]+|\S+%20[0-9a-f]{32}\.(md|csv))\)`),
		manyAssignees: true,
	}),
}

// NotionPage is the header of the field that holds each row's page, once that has been joined to Notion's table.
const NotionPage = "Notion page"

var spreadsheet = compiled(profile{format: "spreadsheet"})

var commonHeaders = []headerWords{{
	Title: "summary, title, card name, card title, task name, résumé, resumen, resumo, zusammenfassung, samenvatting, titre, título, titel, " +
		"name, subject, task, card, item, work item, issue, story, aufgabe, tâche, tarea, tarefa, nom, nombre, nome",
	Status: "status, state, état, estado, statut, stato, column, list, list name, section column, section, stage, bucket name, bucket, lane, phase",
	Key:    "key, id, card id, task id, item id, ticket id, ticket, ref",
	ID:     "number",
	Parent: "parent, parent id, parent key, parent issue, parent task, epic link",

	Description: "description, card description, details, body, notes",
	Labels:      "labels, label, tags, tag",
	Assignee:    "assignee, assignees, assigned to, owner, members, responsable",
	Creator:     "creator, created by, author",
	Estimate:    "estimate, story points, story point estimate, points",
	Blocked:     "blocked, flagged",
	BlockedBy:   "blocked by, depends on",
	Blocks:      "blocks",
	DuplicateOf: "duplicate of",
	Comment:     "comments",
	Link:        "attachments, link, url",

	Start:   "start date, start on, planned start",
	Due:     "due date, due, due on, deadline, échéance, fällig",
	Created: "created, created at, created on, created date, date created, creation date, created time, opened",
	Started: "started, started at, started on, date started",
	Finished: "completed, completed at, completed on, completed date, completion date, date completed, finished, finished at, closed at, " +
		"closed date, date closed, done date, date done, canceled, cancelled",
	Updated:  "status category changed, updated, updated at, last modified",
	Archived: "archived, archived at",
	Gaps:     "history missing before",
	Undated:  "finish date unknown",
}}

// priorities has the words for each priority, in any tool.
var priorities = meanings(map[string]string{
	"urgent": "urgent, highest, blocker, critical, urgente, dringend, höchste, sehr hoch, la plus haute, bloquant, critique, más alta, muy alta, " +
		"crítica, mais alta, altíssima, najwyższy, наивысший, 最高, 가장 높음",
	"high":   "high, major, important, hoch, wichtig, haute, élevée, majeur, alta, importante, hoog, wysoki, высокий, 高, 높음",
	"medium": "medium, normal, mittel, moyen, moyenne, media, gemiddeld, średni, средний, 中, 보통",
	"low": "low, lowest, minor, trivial, niedrig, niedrigste, basse, faible, mineur, la plus basse, baja, más baja, baixa, mais baixa, bassa, " +
		"laag, niski, najniższy, низкий, 低, 最低, 낮음",
	"": "no priority",
})

// meanings turns lists of words into a table of what each means.
func meanings(lists map[string]string) map[string]string {
	table := map[string]string{}
	for meaning, words := range lists {
		for word := range strings.SplitSeq(words, ", ") {
			table[squeezed(word)] = meaning
		}
	}
	return table
}
