package postgres_test

import (
	"context"
	"net/http"
	"sync"
	"testing"

	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
	"example.com/laneway/internal/testkit"
)

func TestTheWaitForAConnectionEndsButItsUseDoesNot(t *testing.T) {
	t.Parallel()
	db, err := postgres.Open(t.Context(), testkit.Database(t))
	testkit.Check(t, err)
	defer db.Close()

	var holding, finished sync.WaitGroup
	release := make(chan struct{})
	for range db.Stats().Pools["general"].MaxConns() {
		holding.Add(1)
		finished.Go(func() {
			held := sync.OnceFunc(holding.Done)
			defer held()
			_, err := postgres.Read(t.Context(), db, func(ctx context.Context, q *dbgen.Queries) (bool, error) {
				held()
				<-release
				return q.UserAdminExists(ctx)
			})
			if err != nil {
				t.Error("a read that had its connection:", err)
			}
		})
	}
	holding.Wait()

	_, err = db.UserAdminExists(t.Context())
	refusal, _ := postgres.Explain(err)
	testkit.Equal(t, "a read with no connection to be had", refusal.Status, http.StatusServiceUnavailable)
	testkit.Equal(t, "the readiness check", db.Check(t.Context()), nil)
	close(release)
	finished.Wait()
}
