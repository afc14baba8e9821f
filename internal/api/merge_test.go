package api

import (
	"testing"

	"example.com/laneway/internal/dbgen"
)

func TestAMergeIsRepeatedOnlyForAnotherBody(t *testing.T) {
	m := Merge{Mine: Text{Body: new("a1\n\nb")}, base: &dbgen.RevisionGetRow{Body: "a\n\nb"}, prepared: true}
	_, _ = m.With(t.Context(), nil, Text{Body: new("a\n\nb1")}, new(Problem))
	prepared := m.last

	for _, theirs := range []string{"b1", "b2"} {
		merged, err := m.With(t.Context(), nil, Text{Body: new("a\n\n" + theirs)}, new(Problem))
		if err != nil || *merged.Body != "a1\n\n"+theirs {
			t.Fatalf("with %s: got %v, %v", theirs, merged, err)
		}
		if reused := m.last == prepared; reused != (theirs == "b1") {
			t.Errorf("with %s: reused is %v", theirs, reused)
		}
	}
}
