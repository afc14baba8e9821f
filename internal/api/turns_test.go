package api

import (
	"context"
	"errors"
	"net/http"
	"testing"
	"testing/synctest"
	"time"
)

func TestAFullLineIsRefusedWithoutWaiting(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		turns := NewTurns(1, time.Hour)
		release, _ := turns.Take(t.Context(), "busy")
		waiting, giveUp := context.WithCancel(t.Context())
		for range maxInLine {
			go turns.Take(waiting, "busy") //nolint:errcheck // they only fill the line
		}
		synctest.Wait()

		began := time.Now()
		_, err := turns.Take(t.Context(), "busy")
		if problem, ok := errors.AsType[*Problem](err); !ok || problem.Status != http.StatusServiceUnavailable || time.Since(began) > 0 {
			t.Errorf("got %v after %s, want 503 at once", err, time.Since(began))
		}

		giveUp()
		synctest.Wait()
		release()
		if _, err := turns.Take(t.Context(), "busy"); err != nil {
			t.Error("once the line had cleared:", err)
		}
	})
}
