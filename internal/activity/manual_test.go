package activity_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"example.com/laneway/internal/testkit"
)

func TestTheManualsMapHasEveryTrigger(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile("../../docs/record.md")
	testkit.Check(t, err)
	functions := testkit.Column[string](testkit.Connect(t, testkit.Database(t)),
		"SELECT DISTINCT tgfoid::regproc::text FROM pg_trigger WHERE NOT tgisinternal AND tgrelid::regclass::text NOT LIKE 'river.%'")
	testkit.Equal(t, "trigger functions that docs/record.md lacks",
		slices.DeleteFunc(functions, func(name string) bool { return strings.Contains(string(page), "`"+name+"`") }), nil)
}
