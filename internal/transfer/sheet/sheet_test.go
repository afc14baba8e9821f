package sheet

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"example.com/laneway/internal/cardfield"
	"example.com/laneway/internal/transfer/draft"
)

var choices = draft.Choices{Zone: time.UTC, Now: time.Date(2026, 6, 1, 0, 0, 0, 0, time.UTC)}

// histories gives each card's title, estimate and visits, or the error.
func histories(text string) string {
	board, _, err := Read(strings.NewReader(text), choices)
	if err != nil {
		return err.Error()
	}
	var cards []string
	for _, card := range board.Cards {
		line := card.Title
		if card.Estimate != nil {
			line += fmt.Sprint(" ", *card.Estimate)
		}
		for _, visit := range card.Visits {
			line += " >" + map[bool]string{true: "?"}[visit.HistoryMissing] + board.Columns[visit.Column].Name + visit.EnteredAt.Format(" 01-02")
		}
		cards = append(cards, line)
	}
	return strings.Join(cards, "; ")
}

func TestFileAsPeopleSaveItGivesTheSameBoard(t *testing.T) {
	const clean = "Title,Status,Created,Estimate\nTea,Open,2026-03-02,1.5\nA 5\" cake,Open,2026-03-14,2\n"
	const want = `Tea 1.5 >Open 03-02; A 5" cake 2 >Open 03-14`
	with := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	for name, text := range map[string]string{
		"clean":             clean,
		"semicolons":        with(",", ";", "1.5", "1,5"),
		"tabs":              with(",", "\t"),
		"a hint for Excel":  "sep=;\n" + with(",", ";"),
		"Windows":           with("\n", "\r\n"),
		"old Mac":           with("\n", "\r"),
		"stray spaces":      with(",", " , ", "Title", " TITLE", "Status", "status"),
		"empty rows":        with("\n", "\n\n,,,\n"),
		"a title above":     "Tasks\nExported,2026-03-20\n\n" + clean,
		"trailing commas":   with("\n", ",,\n"),
		"a repeated header": with("1.5\n", "1.5\nTitle,Status,Created,Estimate\n"),
		"a row of totals":   clean + "Total,,,3.5\n",
		"a code fence":      "```csv\n" + clean + "```\n",
		"other numerals":    with("1.5", "1.5E+00", "2026-03-14,2", "２０２６-03-14,２"),
		"a status misspelt": with("cake,Open", "cake,ｏｐｅｎ."),
		"day first":         with("2026-03-02", "2/3/2026", "2026-03-14", "14/3/2026"),
		"month first":       with("2026-03-02", "3/2/26", "2026-03-14", "3/14/26"),
		"French":            with("Title", "Résumé", "Status", "État", "Created", "Création", "2026-03-02", "02/mars/26 7:31 PM"),
	} {
		if got := histories(text); got != want {
			t.Errorf("%s gave %s", name, got)
		}
	}
}

func TestHistoryIsWhatTheDatesVouchFor(t *testing.T) {
	const header = "Title,Status,Created,Started,Completed\nFirst,Todo,2026-01-01,,\n"
	for row, want := range map[string]string{
		"Done,2026-03-01,2026-03-02,2026-03-03":       ">Todo 03-01 >In Progress 03-02 >Done 03-03",
		"Done,2026-03-01,,2026-03-03":                 ">Todo 03-01 >?Done 03-03",
		"Done,2026-03-01 14:00,2026-03-01,2026-03-01": ">Todo 03-01 >In Progress 03-01 >Done 03-01",
		"Done,2026-03-01,2026-03-09,2026-03-03":       ">?Done 03-03",
		"Doing,2026-03-01,2026-03-02,":                ">Todo 03-01 >Doing 03-02",
		"Doing,2026-03-01,,":                          ">Todo 03-01 >?Doing 06-01",
		"Done,2026-03-01,2026-03-02,":                 ">Todo 03-01 >?In Progress 03-02 >?Done 06-01",
		"Done,,,":                                     ">?Done 06-01",
	} {
		if got := histories(header + "Card," + row); got != "First >Todo 01-01; Card "+want {
			t.Errorf("%s gave %s", row, got)
		}
	}
}

