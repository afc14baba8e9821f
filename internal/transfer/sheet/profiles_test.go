package sheet

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"example.com/laneway/internal/transfer/draft"
)

// describe gives a line for each card, with only the values that it has.
func describe(board *draft.Board) (lines []string) {
	for _, card := range board.Cards {
		last := card.LastVisit()
		column := board.Columns[last.Column]
		words := []string{fmt.Sprint(card.Number), card.Title, "in " + column.Name + "/" + column.Kind}
		add := func(name string, value *string) {
			if value != nil && *value != "" {
				words = append(words, name+*value)
			}
		}
		if column.Kind == "done" && !last.EntryUnknown {
			add("on ", new(last.EnteredAt.In(board.Zone).Format("01-02")))
		}
		for _, person := range card.Assignees {
			add("@", &person.Name)
		}
		for _, label := range card.Labels {
			add("#", &board.Labels[label].Name)
		}
		add("!", card.Priority)
		add("from ", card.StartDate)
		add("due ", card.DueDate)
		if card.Parent != nil {
			add("under ", &board.Cards[*card.Parent].Title)
		}
		for _, link := range card.Links {
			add(string(link.Kind)+" ", &board.Cards[*link.Other].Title)
		}
		for _, name := range slices.Sorted(maps.Keys(card.Fields)) {
			add(name+"=", new(fmt.Sprint(card.Fields[name])))
		}
		for _, comment := range card.Comments {
			add(comment.By.Name+" says ", &comment.Body)
		}
		add("text ", &card.Description)
		lines = append(lines, strings.Join(words, " | "))
	}
	return lines
}

