package markdown

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const table = "| a | b |\n|---|---|\n"

var cleanCases = []struct{ name, base, mine, theirs, want string }{
	{"neighbours", "a\n\nb\n", "a1\n\nb\n", "a\n\nb1\n", "a1\n\nb1\n"},
	{"same change", "a\n\nb\n", "a1\n\nb\n\nc\n", "a1\n\nb\n", "a1\n\nb\n\nc\n"},
	{"same insert beside an edit", "a\n\nb\n", "a\n\nb1\n\nx\n", "a\n\nb\n\nx\n", "a\n\nb1\n\nx\n"},
	{"inserts around an edit", "b\n", "x\n\nb\n\ny\n", "b1\n", "x\n\nb1\n\ny\n"},
	{"everything deleted", "a\n\nb\n", "a\n", "b\n", ""},
	{"one of two equals deleted twice", "a\n\nx\n\nx\n\nb", "a1\n\nx\n\nb", "a\n\nx\n\nb1", "a1\n\nx\n\nb1"},
	{"equal blocks edited", "x\n\nx\n\nx\n\nx", "x1\n\nx\n\nx2\n\nx", "x\n\nx3\n\nx\n\nx4", "x1\n\nx3\n\nx2\n\nx4"},
	{"the same move", "x\n\na\n\nb\n\nc", "a\n\nb\n\nx\n\nc1", "a\n\nb\n\nx\n\nc", "a\n\nb\n\nx\n\nc1"},
	{"two copies of a block", "x\n\na\n\nb", "x\n\na\n\nx\n\nb", "x\n\na\n\nb\n\nx", "x\n\na\n\nx\n\nb\n\nx"},
	{"odd source is kept", "T\n=\n\n\n\n+   _a_  \n\nb\n\nc", "T\n=\n\n\n\n+   _a_  \n\nb1\n\nc", "T\n=\n\n\n\n+   _a_  \n\nb\n\nc1", "T\n=\n\n\n\n+   _a_  \n\nb1\n\nc1"},
	{"respelled and edited", "_a_\n\nb\n", "*a*\n\nb1\n", "_a_ more\n\nb\n", "_a_ more\n\nb1\n"},
	{"respelled and deleted", "_a_\n\nb\n", "*a*\n\nb1\n", "b\n", "b1\n"},
	{"no last newline", "a\n\nb", "a\n\nb1", "a\n\nb\n\nc", "a\n\nb1\n\nc"},
	{"CRLF", "a\r\n\r\nb\r\n", "a\r\n", "a\r\n\r\nb\r\n\r\nc\r\n", "a\r\n\r\nc\r\n"},
	{"separator deleted", "a\n# h\nb\n", "a\n\nb\n", "a\n# h\nb1\n", "a\n\nb1\n"},
	{"heading becomes a paragraph", "# h\nb\n", "h\n\nb\n", "# h\nb1\n", "h\n\nb1\n"},
	{"tight list", "- a\n- b\n", "- a\n", "- a\n- b\n- c\n", "- a\n- c\n"},
	{"loose list", "- a\n\n- b\n", "- a\n", "- a\n\n- b\n\n- c\n", "- a\n\n- c\n"},
	{"bullets changed", "* a\n* b\n", "- a1\n- b\n", "* a\n* b\n* c\n", "- a1\n- b\n- c\n"},
	{"two lists stay two", "- a\n* b\n", "- a1\n* b\n", "- a\n* b1\n", "- a1\n* b1\n"},
	{"indentation changed", "- a\n    - b\n    - c\n", "- a\n  - b1\n  - c\n", "- a\n    - b\n    - c1\n      d\n", "- a\n  - b1\n  - c1\n    d\n"},
	{"marker widened", "9. a\n   - b\n", "9. x\n10. a\n    - b\n", "9. a\n   - b1\n", "9. x\n10. a\n    - b1\n"},
	{"first number kept", "1. a\n2. b\n", "1. b\n", "1. a\n2. b1\n", "1. b1\n"},
	{"parent and child", "- a\n  - b\n", "- a1\n  - b\n", "- a\n  - b1\n  - c\n", "- a1\n  - b1\n  - c\n"},
	{"rows", table + "|1|2|\n|3|4|\n", table + "|1|x|\n|3|4|\n", table + "|1|2|\n|3|y|\n|5|6|\n", table + "|1|x|\n|3|y|\n|5|6|\n"},
	{"column renamed, row added", table, "|a|c|\n|-|-|\n", table + "|1|2|\n", "|a|c|\n|-|-|\n|1|2|\n"},
	{"a last row, and text under the table", "a\n\nb\n\nc\n\n" + table + "|1|2|\n\nz\n", "a1\n\nb\n\nc\n\n" + table + "|1|2|\n|3|4|\n\nz\n",
		"a\n\nb\n\nc1\n\n" + table + "|1|2|\n\nx\n\nz\n", "a1\n\nb\n\nc1\n\n" + table + "|1|2|\n|3|4|\n\nx\n\nz\n"},
	{"a last row gives way to text", table + "|1|2|\n", table + "\nx\n", table + "|1|2|\n|3|4|\n", table + "|3|4|\n\nx\n"},
	{"a sub-item, and an item", "- a\n  - b", "- a\n  - b\n- y", "- a\n  - b\n  - x", "- a\n  - b\n  - x\n- y"},
	{"an item, and text after it", "- a\n- b\n", "- a\n\nx\n\n- b\n", "- a\n- y\n- b\n", "- a\n- y\n\nx\n\n- b\n"},
	{"a first item, and text above it", "p\n\n- a", "p\n\n- x\n- a", "p\n\nq\n\n- a", "p\n\nq\n\n- x\n- a"},
	{"an insert, and the same with more", "a", "a\n\nx", "a\n\nx\n\ny", "a\n\nx\n\ny"},
	{"heading becomes a quote", "# h\nb\n", "> h\n\nb\n", "# h\nb\n\nc\n", "> h\n\nb\n\nc\n"},
	{"fence left open", "a\n\nb\n", "a\n\n```\nb\n", "a\n\nb\n\nc\n", "a\n\n```\nb\n```\n\nc\n"},
	{"code would join a list", "a\n\nb\n", "- a\n\nb\n", "a\n\n    b\n", "- a\n\n```\nb\n```\n"},
	{"text would join a list", "a\n\nb\n", "- a\n\nb\n", "a\n\n  b1\n", "- a\n\nb1\n"},
	{"definition and use", "[a] b\n\n[a]: /a\n", "[a] c\n\n[a]: /a\n", "[a] b\n\n[a]: /b\n", "[a] c\n\n[a]: /b\n"},
}

