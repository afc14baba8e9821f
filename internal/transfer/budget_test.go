package transfer

import (
	"errors"
	"io"
	"net/http"
	"os"
	"runtime/debug"
	"strings"
	"testing"

	"example.com/laneway/internal/api"
)

func isBusy(err error) bool {
	problem, ok := errors.AsType[*api.Problem](err)
	return ok && problem.Status == http.StatusServiceUnavailable
}

func TestAnImportIsTurnedAwayUntilOthersEnd(t *testing.T) {
	for name, sizes := range map[string][]int64{"two small": {100, 100}, "one large": {50 << 20}} {
		b := newBudget(2)
		var running []func()
		for _, size := range sizes {
			release, err := b.take(t.Context(), size)
			if err != nil {
				t.Fatal(err)
			}
			running = append(running, release)
		}
		if _, err := b.take(t.Context(), 100); !isBusy(err) {
			t.Errorf("beside %s: got %v, want 503", name, err)
		}
		running[0]()
		if _, err := b.take(t.Context(), 100); err != nil {
			t.Errorf("after %s: %v", name, err)
		}
	}
}

func TestMemoryIsLimitedOnlyDuringALargeImport(t *testing.T) {
	before := debug.SetMemoryLimit(-1)
	release, err := newBudget(2).take(t.Context(), 50<<20)
	if err != nil {
		t.Fatal(err)
	}
	during := debug.SetMemoryLimit(-1)
	release()
	if after := debug.SetMemoryLimit(-1); during > 2*importMemory || after != before {
		t.Errorf("the limit went from %d to %d, and then to %d", before, during, after)
	}
}

func TestUploadsShareABoundedRoomAndLeaveNothing(t *testing.T) {
	folder := t.TempDir()
	t.Setenv("TMPDIR", folder)
	in := newInbox(2, 10)
	hold := func(text string, meanwhile func() error) error {
		return in.hold(t.Context(), strings.NewReader(text), func(file *io.SectionReader) error {
			if got, err := io.ReadAll(file); string(got) != text {
				t.Errorf("got %q, %v; want %q", got, err, text)
			}
			return meanwhile()
		})
	}
	nothing := func() error { return nil }
	if err := hold("123456", func() error { return hold("12345", nothing) }); !isBusy(err) {
		t.Errorf("11 bytes in 10: got %v, want 503", err)
	}
	if err := hold("123456", func() error { return hold("1234", nothing) }); err != nil {
		t.Errorf("10 bytes in 10: %v", err)
	}
	if left, err := os.ReadDir(folder); len(left) > 0 || err != nil {
		t.Errorf("left %v, %v", left, err)
	}
}
