package sheet

import (
	"regexp"
	"strings"
)

var jira = compiled(profile{
	format: "jira", signs: jiraKeyHeaders(),
	headers: jiraLanguages,
	patterns: []headerPattern{
		{BlockedBy, issueLink(inward, blocking)}, {Blocks, issueLink(outward, blocking)},
		{DuplicatedBy, issueLink(inward, duplicating)}, {DuplicateOf, issueLink(outward, duplicating)},
		{Related, issueLink(inward+"|"+outward, "")},
		{Ignore, regexp.MustCompile(`^σ |(^|[^a-z])id($|[^a-z])|^идентификатор`)},
	},
	values: map[Role]map[string]string{Outcome: {
		"fixed": "done", "unresolved": "todo", "incomplete": "dropped", "works as designed": "dropped", "not a problem": "dropped", "out of scope": "dropped",
	}},
	lists:   []string{"sprint", "components", "component s", "fix versions", "fix version s", "affects versions", "affects version s"},
	comment: regexp.MustCompile(`(?s)^(?P<date>[^;]{5,60});(?P<by>[^;]{0,200});(?P<text>.*)$`),
	markup:  fromWiki, statusDecides: true, accountIDs: true,
})

// Words in the headers of links, as in "Inward issue link (Blocks)".
const (
	inward      = "inward, entrant, intern, interior, entrada, eingehend, innen, inkomend, ingresso, przychodz, wewn, входящ, 内向, 内部, 내부"
	outward     = "outward, sortant, saliente, extern, exterior, saída, ausgehend, außen, uitgaand, uscita, wychodz, zewn, исходящ, 外向, 外部, 나가는"
	blocking    = "block, bloqu, blok, blocc, блок, ブロック, 阻, 차단"
	duplicating = "dupli, дубл, 重複, 重复, 중복"
)

func issueLink(directions, kinds string) *regexp.Regexp {
	anyOf := func(words string) string {
		stems := strings.FieldsFunc(words, func(r rune) bool { return r == ',' || r == '|' })
		for i, stem := range stems {
			stems[i] = plain(stem)
		}
		return "(" + strings.Join(stems, "|") + ")"
	}
	link := anyOf("link, lien, enlace, verknüpfung, koppeling, collegamento, łącze, powiązanie, связь, ссылка, リンク, 链接, 링크, 연결")
	return regexp.MustCompile("(" + link + ".*" + anyOf(directions) + "|" + anyOf(directions) + ".*" + link + ").* .*" + anyOf(kinds))
}

// customFieldHeader matches Jira's wrapping, and then ClickUp's.
var customFieldHeader = regexp.MustCompile(`(?i)^(?:(?:custom field|champs? personnalisés?|campos? personalizados?|campo personalizzato|` +
	`benutzerdefiniertes? feld(?:er)?|aangepast veld|pole niestandardowe|pole własne|пользовательское поле|カスタム ?フィールド|自定义字段|사용자 ?정의 필드)` +
	` ?\((.*)\)|(.+) \((?:drop down|short text|checkbox|currency)\))$`)

func jiraKeyHeaders() string {
	var headers []string
	for _, language := range jiraLanguages {
		headers = append(headers, language[Key])
	}
	return strings.Join(headers, ", ")
}

