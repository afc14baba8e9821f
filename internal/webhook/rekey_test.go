package webhook_test

import (
	"log/slog"
	"strings"
	"sync"
	"testing"

	"example.com/laneway/internal/postgres"
	"example.com/laneway/internal/server"
	"example.com/laneway/internal/testkit"
	"example.com/laneway/internal/vault"
)

var firstKey, secondKey = strings.Repeat("1", 32), strings.Repeat("2", 32)

func (w *world) restart(key, oldKey string) {
	w.t.Helper()
	w.app.Stop()
	w.app = w.app.Sibling(w.wired, func(c *server.Config) { c.EncryptionKey, c.OldEncryptionKey = key, oldKey })
	w.owner = w.app.SignIn("owner@example.com", testkit.Password)
}

// opensWith counts the stored secrets that a copy of the database reveals, given the key.
func (w *world) opensWith(key string) (count int) {
	secrets := vault.New(testkit.Value[[]byte](w.app.SQL, "SELECT sealing_key FROM secrets"), key, "")
	for _, sealed := range testkit.Value[[][]byte](w.app.SQL, "SELECT array_agg(sealed_secret) FROM webhooks") {
		if _, ok := secrets.Open(vault.WebhookScope(w.board.ID), sealed); ok {
			count++
		}
	}
	return count
}

// reseal does what an instance does as it starts, and returns its log.
func (w *world) reseal(db *postgres.DB, key string) string {
	var log strings.Builder
	secrets, err := db.SecretsGet(w.t.Context())
	if err == nil {
		err = vault.New(secrets.SealingKey, key, "").Reseal(w.t.Context(), db.Queries, "", slog.New(slog.NewTextHandler(&log, nil)))
	}
	if err != nil {
		w.t.Error(err)
	}
	return log.String()
}

func (w *world) open() *postgres.DB {
	db, err := postgres.OpenLazily(w.t.Context(), w.app.DatabaseURL)
	testkit.Check(w.t, err)
	w.t.Cleanup(db.Close)
	return db
}

func TestASecretOutlastsSettingAndChangingTheKey(t *testing.T) {
	w := start(t)
	r := w.hook(w.board, "receiver.test", accept)
	for _, keys := range [][2]string{{firstKey, ""}, {secondKey, firstKey}, {secondKey, ""}} {
		w.restart(keys[0], keys[1])
		testkit.Equal(t, "open with no key, and with the old one", []int{w.opensWith(""), w.opensWith(keys[1])}, []int{0, 0})
		w.owner.NewCard(w.board.Todo, "a")
		testkit.Equal(t, "the error of a delivery, whose signature is checked", r.attempted(1).Error, nil)
	}
}

func TestInstancesResealAtOnce(t *testing.T) {
	w := start(t)
	for range 10 {
		w.hook(w.board, "receiver.test", accept)
	}
	db := w.open()
	var instances sync.WaitGroup
	for range 4 {
		instances.Go(func() { testkit.Equal(t, "a warning", strings.Contains(w.reseal(db, firstKey), "WARN"), false) })
	}
	instances.Wait()
	testkit.Equal(t, "open with no key, and with it", []int{w.opensWith(""), w.opensWith(firstKey)}, []int{0, 10})
}

func TestAWrongOrMissingKeyIsReportedAndChangesNothing(t *testing.T) {
	w := start(t)
	db := w.open()
	w.hook(w.board, "receiver.test", accept)
	w.reseal(db, firstKey)
	w.hook(w.board, "other.test", accept) // by an instance that has no key yet

	const stored = "SELECT string_agg(sealed_secret::text, ' ' ORDER BY id) FROM webhooks"
	before := testkit.Value[string](w.app.SQL, stored)
	for _, key := range []string{secondKey, ""} {
		testkit.Equal(t, "says why", strings.Contains(w.reseal(db, key), "--encryption-key is missing or wrong"), true)
		testkit.Equal(t, "what is stored", testkit.Value[string](w.app.SQL, stored), before)
	}
	w.reseal(db, firstKey)
	testkit.Equal(t, "open with no key, and with the right one", []int{w.opensWith(""), w.opensWith(firstKey)}, []int{0, 2})
}