func TestMergeClean(t *testing.T) {
	for _, c := range cleanCases {
		t.Run(c.name, func(t *testing.T) {
			if got, clashes, err := Merge(c.base, c.mine, c.theirs); got != c.want || clashes != nil || err != nil {
				t.Errorf("got %q, %q, %v; want %q", got, clashes, err, c.want)
			}
			checkMerge(t, c.base, c.mine, c.theirs)
		})
	}
}

var clashCases = []struct {
	name, base, mine, theirs string
	want                     Clash
	both                     string
}{
	{"two edits", "a\n\nb\n\nc\n", "a1\n\nb1\n\nc\n", "a\n\nb2\n\nc\n", Clash{"b", "b1", "b2"}, "a1\n\nb1\n\nb2\n\nc\n"},
	{"edit and delete", "a\n\nb\n", "b\n", "a1\n\nb\n", Clash{"a", "", "a1"}, "a1\n\nb\n"},
	{"two inserts", "- a", "- a\n- x", "- a\n- y", Clash{"", "- x", "- y"}, "- a\n- x\n- y"},
	{"two rows", table, table + "|1|2|\n", table + "|3|4|\n", Clash{"", "|1|2|", "|3|4|"}, table + "|1|2|\n|3|4|\n"},
	{"two inserts that start alike", "a", "a\n\nx\n\ny", "a\n\nx\n\nz", Clash{"", "y", "z"}, "a\n\nx\n\ny\n\nz"},
	{"two rows, and text under one", table, table + "|1|2|\n\nx\n", table + "|3|4|\n", Clash{"", "|1|2|", "|3|4|"}, table + "|1|2|\n|3|4|\n\nx\n"},
	{"a last row and the text under it", table + "|1|2|\n\nx", table + "|1|3|\n\nx1", table + "|1|4|\n\nx2",
		Clash{"|1|2|\n\nx", "|1|3|\n\nx1", "|1|4|\n\nx2"}, table + "|1|3|\n|1|4|\n\nx1\n\nx2"},
	{"item outdented, sibling added", "- a\n  - b\n  - c\n", "- a\n  - b1\n- c\n", "- a\n  - b\n  - c\n  - d\n",
		Clash{"  - c", "- c", "  - c\n  - d"}, "- a\n  - b1\n  - c\n  - d\n- c\n"},
	{"written over and inserted", "a\n\nb\n", "a\n\nx\n", "a\n\nb\n\nx\n", Clash{"b", "x", "b\n\nx"}, "a\n\nx\n\nb\n\nx\n"},
	{"child of a deleted item", "- a\n- b\n", "- a\n", "- a\n- b\n  - c\n", Clash{"- b", "", "- b\n  - c"}, "- a\n- b\n  - c\n"},
	{"row of a deleted table", "p\n\n" + table, "p\n", "p\n\n" + table + "|1|2|\n",
		Clash{strings.TrimSpace(table), "", table + "|1|2|"}, "p\n\n" + table + "|1|2|\n"},
	{"column added, row added", "|a|\n|-|\n", table, "|a|\n|-|\n|1|\n",
		Clash{"|a|\n|-|", strings.TrimSpace(table), "|a|\n|-|\n|1|"}, table + "\n|a|\n|-|\n|1|\n"},
	{"columns swapped, row added", table, "|b|a|\n|-|-|\n", table + "|1|2|\n",
		Clash{strings.TrimSpace(table), "|b|a|\n|-|-|", table + "|1|2|"}, "|b|a|\n|-|-|\n\n" + table + "|1|2|\n"},
	{"item that cannot follow text directly", "a\n\nb\n", "a\n- b\n", "a\n\n10. b\n", Clash{"b", "- b", "10. b"}, "a\n- b\n\n10. b\n"},
	{"indented after an empty item", "b", "-\n\n  a", "", Clash{"b", "  a", ""}, "-\n\n  a"},
	{"list after an empty item", "    a\n", "-\n   1. b\n    - a\n", "", Clash{"    a", "-", ""}, "-\n   1. b\n    - a\n"},
	{"two moves of one block", "x\n\na\n\nb\n\nc\n\nd\n\nz", "a\n\nb\n\nx\n\nc\n\nd\n\nz", "a\n\nb\n\nc\n\nx\n\nd\n\nz",
		Clash{"x\n\na\n\nb\n\nc", "a\n\nb\n\nx\n\nc", "a\n\nb\n\nc\n\nx"}, "a\n\nb\n\nx\n\nc\n\nx\n\nd\n\nz"},
	{"edits between two moves", "- x\n- a\n- b\n- c\n- d\n- e", "- a 1\n- b\n- x\n- c\n- d\n- e", "- a\n- b\n- c 2\n- d\n- x\n- e",
		Clash{"- x\n- a\n- b\n- c\n- d", "- a 1\n- b\n- x\n- c 2\n- d", "- a 1\n- b\n- c 2\n- d\n- x"}, "- a 1\n- b\n- x\n- c 2\n- d\n- x\n- e"},
	{"two moves into one gap", "- a\n- b\n- c\n- x\n- y\n", "- x\n- a\n- b\n- c\n- y\n", "- y\n- a\n- b\n- c\n- x\n",
		Clash{"", "- x\n- y", "- y\n- x"}, "- x\n- y\n- a\n- b\n- c\n"},
	{"an insert and a move into one gap", "a\n\nb\n\nx", "new\n\na\n\nb\n\nx", "x\n\na\n\nb",
		Clash{"", "new\n\nx", "x"}, "new\n\nx\n\na\n\nb"},
	{"open fences", "", "```\na", "```\nb", Clash{"", "```\na", "```\nb"}, "```\na\n```\n\n```\nb"},
	{"open comments", "", "<!-- a", "<pre>b", Clash{"", "<!-- a", "<pre>b"}, "<!-- a\n-->\n\n<pre>b"},
}