func TestStagesAreToldFromAttributes(t *testing.T) {
	for text, want := range map[string]string{
		"ID,New,Build,Done\n30001,46072,46073,":                              "30001 >New 02-19 >Build 02-20",
		"ID,Name,New,Done,Team,Status\n1,Tea,2026-03-01,2026-03-02,,Closed":  "Tea >New 03-01 >Done 03-02",
		"ID,Title,Created,Resolved,Status\n1,Tea,2026-03-01,2026-03-02,Done": "Tea >?Done 03-02",
		"ID,New,Build,Done\n1,2026-03-01,,2026-03-09\n2,,,2026-03-09":        "1 >New 03-01 >Done 03-09; 2 >?Done 03-09",
		"Title,From,Until\nTea,2026-03-01,2026-03-02":                        "No field of the header on line 1 looks like the status",
		"Title,Cost,Budget\nTea,30000,40000":                                 "No field of the header on line 1 looks like the status",
	} {
		if got := histories(text); !strings.HasPrefix(got, want) {
			t.Errorf("%q gave %s", text, got)
		}
	}
}

func TestWorkflowEndsWhereTheAttributesBegin(t *testing.T) {
	const want = "Tea >New 03-01 >Build 03-02 >Done 03-09"
	with := func(middle, middleCell, after, afterCell string) string {
		return "ID,Name,New,Build," + middle + "Done" + after + "\n1,Tea,2026-03-01,2026-03-02," + middleCell + "2026-03-09" + afterCell + "\n"
	}
	for text, want := range map[string]string{
		with("Spec finished,Test,", ",,", "", ""):           want,
		with("Blocked,", ",", "", ""):                       want,
		with("", "", ",Last Updated", ",2026-04-01"):        want,
		with("", "", ",Release date", ",2026-04-01"):        want,
		with("", "", ",Cost", ",45000"):                     want,
		"Flow,Team A,Q1\n" + with("", "", "", ""):           want,
		with("UAT,", "skipped,", "", ""):                    "On line 2, “skipped” under “UAT” is not a date",
		with("", "", "", "") + "2,B,2026-02-01,,2026-02-30": "On line 3, “2026-02-30” under “Done” is not a date",

		"ID,Name,New,Done\n20260301,1.2.10,2026-03-01,2026-03-02\n2,B,2026-03-01,": "1.2.10 >New 03-01 >Done 03-02; B >New 03-01",
		"ID,Name,Backlog,Accepted,Status\n1,Tea,2026-03-01,2026-03-02,Accepted":    "Tea >Backlog 03-01 >Accepted 03-02",
		"ID,Name,Start date,Release date,Status\n1,Tea,2026-03-01,2026-03-02,Open": "Tea >Open 06-01",
		"ID,Name,Created,Team,Type,Resolved,Status\n1,Tea,2026-03-01,A,Bug,,Open":  "Tea >Open 03-01",
		"ID,Name,Open,Labels,Assignees\n1,Tea,2026-03-01,,":                        "Tea >Open 03-01",
		"ID,Name,Story,Due,Out,Labels,Assignees\n1,Tea,2026-03-01,2026-03-02,,,":   "Tea >Story 03-01 >Due 03-02",
	} {
		if got := histories(text); got != want && !strings.HasPrefix(got, want+". ") {
			t.Errorf("%q gave %s", text, got)
		}
	}
}

func TestDoubtfulLastStageIsReported(t *testing.T) {
	for text, want := range map[string]bool{
		"ID,New,Done,Billed\n1,2026-03-01,2026-03-02,2026-03-03": true,
		"ID,New,Accepted,Team\n1,2026-03-01,2026-03-02,":         true,
		"ID,New,Build,Done\n1,2026-03-01,2026-03-02,":            false,
	} {
		board, _, err := Read(strings.NewReader(text), choices)
		if err != nil {
			t.Fatal(err)
		}
		if got := board.Warnings.Sentences(); strings.Contains(fmt.Sprint(got), "under the last stage") != want {
			t.Errorf("%q warned of %q", text, got)
		}
	}
}

