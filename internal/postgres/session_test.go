package postgres_test

import (
	"testing"

	"example.com/laneway/internal/postgres"
	"example.com/laneway/internal/testkit"
)

func TestTheRolesDefaultsAreOverruled(t *testing.T) {
	t.Parallel()
	url := testkit.Database(t)
	// An empty schema now comes first on the path, as the role's own does once someone creates it.
	testkit.Connect(t, url).Exec(`
		CREATE SCHEMA laneway;
		DO $$ BEGIN EXECUTE format('
			ALTER DATABASE %1$I SET search_path = laneway;
			ALTER DATABASE %1$I SET default_transaction_isolation = serializable;
			ALTER DATABASE %1$I SET timezone = ''Asia/Tokyo'';
			ALTER DATABASE %1$I SET idle_session_timeout = ''1min''', current_database());
		END $$`)
	_, err := postgres.Migrate(t.Context(), url)
	testkit.Check(t, err)
	db, err := postgres.OpenLazily(t.Context(), url)
	testkit.Check(t, err)
	defer db.Close()
	conn, err := db.Connect(t.Context(), "test")
	testkit.Check(t, err)
	defer conn.Close(t.Context())

	var settings []string
	testkit.Check(t, conn.QueryRow(t.Context(), `SELECT current_schema()::text || ARRAY(
		SELECT current_setting(unnest('{transaction_isolation, timezone, idle_session_timeout}'::text[])))`).Scan(&settings))
	testkit.Equal(t, "settings", settings, []string{"public", "read committed", "UTC", "0"})
}