func TestMergeClash(t *testing.T) {
	for _, c := range clashCases {
		t.Run(c.name, func(t *testing.T) {
			if got, clashes, err := Merge(c.base, c.mine, c.theirs); got != "" || !slices.Equal(clashes, []Clash{c.want}) || err != nil {
				t.Errorf("got %q, %q, %v; want %q", got, clashes, err, c.want)
			}
			pieces, _ := Pieces(c.base, c.mine, c.theirs)
			if got := choose(pieces, func() int { return keepBoth }); got != c.both {
				t.Errorf("keeping both gives %q; want %q", got, c.both)
			}
			checkMerge(t, c.base, c.mine, c.theirs)
		})
	}
}

// choose does what a client does with the pieces.
func choose(pieces []Piece, choice func() int) string {
	var text strings.Builder
	for _, piece := range pieces {
		text.WriteString(piece.Text)
		if piece.Clash != nil {
			text.WriteString([]string{piece.Clash.Mine, piece.Clash.Theirs, piece.Both}[choice()])
		}
	}
	return text.String()
}

func TestSampleCases(t *testing.T) {
	folder := os.Getenv("LANEWAY_SAMPLES")
	if folder == "" {
		t.Skip("LANEWAY_SAMPLES names no folder with a merge-cases.json")
	}
	file, err := os.ReadFile(filepath.Join(folder, "merge-cases.json"))
	if err != nil {
		t.Fatal(err)
	}
	var cases []struct {
		What   string   `json:"what"`
		Base   []string `json:"base"`
		Mine   []string `json:"mine"`
		Theirs []string `json:"theirs"`
		Result any      `json:"result"` // the blocks, or "clash"
	}
	if err := json.Unmarshal(file, &cases); err != nil || len(cases) == 0 {
		t.Fatalf("read %d cases: %v", len(cases), err)
	}
	for _, shape := range []struct{ format, separator string }{{"%s", "\n\n"}, {"%s\n", "\n"}, {"- %s\n", ""}, {"- [ ] %s", "\n"}, {"1. %s\n", "\n"}} {
		write := func(tokens []string) string {
			blocks := make([]string, len(tokens))
			for i, token := range tokens {
				blocks[i] = fmt.Sprintf(shape.format, token)
			}
			return strings.Join(blocks, shape.separator)
		}
		for _, c := range cases {
			tokens, clean := c.Result.([]any)
			var want []string
			for _, token := range tokens {
				want = append(want, token.(string))
			}
			got, clashes, err := Merge(write(c.Base), write(c.Mine), write(c.Theirs))
			if err != nil || got != write(want) || clean != (clashes == nil) {
				t.Errorf("%s, as %q: got %q, %q, %v; want %v", c.What, shape.format, got, clashes, err, c.Result)
			}
		}
	}
}

