package markdown

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

func nested(opening, closing string, depth int) string {
	return strings.Repeat(opening, depth) + "a" + strings.Repeat(closing, depth)
}

func wideTable(columns, rows int) string {
	return strings.Repeat("|a", columns) + "\n" + strings.Repeat("|-", columns) + "\n" + strings.Repeat("b\n", rows-1)
}

func TestCheckAtEachLimit(t *testing.T) {
	for name, c := range map[string]struct {
		text  func(n int) string
		limit int
		want  error
	}{
		"bytes":       {func(n int) string { return strings.Repeat("a", n) }, MaxBytes, ErrTooLong},
		"quotes":      {func(n int) string { return nested(">", "", n) }, MaxDepth, errDeepBlocks},
		"lists":       {func(n int) string { return nested("1. ", "", n) }, MaxDepth, errDeepBlocks},
		"both":        {func(n int) string { return nested("> - ", "", n) }, MaxDepth / 2, errDeepBlocks},
		"brackets":    {func(n int) string { return nested("![", "](b)", n) }, MaxDepth, errDeepMarks},
		"stars":       {func(n int) string { return nested("*", "*", n) }, MaxDepth, errDeepMarks},
		"emphasis":    {func(n int) string { return nested("_a ", " a_", n) }, MaxDepth, errDeepMarks},
		"open marks":  {func(n int) string { return nested("*a [", "", n) }, maxUnclosed / 2, errUnclosed},
		"open links":  {func(n int) string { return nested("[a](", "", n) }, maxUnclosed, errUnclosed},
		"open tags":   {func(n int) string { return nested("a <!--", "", n) }, maxUnclosed, errUnclosed},
		"items":       {func(n int) string { return strings.Repeat("- a\n", n) }, maxBlocks, errBlocks},
		"cells":       {func(n int) string { return wideTable(500, n) }, maxCells / 500, errCells},
		"blank lines": {func(n int) string { return nested("- ", "", 50) + strings.Repeat("\n", n+1) }, 1_022, errVisits},
	} {
		t.Run(name, func(t *testing.T) {
			if err := Check(c.text(c.limit)); err != nil {
				t.Errorf("at the limit: %v", err)
			}
			if err := Check(c.text(c.limit + 1)); !errors.Is(err, c.want) {
				t.Errorf("past the limit: got %v, want %v", err, c.want)
			}
		})
	}
}

func TestCheckAdmitsPastedText(t *testing.T) {
	for name, text := range map[string]string{
		"log":        strings.Repeat("[INFO] worker_pool[12]: a * b < c, see <https://example.com/a_b>\n", 5_000),
		"colour log": strings.Repeat("\x1b[31merror\x1b[0m\n", 400),
		"JSON":       strings.Repeat(`{"_id":[1,[2,3]],"user_name":"a"},`, 900),
		"Jira":       strings.Repeat("h2. *Steps*\n** [link|https://example.com] [~owner] {code}a[0]{code}\n||a||b||\n", 400),
		"banner":     strings.Repeat("*", 200) + " Notice " + strings.Repeat("*", 200) + "\nName: " + strings.Repeat("_", 200),
		"links":      strings.Repeat("**a** [b](/c) `d`\n", 5_000),
		"code":       "```\n" + nested("[>", "]", 5_000) + "\n```",
	} {
		if err := Check(text); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestMergeKeepsTheLimits(t *testing.T) {
	half, deep := strings.Repeat("x", MaxBytes/2), nested(">", "", MaxDepth+1)
	if _, _, err := Merge("a", half+"\n\na", "a\n\n"+half); !errors.Is(err, ErrTooLong) {
		t.Errorf("a result past the limit: %v", err)
	}
	if _, _, err := Merge("a", deep, "a"); !errors.Is(err, ErrTooComplex) {
		t.Errorf("a side past the limit: %v", err)
	}
}

// BenchmarkHostile repeats each shape up to a tenth of the limit, and up to the limit.
func BenchmarkHostile(b *testing.B) {
	for _, shape := range []struct{ name, unit string }{
		{"quotes", ">"},
		{"brackets", "["},
		{"paragraphs", "a a a a a\n\n"},
		{"items", "- a a a a.\n"},
		{"empty items", "-\n"},
		{"lines", "a]\n"},
		{"deep quotes", nested(">", "", MaxDepth) + strings.Repeat("a", 1_000) + "\n\n"},
		{"deep lists", nested("- ", "", MaxDepth) + strings.Repeat("a", 1_000) + "\n"},
		{"deep blanks", nested("- ", "", MaxDepth) + strings.Repeat("a", 10_000) + strings.Repeat("\n", 100)},
		{"open links", "#@" + nested("[a](", "", maxSearchingMarks) + strings.Repeat("a", 20_000) + "\n\n"},
		{"open emphasis", "#@" + nested("*a_ ", "", maxSearchingMarks/2) + "\n\n"},
		{"links by lines", "#@" + strings.Repeat("[a]", maxSearchingMarks) + strings.Repeat("\na", 10_000) + "\n\n"},
		{"definitions", strings.Repeat("[a]:b\n", maxDefinitionLines) + "\n"},
		{"tables", wideTable(2, 1) + "aaaa|aaaa\n\n"},
	} {
		for _, size := range []int{MaxBytes / 10, MaxBytes - 100} {
			var repeated strings.Builder
			for i := 0; repeated.Len()+len(shape.unit)+5 < size; i++ {
				repeated.WriteString(strings.ReplaceAll(shape.unit, "@", fmt.Sprint(i)))
			}
			text := repeated.String()
			b.Run(fmt.Sprintf("check/%s/%d", shape.name, size), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					_ = Check(text)
				}
			})
			if Check(text) != nil {
				continue
			}
			b.Run(fmt.Sprintf("merge/%s/%d", shape.name, size), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					if _, _, err := Merge("a\n\n"+text+"\n\nz", "b\n\n"+text+"\n\nz", "a\n\n"+text+"\n\ny"); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
