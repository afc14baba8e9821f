package transfer

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"runtime/debug"
	"strings"
	"testing"
	"testing/synctest"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/limit"
)

func isBusy(err error) bool {
	problem, ok := errors.AsType[*api.Problem](err)
	return ok && problem.Status == http.StatusServiceUnavailable
}

func as(t *testing.T, user int) context.Context {
	return limit.WithClient(t.Context(), limit.User(int64(user)))
}

func TestAnImportIsTurnedAwayUntilOthersEnd(t *testing.T) {
	for name, sizes := range map[string][]int64{"two small": {100, 100}, "one large": {50 << 20}} {
		synctest.Test(t, func(t *testing.T) {
			l := newLimits()
			var running []func()
			for user, size := range sizes {
				finish, err := l.startImport(as(t, user), size)
				if err != nil {
					t.Fatal(err)
				}
				running = append(running, finish)
			}
			if _, err := l.startImport(as(t, 9), 100); !isBusy(err) {
				t.Errorf("beside %s: got %v, want 503", name, err)
			}
			running[0]()
			if _, err := l.startImport(as(t, 9), 100); err != nil {
				t.Errorf("after %s: %v", name, err)
			}
		})
	}
}

func TestMemoryIsLimitedOnlyDuringALargeImport(t *testing.T) {
	before := debug.SetMemoryLimit(-1)
	finish, err := newLimits().startImport(t.Context(), 50<<20)
	if err != nil {
		t.Fatal(err)
	}
	during := debug.SetMemoryLimit(-1)
	finish()
	if after := debug.SetMemoryLimit(-1); during > 2*importMemory || after != before {
		t.Errorf("the limit went from %d to %d, and then to %d", before, during, after)
	}
}

func TestUploadsShareABoundedRoomAndLeaveNothing(t *testing.T) {
	folder := t.TempDir()
	t.Setenv("TMPDIR", folder)
	l := newLimits()
	l.uploadBytes = limit.NewSemaphore(limit.Bounds{Total: 10})
	hold := func(text string, meanwhile func() error) error {
		return l.spoolUpload(t.Context(), strings.NewReader(text), func(file *io.SectionReader) error {
			if got, err := io.ReadAll(file); string(got) != text {
				t.Errorf("got %q, %v; want %q", got, err, text)
			}
			return meanwhile()
		})
	}
	nothing := func() error { return nil }
	if err := hold("123456", func() error { return hold("12345", nothing) }); !errors.Is(err, limit.ErrBusy) {
		t.Errorf("11 bytes in 10: got %v, want a refusal", err)
	}
	if err := hold("123456", func() error { return hold("1234", nothing) }); err != nil {
		t.Errorf("10 bytes in 10: %v", err)
	}
	if left, err := os.ReadDir(folder); len(left) > 0 || err != nil {
		t.Errorf("left %v, %v", left, err)
	}
}

func TestStalledTransfersHoldUpNoOtherUser(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := newLimits()
		want := bytes.Repeat([]byte("0123456789"), 10_000)
		produce := func(_ context.Context, file io.Writer) error {
			_, err := io.CopyBuffer(file, struct{ io.Reader }{bytes.NewReader(want)}, make([]byte, 999))
			return err
		}
		keep := func(*io.SectionReader) error { return nil }
		for i := range 100 {
			body, sender := io.Pipe()
			receiver, reply := io.Pipe()
			defer sender.Close()
			defer receiver.Close()
			go l.spoolUpload(as(t, i%3), body, keep)       //nolint:errcheck // they never finish
			go l.spoolDownload(as(t, i%3), reply, produce) //nolint:errcheck // likewise
		}
		synctest.Wait()

		var got bytes.Buffer
		err := errors.Join(l.spoolUpload(as(t, 9), strings.NewReader("a"), keep), l.spoolDownload(as(t, 9), &got, produce))
		if err != nil || !bytes.Equal(got.Bytes(), want) {
			t.Errorf("got %d bytes of %d, and %v", got.Len(), len(want), err)
		}
	})
}
