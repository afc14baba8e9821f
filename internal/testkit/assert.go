package testkit

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// Patience is how long a test waits for something that should happen at once.
const Patience = 20 * time.Second

func Check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Equal counts nil and empty lists as equal.
func Equal[T any](t testing.TB, what string, got, want T, options ...cmp.Option) {
	t.Helper()
	if diff := cmp.Diff(want, got, append(options, cmpopts.EquateEmpty())...); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// Eventually polls, for states that send no signal when they are reached.
func Eventually(t testing.TB, what string, reached func() bool) {
	t.Helper()
	Within(t, Patience, what, reached)
}

// Within is Eventually for what takes a while.
func Within(t testing.TB, patience time.Duration, what string, reached func() bool) {
	t.Helper()
	for began := time.Now(); !reached(); {
		waited := time.Since(began)
		if waited > patience {
			t.Fatal("gave up waiting until", what)
		}
		// Asking takes processor time from what is awaited, so a long wait asks less often.
		time.Sleep(min(2*time.Millisecond+waited/8, 100*time.Millisecond))
	}
}

// Concurrently starts n calls together, and returns their results in order.
func Concurrently[T any](n int, call func(i int) T) []T {
	results, start, done := make([]T, n), make(chan struct{}), make(chan struct{})
	for i := range n {
		go func() {
			defer func() { done <- struct{}{} }()
			<-start
			results[i] = call(i)
		}()
	}
	close(start)
	for range n {
		<-done
	}
	return results
}

// Tally counts how often each value occurs.
func Tally[T comparable](values []T) map[T]int {
	counts := map[T]int{}
	for _, value := range values {
		counts[value]++
	}
	return counts
}