func TestTwentyPeopleTick(t *testing.T) {
	for _, items := range []int{20, 30, 500} {
		for _, texts := range []int{1, 2, 3, items} {
			random := rand.New(rand.NewPCG(uint64(items), uint64(texts)))
			ticked, order := make([]bool, items), random.Perm(items)
			write := func(ticked []bool, bullet string) string {
				var text strings.Builder
				for i, done := range ticked {
					fmt.Fprintf(&text, "%s [%c] Step %d\n", bullet, map[bool]rune{true: 'x', false: ' '}[done], i%texts)
				}
				return text.String()
			}
			for _, i := range order[20:] {
				ticked[i] = i%2 == 0
			}
			before, base := slices.Clone(ticked), write(ticked, "*")
			stored := base
			for _, i := range order[:20] {
				own := slices.Clone(before)
				own[i], ticked[i] = true, true
				merged, clashes, err := Merge(base, write(own, "-"), stored)
				if err != nil || clashes != nil {
					t.Fatalf("%d items of %d texts, item %d: %q, %v", items, texts, i, clashes, err)
				}
				stored = merged
			}
			if diff := cmp.Diff(write(ticked, "-"), stored); diff != "" {
				t.Errorf("%d items of %d texts: %s", items, texts, diff)
			}
		}
	}
}

// spreadEdits writes a list of so many items, drawn from a few texts, and two sides that
// edit, delete and insert all through it without touching the same item.
func spreadEdits(items, texts int) (base, mine, theirs, want string) {
	random := rand.New(rand.NewPCG(1, 2))
	var versions [4]strings.Builder
	for i := range items {
		line := fmt.Sprintf("- Check **part** %d\n", random.IntN(texts))
		lines := [4]string{line, line, line, line}
		side, edited := 1+i/10%2, fmt.Sprintf("- Check **part** %d again\n", i)
		switch {
		case i%10 != 0:
		case i%70 == 0 && texts > 1:
			lines[side], lines[3] = "", ""
		case i%110 == 0 && texts > 1:
			lines[side], lines[3] = line+edited, line+edited
		default:
			lines[side], lines[3] = edited, edited
		}
		for v := range versions {
			versions[v].WriteString(lines[v])
		}
	}
	return versions[0].String(), versions[1].String(), versions[2].String(), versions[3].String()
}

func TestEditsSpreadAmongRepeatedBlocks(t *testing.T) {
	for _, texts := range []int{1, 20, 5_000} {
		base, mine, theirs, want := spreadEdits(2_000, texts)
		got, clashes, err := Merge(base, mine, theirs)
		if diff := cmp.Diff(want, got); diff != "" || err != nil {
			t.Errorf("%d texts: %q, %v\n%.1000s", texts, clashes, err, diff)
		}
	}
}

func BenchmarkMerge(b *testing.B) {
	for _, texts := range []int{1, 20, 5_000} {
		for _, blocks := range []int{1_000, 10_000} {
			base, mine, theirs, want := spreadEdits(blocks, texts)
			b.Run(fmt.Sprintf("texts=%d/blocks=%d", texts, blocks), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					if got, _, _ := Merge(base, mine, theirs); got != want {
						b.Fatal("wrong merge")
					}
				}
			})
		}
	}
}
