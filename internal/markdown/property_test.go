package markdown

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// TestMain sets rapid's defaults, which the command line still overrides.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "1000", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// checkMerge asserts what holds for any three texts.
func checkMerge(t fatal, base, mine, theirs string) {
	t.Helper()
	fail := func(format string, args ...any) {
		t.Helper()
		t.Fatalf("base %q, mine %q, theirs %q: %s", base, mine, theirs, fmt.Sprintf(format, args...))
	}
	merged, clashes, err := Merge(base, mine, theirs)
	if err != nil {
		fail("%v", err)
	}

	swapped, swappedClashes, _ := Merge(base, theirs, mine)
	mirrored := func(a, b Clash) bool { return a == Clash{b.Base, b.Theirs, b.Mine} }
	if swapped != merged || len(clashes)+len(swappedClashes) > 0 && (clashes == nil || swappedClashes == nil) {
		fail("got %q, %q, but swapped %q, %q", merged, clashes, swapped, swappedClashes)
	}
	if !slices.EqualFunc(clashes, swappedClashes, mirrored) {
		fail("clashes are %q, but swapped %q", clashes, swappedClashes)
	}
	if got, _, _ := Merge(base, mine, base); got != mine {
		fail("with theirs unchanged, got %q", got)
	}

	pieces, _ := Pieces(base, mine, theirs)
	for _, kept := range everyChoice(pieces) {
		if Check(kept) != nil {
			continue
		}
		docs := splitAll(t, base, mine, theirs, kept)
		for _, b := range docs[0].blocks {
			had, inMine, inTheirs := copies(docs[0], b), copies(docs[1], b), copies(docs[2], b)
			if copies(docs[3], b) < had-max(0, had-inMine)-max(0, had-inTheirs) {
				fail("nobody deleted or changed the %q that %q lacks", b.text, kept)
			}
		}
	}
	for side := range keepBoth {
		kept := choose(pieces, func() int { return side })
		if Check(kept) != nil {
			continue
		}
		docs := splitAll(t, mine, theirs, base, kept)
		for _, b := range docs[side].blocks {
			if !holds(docs[2], b) && !holds(docs[3], b) {
				fail("%q is missing from %q", b.text, kept)
			}
		}
		for _, b := range docs[3].blocks {
			if !holds(docs[0], b) && !holds(docs[1], b) {
				fail("nobody wrote the %q in %q", b.text, kept)
			}
		}
	}
}

// everyChoice resolves the first three clashes in every way, and any others like those.
func everyChoice(pieces []Piece) (texts []string) {
	for ways := range 27 {
		choices, clash := [...]int{ways % 3, ways / 3 % 3, ways / 9}, -1
		texts = append(texts, choose(pieces, func() int { clash++; return choices[clash%3] }))
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}

func copies(doc *document, b *block) (count int) {
	for _, other := range doc.blocks {
		if other.stem == b.stem {
			count++
		}
	}
	return count
}

func holds(doc *document, b *block) bool {
	return slices.ContainsFunc(doc.blocks, func(other *block) bool { return sameKey(b, other) })
}

// Lines that change each other's meaning, with few words so that blocks repeat.
var anyLine = rapid.Custom(func(t *rapid.T) string {
	shape := rapid.SampledFrom([]string{
		"@\n", "@\n\n", "\n", "# @\n", "---\n", "- @\n", "- @\n", "* @\n\n", "- [ ] @\n", "- [x] @\n", "  - @\n", "    - @\n",
		"1. @\n", "10. @\n", "   1. @\n", "-\n", "\n  @\n", "\n    @\n", "> @\n", "```\n", "```\n@\n```\n", "\n|@|b|\n|-|-|\n",
		"\n|@|\n|-|\n", "|@|2|\n", "[@]: /x\n", "[@]\n", "<div>\n", "<!-- @\n", "_@_\r\n",
	}).Draw(t, "shape")
	return strings.ReplaceAll(shape, "@", rapid.SampledFrom([]string{"a", "b", "c", "d"}).Draw(t, "word"))
})

func edited(t *rapid.T, lines []string, line *rapid.Generator[string]) string {
	lines = slices.Clone(lines)
	for range rapid.IntRange(0, 4).Draw(t, "edits") {
		from := rapid.IntRange(0, len(lines)).Draw(t, "from")
		to := min(len(lines), from+rapid.IntRange(0, 2).Draw(t, "deleted"))
		lines = slices.Replace(lines, from, to, rapid.SliceOfN(line, 0, 2).Draw(t, "inserted")...)
	}
	return strings.Join(lines, "")
}

func TestSplitThenJoinIsTheIdentity(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		checkSplit(t, strings.Join(rapid.SliceOf(anyLine).Draw(t, "lines"), ""))
	})
}

func TestAnyMergeIsSymmetricAndLosesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		lines := rapid.SliceOfN(anyLine, 0, 12).Draw(t, "base")
		checkMerge(t, strings.Join(lines, ""), edited(t, lines, anyLine), edited(t, lines, anyLine))
	})
}

// Any mix of choices must read as the blocks that the pieces read as when all go one way.
func TestAnyChoicesAreWellFormed(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		lines := rapid.SliceOfN(anyLine, 4, 12).Draw(t, "base")
		base, mine, theirs := strings.Join(lines, ""), edited(t, lines, anyLine), edited(t, lines, anyLine)
		pieces, err := Pieces(base, mine, theirs)
		if err != nil {
			t.Fatal(err)
		}
		kept := choose(pieces, func() int { return rapid.IntRange(0, keepBoth).Draw(t, "choice") })
		docs := splitAll(t, mine, theirs, kept, base)
		for _, b := range docs[2].blocks {
			if !holds(docs[0], b) && !holds(docs[1], b) {
				t.Fatalf("base %q, mine %q, theirs %q: nobody wrote the %q in %q", base, mine, theirs, b.text, kept)
			}
		}
	})
}

// The expected text is built beside the two sides, with no help from the splitter.
func TestEditsOfDifferentBlocksAllApply(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var base, mine, theirs, want string
		for i := range rapid.IntRange(1, 20).Draw(t, "blocks") {
			shapes := []string{"\n@\n", "\n## @\n", "- @\n", "- [ ] @\n", "\n```\n@\n```\n", "\n> @\n", "- @\n  - child\n"}
			shape := rapid.SampledFrom(shapes).Draw(t, "shape")
			old := strings.ReplaceAll(shape, "@", fmt.Sprintf("block%d of%d text%d", i, i, i))
			changed := strings.Replace(old, " text", " edited text", 1)
			versions := rapid.SampledFrom([][3]string{
				{old, old, old}, {changed, old, changed}, {old, changed, changed}, {changed, changed, changed},
			}).Draw(t, "change")
			base, mine, theirs, want = base+old, mine+versions[0], theirs+versions[1], want+versions[2]
		}
		if got, clashes, err := Merge(base, mine, theirs); got != want {
			t.Fatalf("got %q, %q, %v; want %q", got, clashes, err, want)
		}
	})
}

func TestMovesNeitherDoubleNorDropABlock(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		items := make([]string, rapid.IntRange(2, 10).Draw(t, "items"))
		for i := range items {
			items[i] = fmt.Sprintf("- [ ] item%d\n", i)
		}
		moved := func() string {
			order, place := slices.Clone(items), rapid.IntRange(0, len(items)-1)
			for range rapid.IntRange(1, 2).Draw(t, "moves") {
				from := place.Draw(t, "from")
				item := strings.Replace(order[from], "[ ]", rapid.SampledFrom([]string{"[ ]", "[x]"}).Draw(t, "tick"), 1)
				order = slices.Insert(slices.Delete(order, from, from+1), place.Draw(t, "to"), item)
			}
			return strings.Join(order, "")
		}
		base, mine, theirs := strings.Join(items, ""), moved(), moved()
		checkMerge(t, base, mine, theirs)
		merged, clashes, _ := Merge(base, mine, theirs)
		for i := range items {
			if clashes == nil && strings.Count(merged, fmt.Sprint("item", i)) != 1 {
				t.Fatalf("%q and %q give %q", mine, theirs, merged)
			}
		}
	})
}

func TestNoChoiceLosesABlockThatWasOnlyMoved(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		lines := rapid.SliceOfN(anyLine, 2, 12).Draw(t, "base")
		movedAndEdited := func() string {
			order, place := slices.Clone(lines), rapid.IntRange(0, len(lines)-1)
			for range rapid.IntRange(1, 2).Draw(t, "moves") {
				from := place.Draw(t, "from")
				line := order[from]
				order = slices.Insert(slices.Delete(order, from, from+1), place.Draw(t, "to"), line)
			}
			return edited(t, order, anyLine)
		}
		checkMerge(t, strings.Join(lines, ""), movedAndEdited(), movedAndEdited())
	})
}

func FuzzMerge(f *testing.F) {
	for _, c := range cleanCases {
		f.Add(c.base, c.mine, c.theirs)
	}
	for _, c := range clashCases {
		f.Add(c.base, c.mine, c.theirs)
	}
	f.Fuzz(func(t *testing.T, base, mine, theirs string) {
		if Check(base) == nil && Check(mine) == nil && Check(theirs) == nil {
			checkMerge(t, base, mine, theirs)
		}
	})
}
