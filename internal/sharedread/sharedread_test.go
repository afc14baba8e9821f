package sharedread_test

import (
	"errors"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"example.com/laneway/internal/sharedread"
)

func anyResult(string) bool { return true }

func TestResultsAreKeptWithinTheirBytesAndTheirTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		group := sharedread.New[string, string](sharedread.Options{Keep: time.Minute, MaxBytes: 10})
		expectKeptAfter := func(key string, size int, want string) {
			t.Helper()
			_, _ = group.Do(key, func(string) bool { return false }, func() (string, int, error) { return key, size, nil })
			kept := ""
			for _, key := range []string{"a", "b", "c", "d"} {
				value, _ := group.Kept(key)
				kept += value
			}
			if kept != want {
				t.Errorf("after reading %s, %q are kept, want %q", key, kept, want)
			}
		}
		expectKeptAfter("a", 4, "a")
		expectKeptAfter("b", 4, "ab")
		expectKeptAfter("a", 6, "ab") // in place of its earlier result
		expectKeptAfter("c", 4, "ac")
		expectKeptAfter("d", 11, "ac")
		time.Sleep(time.Minute)
		synctest.Wait()
		expectKeptAfter("d", 0, "d")
	})
}

func TestThoseWhoWaitShareAResultButNotAFailure(t *testing.T) {
	for name, fail := range map[string]func() error{
		"an error": func() error { return errors.New("cancelled") },
		"a panic":  func() error { panic("broken") },
	} {
		synctest.Test(t, func(t *testing.T) {
			group := sharedread.New[int, string](sharedread.Options{}) // which can keep nothing
			var callers sync.WaitGroup
			callers.Go(func() {
				defer func() { _ = recover() }()
				_, _ = group.Do(1, anyResult, func() (string, int, error) {
					time.Sleep(time.Second)
					return "wrong", 1, fail()
				})
			})
			synctest.Wait()

			reads := 0
			for range 10 {
				callers.Go(func() {
					value, err := group.Do(1, anyResult, func() (string, int, error) {
						reads++
						time.Sleep(time.Second)
						return "right", 1, nil
					})
					if value != "right" || err != nil {
						t.Errorf("after %s, a caller got %q, %v", name, value, err)
					}
				})
			}
			callers.Wait()
			if reads != 1 {
				t.Errorf("after %s there were %d reads, want 1", name, reads)
			}
		})
	}
}
