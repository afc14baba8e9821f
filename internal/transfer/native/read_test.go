package native

import (
	"errors"
	"strings"
	"testing"
	"time"

	"example.com/laneway/internal/transfer/draft"
)

const sound = `{"format":"laneway","version":1,"board":{"name":"Plans","time_zone":"UTC"},
"columns":[{"name":"To do","kind":"todo","wip_limit":3}],"labels":[{"name":"Bug","color":"red"}],
"fields":[{"name":"Size","type":"select","options":["S","L"]},{"name":"Cost","type":"number"}],
"cards":[
{"number":1,"title":"Parent","fields":{"Size":"S","Cost":7},"version":2,"created_at":"2026-01-01T00:00:00Z","visits":[{"column":1,"entered_at":"2026-01-01T00:00:00Z"}]},
{"number":2,"title":"Child","parent":1,"share":100,"labels":[1],"estimate":1.5,"due_date":"2026-03-12","created_at":"2026-01-02T00:00:00Z",
 "visits":[{"column":1,"entered_at":"2026-01-02T00:00:00Z","left_at":"2026-01-03T00:00:00Z"},{"column":1,"entered_at":"2026-01-04T00:00:00Z"}],
 "changes":[{"field":"parent","to":"1","at":"2026-01-05T00:00:00Z"}]}],
"comments":[{"card":2,"body":"Hello","created_at":"2026-01-06T00:00:00Z"}],
"notes":[{"title":"Note","cards":[1],"saved_at":"2026-01-07T00:00:00Z"}],
"canvases":[{"title":"Sketch","scene":{"nodes":[{"card_id":1}],"edges":[]},"saved_at":"2026-01-08T00:00:00Z"}],
"revisions":[{"card":1,"title":"Old","version":1,"saved_at":"2026-01-01T00:00:00Z"}]}`

func load(text string) error {
	now := time.Date(2026, 6, 1, 0, 0, 0, 0, time.UTC)
	board, err := Read(strings.NewReader(text), draft.Choices{Now: now})
	if err == nil {
		err = board.Fit(now)
	}
	if err == nil {
		err = board.Check()
	}
	return err
}

func TestEditedFileIsRefusedWithThePlace(t *testing.T) {
	if err := load(sound); err != nil {
		t.Fatal(err)
	}
	for _, edit := range []struct{ old, new, want string }{
		{`"laneway"`, `"other"`, "not a Laneway board"},
		{`"UTC"`, `"Mars"`, "“board” needs a “time_zone”"},
		{`"todo"`, `"later"`, "entry 1 of “columns” needs a “kind”"},
		{`"wip_limit":3`, `"limit":3`, `entry 1 of “columns” has "limit", which is not part`},
		{`"notes"`, `"memos"`, "“memos” is not part"},
		{`"wip_limit":3`, `"deleted_at":"2026-01-01T00:00:00Z"`, "a column that is not deleted"},
		{`"number":2`, `"number":1`, "entry 2 of “cards” needs a “number” of its own"},
		{`"parent":1`, `"parent":9`, "only cards that are in the file"},
		{`"labels":[1]`, `"labels":[2]`, "“labels” that are in the file"},
		{`1.5`, `1.555`, "“estimate”"},
		{`1.5`, `"big"`, "“estimate” cannot be a JSON string"},
		{`"2026-03-12"`, `"2026-02-30"`, "a “due_date” such as"},
		{`"column":1`, `"column":0`, "columns that are in the file"},
		{`01-04T`, `01-02T`, "visits in order"},
		{`"Cost":7`, `"Cost":"7"`, "entry 1 of “cards” needs its “Cost” to be a number"},
		{`"name":"Cost"`, `"name":"SIZE"`, "entry 2 of “fields” needs a “name” of its own"},
		{`"S","L"`, `"S","s"`, "“options” that differ"},
		{`"select"`, `"text"`, "no “options”"},
		{`"card":2`, `"card":3`, "entry 1 of “comments”"},
		{`{"card_id":1}`, strings.Repeat(`{"a":`, 17) + "1" + strings.Repeat("}", 17), "nest at most 16 deep"},
		{`"version":2`, `"version":1`, "entry 1 of “revisions” needs a “version”"},
	} {
		if err := load(strings.Replace(sound, edit.old, edit.new, 1)); err == nil || !strings.Contains(err.Error(), edit.want) {
			t.Errorf("with %s: %v, want %q", edit.new, err, edit.want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(sound)
	f.Fuzz(func(t *testing.T, text string) {
		err := load(text)
		if _, explained := errors.AsType[draft.UnreadableError](err); err != nil && !explained {
			t.Fatal(err)
		}
	})
}