func TestNothingInAnOddRowIsLost(t *testing.T) {
	board, _, err := Read(strings.NewReader("Title,Status,Notes,Due,Due\n5\" cake,Open,\"two\nlines\",2026-03-01,2026-04-01\n"), choices)
	if err != nil {
		t.Fatal(err)
	}
	if card := board.Cards[0]; cardfield.ParseDate(card.DueDate).Month() != time.March || card.Description != "two\nlines\n\n### Fields\n\n- Due: 2026-04-01" {
		t.Errorf("the card is %+v", card)
	}
}

func TestParentIsFoundByAnIDThatWasFormatted(t *testing.T) {
	board, _, err := Read(strings.NewReader("ID;Title;Status;Parent\n10061;Epic;Open;\n2;A;Open;10,061\n3;B;Open;10061.0\n4;C;Open;10 061"), choices)
	if err != nil {
		t.Fatal(err)
	}
	for _, card := range board.Cards[1:] {
		if card.Parent == nil || *card.Parent != 0 {
			t.Errorf("%s is not under the epic", card.Title)
		}
	}
}

func TestRefusalNamesTheCauseAndTheLine(t *testing.T) {
	for text, want := range map[string]string{
		"Title,Status\n\"Two\nlines\",Open\nTea, milk,Open\n":    "Line 4 has 3 cells, but the header on line 1 has 2",
		"Title,Status\n5\" cake,Open\n\n\"Tea,Open\nCake,Open\n": "row on line 4, a cell starts with a quote",
		"Title,Status,Due\nA,Open,13/01/2026\nB,Open,01/13/2026": "“13/01/2026” on line 2 and “01/13/2026” on line 3",
		"Title,Status,Due\nA,Open,01/01/2026\nB,Open,01/02/2026": "“01/02/2026” on line 3 could be",
		"Title,Status,Due\nA,Open,26-03-14":                      "26 March 2014 (dmy) or 14 March 2026 (ymd)",
		"Title,Status,Notes\n5\" cake,Open,\"iced\nTea,Open,\n":  "row on line 2, a cell starts with a quote",
		"Title,Status\n":          "No row below the header on line 1",
		"Title,Colour\nTea,Green": "looks like the status. It has “Title”, “Colour”",
		"ID,New,Done\n1,2026-01-01,\n2,2026-01-01,\n3,soon,":         "On line 4, “soon” under “New” is not a date",
		"Title,Status\nA," + strings.Repeat(",", 5<<20):              "Line 2 has more than 5000 cells",
		"Title,Status\nA," + strings.Repeat("x", 5<<20):              "line 2 is larger than 4 MB",
		"Title,Status\n" + strings.Repeat("A,B\n", draft.MaxCards+1): "more than 250000 rows",
		"Title,Status" + strings.Repeat(",x", maxFields):             "more than 5000 cells",
	} {
		if got := histories(text); !strings.Contains(got, want) {
			t.Errorf("%.60q gave %.200q, want %q", text, got, want)
		}
	}
}

func TestDates(t *testing.T) {
	for want, spellings := range map[string][]string{
		"2026-02-19 00:00": {
			"2026-02-19", "2026/2/19", "20260219", "19.02.2026", "19.2.26", "2/19/2026", "19-Feb-26", "Feb 19, 2026",
			"Thursday, February 19th, 2026", "19. Februar 2026", "19 de febrero de 2026", "2026年2月19日", "46072", "19/Feb/26 12:00 AM",
		},
		"2026-02-19 19:31": {
			"19/févr./26 7:31 PM", "19/Feb/26 19:31", "2026-02-19T19:31:00.000Z", "2026-02-19T21:01:00+01:30", "2026-02-19 14:31 -0500",
			"Thu Feb 19 2026 19:31:00 GMT+0000 (GMT)", "2026-02-19 19:31:00 UTC", "1771529460", "2/19/2026 7:31\u202fp.m.",
		},
		"2026-08-04 23:30": {"04/ago/26 11:30 PM"},
		"none":             {"2026-02-30", "Feb 2026", "1.2.3", "12345", "2026-02-19 25:00", "2026-02-19 10:00 EST", "sprint 3 of 12", "13:00 PM"},
	} {
		for _, cell := range spellings {
			got := "none"
			if d, ok := parseDate(cell); ok {
				got = d.instant(d.orders[0], time.UTC).UTC().Format("2006-01-02 15:04")
			}
			if got != want {
				t.Errorf("%s is %s, want %s", cell, got, want)
			}
		}
	}
}