var toolFiles = []struct {
	format, text string
	want         []string
}{
	{"jira", `Summary,Issue key,Issue id,Issue Type,Status,Status Category,Priority,Resolution,Resolved,Votes,Sprint,Sprint,Outward issue link (Blocks),Custom field (Rank),Custom field (Steps)
Oil the chain,BIKE-4,104,Bug,Done,Done,Highest,Done,15/Apr/26 9:00 AM,0,S1,S2,BIKE-9,0|i3:,
Gild the bell,BIKE-9,109,Task,Done,Done,Low,Won't Do,16/Apr/26 9:00 AM,0,S2,,,0|i1:,"Open C:\dir\*.txt
Wait"`, []string{
		"9 | Gild the bell | in Won't Do/dropped | !low | Issue Type=Task | Sprint=[S2] | text ### Steps\n\nOpen `C:\\dir\\*.txt`  \nWait",
		"4 | Oil the chain | in Done/done | on 04-15 | !urgent | blocks Gild the bell | Issue Type=Bug | Sprint=[S1 S2]",
	}},
	{"jira", `Zusammenfassung,Vorgangsschlüssel,Vorgangs-ID,Status,Priorität,Bearbeiter,Erstellt,Fälligkeitsdatum
Kette ölen,RAD-7,107,In Arbeit,Hoch,Mechanik,12/Mär/26 9:00 AM,20/Mai/26 12:00 AM`, []string{
		"7 | Kette ölen | in In Arbeit/doing | @Mechanik | !high | due 2026-05-20",
	}},
	{"jira", `Resumen,Clave de incidencia,Estado,Informador,ID del informador,Votos,Comentario
Engrasar,BICI-2,Tareas por hacer,Taller,557058:aaaa-bbbb-cccc,0,13/abr/26 9:00 AM;557058:aaaa-bbbb-cccc;Hoy`, []string{
		"2 | Engrasar | in Tareas por hacer/todo | Taller says Hoy",
	}},
	{"jira", "요약,이슈 키,상태,만듦,해결됨\n체인,BIKE-1,완료,12/4월/26 9:00 오전,15/4월/26 2:00 오후", []string{"1 | 체인 | in 완료/done | on 04-15"}},
	{"linear", `ID,Team,Title,Status,Priority,Project,Cycle Number,Created,Started,Completed,Canceled,Parent issue
BIK-1,Bikes,Frame,Todo,No priority,Spring,,2026-04-01T09:00:00Z,,,,
BIK-2,Bikes,Weld,Done,Urgent,Spring,3,2026-04-01T09:00:00Z,2026-04-02T09:00:00Z,2026-04-03T09:00:00Z,,BIK-1`, []string{
		"1 | Frame | in Todo/todo | Project=Spring",
		"2 | Weld | in Done/done | on 04-03 | !urgent | under Frame | Project=Spring",
	}},
	{"trello", `Card ID,Card Name,Labels,Members,Due Date,List Name,Due Complete
66aa00000000000000000007,Tyres,"Parts (red), (blue)","front, back",2026-04-13T23:30:00.000Z,To Do,false
66aa000000000000000000c3,Bell,,,,To Do,true`, []string{
		"1 | Tyres | in To Do/todo | @front | @back | #Parts | #blue | due 2026-04-14",
		"2 | Bell | in Done/done",
	}},
	{"asana", `Task ID,Created At,Completed At,Name,Section/Column,Assignee,Assignee Email,Start Date,Due Date,Parent task,Blocked By (Dependencies)
1200000000000011,2026-04-01,,Frame,Workshop,Welder,welder@example.com,2026-04-02,2026-04-20,,
1200000000000022,2026-04-01,,Paint,,,,,,Frame,1200000000000033
1200000000000033,2026-04-01,2026-04-04,Weld,,,,,,Frame,`, []string{
		"1 | Frame | in Workshop/todo | @Welder | from 2026-04-02 | due 2026-04-20",
		"2 | Paint | in Workshop/todo | under Frame | blocked_by Weld",
		"3 | Weld | in Done/done | on 04-04 | under Frame",
	}},
	{"clickup", `Task ID,Task Name,Task Content,Status,Due Date,Parent ID,Assignees,Tags,Priority
86a1,Frame,One\nTwo,in progress,1776123000000,null,"[Welder, Painter]",[steel],2
86b2,Weld,null,to do,null,86a1,[],[],null`, []string{
		"1 | Frame | in in progress/doing | @Welder | @Painter | #steel | !high | due 2026-04-14 | text One\nTwo",
		"2 | Weld | in to do/todo | under Frame",
	}},
	{"monday", `Bikes,,,,
This week,,,,
Name,Subitems,Person,Status,Date
Frame,Weld,"Welder, Painter",Working on it,2026-04-20
Subitems,Name,Owner,Status,Date
,Weld,Welder,Done,2026-04-10
,,,,2026-04-20
Later,,,,
Name,Subitems,Person,Status,Date
Bell,,,Not Started,`, []string{
		"1 | Frame | in Working on it/doing | @Welder | @Painter | due 2026-04-20 | Group=This week",
		"2 | Weld | in Done/done | @Welder | due 2026-04-10 | under Frame | Group=This week",
		"3 | Bell | in Not Started/todo | Group=Later",
	}},
	{"notion", `Name,Status,Assign,Due,Parent item
Frame,In progress,"Welder, Painter","April 2, 2026 → April 20, 2026",
Weld,Not started,,,Frame (https://www.notion.so/Frame-0123)`, []string{
		"1 | Frame | in In progress/doing | @Welder | @Painter | from 2026-04-02 | due 2026-04-20",
		"2 | Weld | in Not started/todo | under Frame",
	}},
	{"planner", `Task ID,Task Name,Bucket Name,Progress,Priority,Assigned To,Created Date,Completed Date
xa,Weld,Workshop,Completed,Important,Welder;Painter,04/01/2026,04/15/2026
xb,Paint,Workshop,In progress,Medium,,04/01/2026,
xc,Bell,Workshop,Not started,,,04/01/2026,`, []string{
		"1 | Weld | in Done/done | on 04-15 | @Welder | @Painter | !high",
		"2 | Paint | in In Progress/doing | !medium",
		"3 | Bell | in Workshop/todo",
	}},
	{"github", "Title\tURL\tAssignees\tStatus\tParent issue\nWeld\thttps://example.com/bikes/issues/8\ta, b\tTodo\thttps://example.com/bikes/issues/5\n" +
		"Frame\thttps://example.com/bikes/issues/5\t\tTodo\t", []string{
		"8 | Weld | in Todo/todo | @a | @b | under Frame | text ### Links\n\n- <https://example.com/bikes/issues/8>",
		"5 | Frame | in Todo/todo | text ### Links\n\n- <https://example.com/bikes/issues/5>",
	}},
	{"azure", `ID,Work Item Type,Title 1,Title 2,Assigned To,State,Priority,Description
31,Epic,Frame,,Welder <welder@example.com>,Active,1,<div>Use <b>steel</b></div>
32,Task,,Gild,,Removed,4,`, []string{
		"31 | Frame | in Active/doing | @Welder | !urgent | Work Item Type=Epic | text Use **steel**",
		"32 | Gild | in Removed/dropped | !low | under Frame | Work Item Type=Task",
	}},
	{"azure", `ID,Work Item Type,Title,State,Reason,Resolved Reason,Closed Date
1,Bug,Rust,Closed,Duplicate,,2026-04-02
2,Bug,Squeak,Closed,Verified,Cannot Reproduce,2026-04-02
3,Bug,Wobble,Closed,Verified,Fixed,2026-04-02
4,Bug,Rattle,Active,Not fixed,Duplicate,`, []string{
		"1 | Rust | in Duplicate/dropped | Reason=Duplicate | Work Item Type=Bug",
		"2 | Squeak | in Cannot Reproduce/dropped | Reason=Verified | Resolved Reason=Cannot Reproduce | Work Item Type=Bug",
		"3 | Wobble | in Closed/done | on 04-02 | Reason=Verified | Resolved Reason=Fixed | Work Item Type=Bug",
		"4 | Rattle | in Active/doing | Reason=Not fixed | Resolved Reason=Duplicate | Work Item Type=Bug",
	}},
	{"pivotal", `Id,Title,Current State,Created at,Accepted at,Owned By,Owned By,Comment,Task,Task Status
71,Weld,accepted,"Apr 1, 2026","Apr 5, 2026",Welder,Painter,"Hot (Welder - Apr 2, 2026)",Tack,completed
72,Paint,delivered,"Apr 1, 2026",,,,,,`, []string{
		"71 | Weld | in accepted/done | on 04-05 | @Welder | @Painter | Welder says Hot | text ### Checklist\n\n- [x] Tack",
		"72 | Paint | in delivered/doing",
	}},
	{"plane", `Identifier,Name,State Name,Priority,Assignees,Labels,Target Date,Comments
BIKE-6,Weld,Backlog,high,"[""Welder""]","[""steel"", ""hot""]",2026-04-20,[]`, []string{
		"6 | Weld | in Backlog/todo | @Welder | #steel | #hot | !high | due 2026-04-20",
	}},
	{"todoist", `TYPE,CONTENT,DESCRIPTION,PRIORITY,INDENT,AUTHOR,RESPONSIBLE,DATE
section,Workshop,,,,,,
task,Frame @steel,,1,1,Owner (12),Welder (34),2026-04-20
note,Hot,,,,Welder (34),,
task,Weld,,4,2,Owner (12),,`, []string{
		"1 | Frame | in Workshop/todo | @Welder | #steel | !urgent | due 2026-04-20 | Welder says Hot",
		"2 | Weld | in Workshop/todo | under Frame",
	}},
	{"ticktick", `List Name,Title,Content,Due Date,Priority,Status,Completed Time,Timezone,Is All Day
Bikes,Frame,▫Weld,2026-04-12T15:00:00+0000,5,0,,Asia/Tokyo,true
Bikes,Bell,,,0,2,2026-04-05T09:00:00+0000,Asia/Tokyo,false`, []string{
		"1 | Frame | in To do/todo | !high | due 2026-04-13 | text - [ ] Weld",
		"2 | Bell | in Done/done | on 04-05",
	}},
	{"kanboard", `Task Id,Status,Swimlane,Column,Position,Assignee Username,Assignee Name,Title,Completion date
3,Open,0,Backlog,2,,,Bell,
4,Open,0,Backlog,1,welder,Welder,Weld,
5,Closed,0,Done,1,,,Frame,2026-04-05 09:00`, []string{
		"4 | Weld | in Backlog/todo | @Welder", "5 | Frame | in Done/done | on 04-05", "3 | Bell | in Backlog/todo",
	}},
	{"spreadsheet", `Title,Status,Cost,Ordered,Paid,Shop,Remark
Tyres,Open,"1,250.5",2026-04-02,yes,https://example.com/tyres,Ask twice
Bell,Open,3,2026-04-03,no,,Brass`, []string{
		"1 | Tyres | in Open/todo | Cost=1250.5 | Ordered=2026-04-02 | Paid=true | Remark=Ask twice | Shop=https://example.com/tyres",
		"2 | Bell | in Open/todo | Cost=3 | Ordered=2026-04-03 | Paid=false | Remark=Brass",
	}},
	{"spreadsheet", "Title;Status;Cost;Weight;Unclear\nTyres;Open;1.250,5;1.5;1.250\nBell;Open;4.200;0.125;2\nHub;Open;1,125;2.125;3", []string{
		"1 | Tyres | in Open/todo | Cost=1250.5 | Unclear=1.250 | Weight=1.5",
		"2 | Bell | in Open/todo | Cost=4200 | Unclear=2 | Weight=0.125",
		"3 | Hub | in Open/todo | Cost=1.125 | Unclear=3 | Weight=2.125",
	}},
	{"jira", `Summary,Issue key,Status,Resolution,Assignee,Priority,Sprint
Weld,AB-1,In Production,Fixed,Unassigned,P1,S1
Paint,AB-2,Verified,Done,Painter,P2,
Gild,AB-3,Verified,Incomplete,,,
Bell,AB-4,Parked,,,,
Hub,AB-5,Parked,Won't Fix,,,
Seat,AB-6,Reopened,Fixed,,,`, []string{
		"1 | Weld | in In Production/done | Priority=P1 | Sprint=[S1]",
		"2 | Paint | in Verified/done | @Painter | Priority=P2",
		"3 | Gild | in Incomplete/dropped", "4 | Bell | in Parked/todo", "5 | Hub | in Won't Fix/dropped", "6 | Seat | in Reopened/todo",
	}},
	{"linear", `ID,Team,Title,Status,Started,Completed,Canceled
BIK-1,Bikes,Weld,Dev Complete,,2026-04-03T09:00:00Z,
BIK-2,Bikes,Gild,Out of scope,,,2026-04-03T09:00:00Z
BIK-3,Bikes,Bell,Duplicate,,,2026-04-03T09:00:00Z`, []string{
		"1 | Weld | in Dev Complete/done | on 04-03", "2 | Gild | in Out of scope/dropped", "3 | Bell | in Duplicate/dropped",
	}},
	{"github", "Title\tURL\tAssignees\tStatus\n\"Save\" is grey\t\t\tTodo\nBell\t\t\tTodo\n\"Open\t\ta\tTodo", []string{
		`1 | "Save" is grey | in Todo/todo`, "2 | Bell | in Todo/todo", `3 | "Open | in Todo/todo | @a`,
	}},
	{"notion", "Name,Status,Assign,Due\nFit,Not started,,\"April 2, 2026 9:00 AM (GMT+2) → 10:00 AM\"", []string{"1 | Fit | in Not started/todo | due 2026-04-02"}},
	{"ticktick", "List Name,Title,Status,Order,Is All Day\nBikes,Bell,0,-1099511627776,\nBikes,Hub,0,-4611686018427387904,", []string{
		"2 | Hub | in To do/todo", "1 | Bell | in To do/todo",
	}},
	{"spreadsheet", "Task Name,Status,Assignee,Date Done\nWeld,Complete,[Welder],2026-04-05\nBell,To do,N/A,\n" +
		"Hub,To do,\"Head Welder, Night Painter\",\nSeat,To do,\"Welder, Head of Shop\",", []string{
		"1 | Weld | in Complete/done | on 04-05 | @Welder", "2 | Bell | in To do/todo",
		"3 | Hub | in To do/todo | @Head Welder | @Night Painter", "4 | Seat | in To do/todo | @Welder, Head of Shop",
	}},
	{"stages", "ID,Name,Backlog,Build,Done,Version\nA-1,Weld,2026-04-01,2026-04-02,2026-04-04,2026-05-17", []string{
		"1 | Weld | in Done/done | on 04-04 | Version=2026-05-17",
	}},
}