// jiraLanguages also serve any spreadsheet in those languages. A site often leaves some headers in English.
var jiraLanguages = []headerWords{{
	Title: "summary", Key: "issue key, work item key", ID: "issue id, work item id", Status: "status", Kind: "status category", Outcome: "resolution",
	Board: "project name, space name", Priority: "priority", Assignee: "assignee", Creator: "creator, reporter", Description: "description",
	Created: "created", Updated: "status category changed, updated", Finished: "resolved", Comment: "comment", Link: "attachment", Rank: "rank",
	Parent: "parent id",
	Ignore: "project key, project type, project lead, project description, project url, space key, space type, space lead, space description, " +
		"watchers, last viewed, votes, work ratio, log work, development, issue color, epic color, epic status, epic name, epic link summary, parent summary",
}, { // French
	Title: "résumé", Key: "clé de ticket, clé de la demande", ID: "id de ticket", Status: "état", Kind: "catégorie d'état", Outcome: "résolution",
	Board: "nom du projet", Priority: "priorité", Assignee: "personne assignée, responsable, attribution", Creator: "créateur, rapporteur",
	Labels: "étiquettes", Created: "création", Updated: "catégorie d'état modifiée, mise à jour", Finished: "résolu, résolue",
	Start: "date de début", Due: "date d'échéance", Comment: "commentaire", Link: "pièce jointe, pièces jointes", Rank: "classement",
	Parent: "clé parent, lien d'epic",
	Ignore: "clé de projet, type de projet, chef de projet, description du projet, url du projet, observateurs, dernier affichage, " +
		"ratio du travail réel comparé à l'estimation, consigner le travail",
}, { // Spanish
	Title: "resumen", Key: "clave de incidencia, clave de actividad", ID: "id de la incidencia, id de la actividad", Status: "estado",
	Kind: "categoría de estado", Outcome: "resolución", Board: "nombre del proyecto", Priority: "prioridad", Assignee: "persona asignada",
	Creator: "creador, informador", Description: "descripción", Labels: "etiquetas", Created: "creada, creado",
	Updated: "categoría de estado modificada, actualizada", Finished: "resuelta, resuelto", Start: "fecha de inicio", Due: "fecha de vencimiento, fecha de entrega",
	Comment: "comentario", Link: "adjunto", Parent: "principal, clave principal, enlace de epic", Estimate: "puntos de historia",
	Ignore: "clave del proyecto, tipo de proyecto, responsable del proyecto, descripción del proyecto, observadores, vista por última vez, " +
		"votos, ratio de trabajo, registro de trabajo",
}, { // Portuguese
	Title: "resumo", Key: "chave da item, chave do item, chave da pendência", ID: "id da item, id do item", Kind: "categoria do status", Outcome: "resolução",
	Board: "nome do projeto", Priority: "prioridade", Assignee: "responsável", Creator: "criador, relator", Description: "descrição",
	Labels: "categorias", Created: "criado", Updated: "categoria do status alterada, atualizado(a), atualizado", Finished: "resolvido",
	Start: "data de início", Due: "data limite, data de entrega", Comment: "comentar", Link: "anexo", Parent: "pai, chave pai",
	Ignore: "chave do projeto, tipo de projeto, líder do projeto, descrição do projeto, seguidores, última visualização, razão trabalhada, registro de trabalho",
}, { // German
	Title: "zusammenfassung", Key: "vorgangsschlüssel", ID: "vorgangs-id", Kind: "statuskategorie", Outcome: "lösung", Board: "projektname",
	Priority: "priorität", Assignee: "zugewiesene person, bearbeiter", Creator: "ersteller, autor", Description: "beschreibung", Labels: "stichwörter",
	Created: "erstellt", Updated: "statuskategorie geändert, aktualisiert", Finished: "erledigt", Start: "startdatum", Due: "fälligkeitsdatum",
	Comment: "kommentar", Link: "anhang", Parent: "übergeordnet, übergeordneter schlüssel, epic-verknüpfung", Rank: "rang",
	Ignore: "projektschlüssel, projekttyp, projektleiter, projektbeschreibung, beobachter, zuletzt angezeigt, stimmen, arbeit protokollieren, " +
		"verhältnis tatsächlicher zu geschätzter arbeit",
}, { // Dutch
	Title: "samenvatting", Key: "issuecode, issue-sleutel, issue code", Kind: "statuscategorie", Outcome: "oplossing", Board: "projectnaam",
	Priority: "prioriteit", Assignee: "uitvoerder, toegewezen persoon", Creator: "maker, melder", Description: "beschrijving, omschrijving",
	Created: "aangemaakt, gemaakt", Updated: "bijgewerkt", Finished: "opgelost", Due: "vervaldatum, einddatum", Comment: "opmerking", Link: "bijlage",
	Parent: "bovenliggend", Ignore: "projectcode, projecttype, projectleider, volgers, laatst bekeken, stemmen",
}, { // Italian
	Title: "riepilogo", Key: "chiave ticket, chiave del ticket, chiave problema", ID: "id ticket", Status: "stato", Kind: "categoria stato, categoria di stato",
	Outcome: "risoluzione", Board: "nome progetto, nome del progetto", Priority: "priorità", Assignee: "assegnatario", Creator: "autore, richiedente",
	Description: "descrizione", Labels: "etichette", Created: "creati, creato", Updated: "aggiornato", Finished: "risolti, risolto",
	Start: "data di inizio", Due: "data di scadenza", Comment: "commento", Link: "allegato", Parent: "principale",
	Ignore: "chiave progetto, tipo progetto, osservatori, ultima visualizzazione, voti",
}, { // Polish
	Title: "podsumowanie", Key: "klucz zgłoszenia", ID: "id zgłoszenia, identyfikator zgłoszenia", Kind: "kategoria statusu", Outcome: "rozwiązanie",
	Board: "nazwa projektu", Priority: "priorytet", Assignee: "osoba przypisana", Creator: "twórca, osoba zgłaszająca", Description: "opis",
	Labels: "etykiety", Created: "utworzono", Updated: "zaktualizowano", Finished: "rozwiązane, rozwiązano", Start: "data rozpoczęcia", Due: "termin",
	Comment: "komentarz", Link: "załącznik", Parent: "nadrzędne, nadrzędny, element nadrzędny",
	Ignore: "klucz projektu, typ projektu, lider projektu, opis projektu, obserwatorzy, ostatnio wyświetlane, głosy",
}, { // Russian
	Title: "тема, резюме", Key: "ключ проблемы, ключ задачи, ключ запроса", ID: "идентификатор проблемы, идентификатор задачи, id задачи", Status: "статус",
	Kind: "категория статуса", Outcome: "решение", Board: "название проекта", Priority: "приоритет", Assignee: "исполнитель", Creator: "создатель, автор",
	Description: "описание", Labels: "метки", Created: "создано", Updated: "обновлено", Finished: "дата решения, решено", Start: "дата начала",
	Due: "срок исполнения", Comment: "комментарий", Link: "вложение", Parent: "родитель, родительская задача",
	Ignore: "ключ проекта, тип проекта, руководитель проекта, описание проекта, наблюдатели, последний просмотр, голоса",
}, { // Japanese
	Title: "要約", Key: "課題キー", ID: "課題id", Status: "ステータス", Kind: "ステータスカテゴリ", Outcome: "解決状況", Board: "プロジェクト名", Priority: "優先度",
	Assignee: "担当者", Creator: "作成者, 報告者", Description: "説明", Labels: "ラベル", Created: "作成日", Updated: "更新日", Finished: "解決日",
	Start: "開始日", Due: "期限", Comment: "コメント", Link: "添付ファイル", Parent: "親",
	Ignore: "プロジェクトキー, プロジェクトタイプ, プロジェクトリーダー, ウォッチャー, 最終閲覧日, 投票",
}, { // Chinese
	Title: "概要, 摘要", Key: "问题关键字, 事务密钥, 事务关键字", ID: "问题id, 事务id", Status: "状态", Kind: "状态类别", Outcome: "解决结果", Board: "项目名称",
	Priority: "优先级", Assignee: "经办人", Creator: "创建者, 报告人", Description: "描述", Labels: "标签", Created: "创建日期, 已创建", Updated: "已更新",
	Finished: "已解决", Start: "开始日期", Due: "到期日, 截止日期", Comment: "评论", Link: "附件", Parent: "父级, 父项",
	Ignore: "项目关键字, 项目类型, 项目主管, 关注者, 最近查看, 表决",
}, { // Korean
	Title: "요약", Key: "이슈 키", ID: "이슈 id", Status: "상태", Kind: "상태 범주", Outcome: "해결", Board: "프로젝트 이름", Priority: "우선 순위",
	Assignee: "담당자", Creator: "작성자, 보고자", Description: "설명", Labels: "레이블", Created: "만듦, 생성일", Updated: "상태 범주 변경됨, 업데이트",
	Finished: "해결됨", Start: "시작 날짜", Due: "기한", Comment: "댓글", Link: "첨부 파일", Parent: "상위 항목, 상위 키", Rank: "순위",
	Ignore: "프로젝트 키, 프로젝트 유형, 프로젝트 리더, 프로젝트 설명, 지켜보는 사람, 최근에 봄, 투표, 작업율, 초기 추정의 합, 할애한 시간의 합, 이슈 색상, 에픽 상태, 에픽의 이름",
}}