func TestEstimates(t *testing.T) {
	for cell, want := range map[string]float64{
		"5": 5, "5.0": 5, "0,25": 0.25, ".5": 0.5, "1 234,5": 1234.5, "1,234.50": 1234.5, "1.234,5": 1234.5,
		"1,234": -1, "1.234": -1, "-1": -1, "XL": -1, "2000000": -1, "NaN": -1, "+": -1,
	} {
		if got, ok := parseEstimate(cell); ok != (want >= 0) || ok && got != want {
			t.Errorf("%s is %v, %v", cell, got, ok)
		}
	}
}

func FuzzRead(f *testing.F) {
	jira, err := os.ReadFile("../testdata/jira.csv")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(string(jira))
	for _, file := range toolFiles {
		f.Add(file.text)
	}
	f.Add("ID;Name;New;Build;Done\nA-1;'=x;1/2/26;;13/2/26 9:00 +01\n")
	f.Add("Title\tStatus\tStarted\tCompleted\tArchived\tParent\tTags\nA\tDone\t46072\t2026-03-01\tyes\tA\t\"a, b\"\n")
	f.Fuzz(func(t *testing.T, text string) {
		board, _, err := Read(strings.NewReader(strings.ToValidUTF8(text, "")), choices)
		if err == nil {
			err = board.Fit(choices.Now)
		}
		if err == nil {
			err = board.Check()
		}
		if _, explained := errors.AsType[draft.UnreadableError](err); err != nil && !explained {
			t.Fatal(err)
		}
	})
}

func FuzzCell(f *testing.F) {
	for _, cell := range []string{"'=1", "19/févr./26 7:31 PM", "26-03-14", "46072.5", "1.234,5", `"a", b`} {
		f.Add(cell)
	}
	f.Fuzz(func(t *testing.T, cell string) {
		if got := unescape(Escape(cell)); got != cell {
			t.Errorf("%q came back as %q", cell, got)
		}
		if got := splitList(JoinList([]string{cell, "x"})); strings.TrimSpace(cell) != "" && (len(got) != 2 || got[0] != cell) {
			t.Errorf("%q came back from a list as %q", cell, got)
		}
		if d, ok := parseDate(cell); ok && d.instant(d.orders[0], time.UTC).Year() < 1900 {
			t.Errorf("%q is the date %+v", cell, d)
		}
		if value, ok := parseEstimate(cell); ok && (value < 0 || value > draft.MaxEstimate) {
			t.Errorf("%q is the estimate %v", cell, value)
		}
	})
}

func TestRowsReadTheSameHoweverTheyArrive(t *testing.T) {
	long := strings.Repeat("many, commas,,\r\n", 40_000)
	text := "Title,Status,Description\r\n" + strings.Repeat("\r\n", 9000) + "5\" disk,Open,\rLong,Open,\"" + long + "\"\r\n\nLast,Open"
	for _, source := range []io.Reader{strings.NewReader(text), iotest.OneByteReader(strings.NewReader(text))} {
		board, _, err := Read(source, choices)
		if err != nil || len(board.Cards) != 3 || strings.Count(board.Cards[1].Description, ",") != 120_000 || board.Cards[2].Title != "Last" {
			t.Fatalf("the rows were misread: %v", err)
		}
	}
	if got := histories(text + ",,extra"); !strings.HasPrefix(got, "Line 49005 has 4 cells") {
		t.Errorf("got %.100s", got)
	}
}