func TestEachToolsTableIsRecognizedAndRead(t *testing.T) {
	inBerlin, untried := choices, Formats()
	inBerlin.Zone, _ = time.LoadLocation("Europe/Berlin")
	for _, file := range toolFiles {
		untried = slices.DeleteFunc(untried, func(format string) bool { return format == file.format })
		board, layout, err := Read(strings.NewReader(file.text), inBerlin)
		if err != nil {
			t.Errorf("%s: %v", file.format, err)
		} else if diff := cmp.Diff(file.want, describe(board)); diff != "" || layout.Format != file.format {
			t.Errorf("%s was read as %s:\n%s", file.format, layout.Format, diff)
		}
	}
	if len(untried) > 0 {
		t.Errorf("no file is from %q", untried)
	}
}

func TestNoCardGainsAVisitToAWaitingColumn(t *testing.T) {
	got := histories("Title,Status,Created,Completed\nA,Backlog,2026-03-01,\nB,Ready,2026-03-01,\nC,Done,2026-03-01,2026-03-05")
	if want := "A >Backlog 03-01; B >Ready 03-01; C >?Done 03-05"; got != want {
		t.Errorf("got %s", got)
	}
	for _, status := range []string{"Reopened", "No status"} {
		got := histories("Title,Status,Created,Completed\nA," + status + ",2026-03-01,\nC,Done,2026-03-01,2026-03-05")
		if want := "A >" + status + " 03-01; C >?Done 03-05"; got != want {
			t.Errorf("got %s", got)
		}
	}
}

func TestTodoistsNotesKeepTheirDates(t *testing.T) {
	board, _, err := Read(strings.NewReader("TYPE,CONTENT,INDENT,DATE\ntask,Weld,1,\nnote,Hot,,2026-03-02T09:00:00Z"), choices)
	if err != nil {
		t.Fatal(err)
	} else if at := board.Cards[0].Comments[0].CreatedAt; !at.Equal(time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)) {
		t.Errorf("it is dated %v", at)
	}
}

func TestAFieldOfNumbersIsKnownHoweverTheyAreWritten(t *testing.T) {
	board, _, err := Read(strings.NewReader("Title,Status,Cost,Footnote,Paid on\n,,$,,day\n"+
		"A,Open,7,(1),2026-03-01\nB,Open,−1.5,(2),\nC,Open,(2),,\nD,Open,3-,,"), choices)
	if err != nil {
		t.Fatal(err)
	}
	got := fmt.Sprint(board.Fields[0].Type, " ", board.Fields[2].Type)
	for _, card := range board.Cards {
		got += fmt.Sprint(" ", card.Fields["Cost"])
	}
	if got += fmt.Sprint(" ", board.Cards[0].Fields["Footnote"]); got != "number date 7 -1.5 -2 -3 (1)" {
		t.Errorf("got %s", got)
	}
}
