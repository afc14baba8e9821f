package testkit

import (
	"context"
	"errors"
	"runtime"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/laneway/internal/postgres"
)

// A sharedDatabase serves one test after another, and is put back as it was between them. It keeps its connections,
// since a new session spends more on reading catalogs and planning the rules than most tests spend on running them.
type sharedDatabase struct {
	name string
	db   *postgres.DB  // for the instance
	sql  *pgxpool.Pool // for the test

	keeper   *pgx.Conn // a superuser's, which no trigger or foreign key stops
	catalogs string    // the checksum of the new database's
	restore  string    // statements that bring back its rows and sequences
}

const sharedPrefix = "shared"

var idleDatabases = make(chan *sharedDatabase, runtime.GOMAXPROCS(0)+1)

// ANALYZE and VACUUM count as changes too, since they would change the next test's plans. Oids below 16384 are PostgreSQL's own.
const catalogChecksum = `
	SELECT md5(string_agg(concat(version, ' ', counted), ',' ORDER BY version::text, counted)) FROM (
		SELECT xmin, reltuples FROM pg_class WHERE oid >= 16384
		UNION ALL SELECT xmin, NULL FROM pg_attribute WHERE attrelid >= 16384
		UNION ALL SELECT xmin, NULL FROM pg_proc WHERE oid >= 16384
		UNION ALL SELECT xmin, NULL FROM pg_constraint WHERE oid >= 16384
		UNION ALL SELECT xmin, NULL FROM pg_trigger
		UNION ALL SELECT xmin, NULL FROM pg_namespace WHERE nspname !~ '^pg_'
		UNION ALL SELECT xmin, NULL FROM pg_default_acl
		UNION ALL SELECT xmin, NULL FROM pg_database WHERE datname = current_database()
		UNION ALL SELECT s.xmin, NULL FROM pg_db_role_setting s JOIN pg_database d ON d.oid = setdatabase AND datname = current_database()
	) catalogs (version, counted)`

// A statement that was cancelled may yet commit, and a large database is quicker to drop than to empty.
const isReusable = `
	SELECT (` + catalogChecksum + `) = $1
		AND NOT EXISTS (
			SELECT FROM pg_stat_activity
			WHERE datname = current_database() AND pid <> pg_backend_pid() AND backend_type = 'client backend' AND state <> 'idle')
		AND (SELECT sum(pg_relation_size(oid)) FROM pg_class WHERE oid >= 16384 AND relkind IN ('r', 't')) < 4 * 1024 * 1024`

// TRUNCATE would make every session plan again.
const restoringStatements = `
	SELECT string_agg(statement, ';') FROM (
		SELECT format('DELETE FROM %s', oid::regclass) || CASE WHEN rows IS NULL THEN '' ELSE
			format(';INSERT INTO %1$s SELECT * FROM json_populate_recordset(NULL::%1$s, %2$L)', oid::regclass, rows) END
		FROM pg_class, pg_temp.rows_of(oid) AS rows WHERE oid >= 16384 AND relkind = 'r'
		UNION ALL
		SELECT 'SELECT ' || string_agg(format('setval(%L, %s, %L)',
			format('%I.%I', schemaname, sequencename), coalesce(last_value, start_value), last_value IS NOT NULL), ',')
		FROM pg_sequences
	) statements (statement)`

const rowsOf = `
	CREATE FUNCTION pg_temp.rows_of(name regclass, OUT rows json) LANGUAGE plpgsql AS $$
	BEGIN
		EXECUTE format('SELECT json_agg(t) FROM %s t', name) INTO rows;
	END $$`

// borrowDatabase returns one with the rows and ids of a new one. It is given back when the test ends.
func borrowDatabase(t testing.TB) *sharedDatabase {
	t.Helper()
	var d *sharedDatabase
	select {
	case d = <-idleDatabases:
		d.db = d.db.Anew()
	default:
		d = &sharedDatabase{name: createDatabase(t, sharedPrefix, fromTemplate)}
		Check(t, d.connect(context.Background()))
	}
	t.Cleanup(func() {
		if !t.Failed() && d.reset(t) {
			select {
			case idleDatabases <- d:
				return
			default:
			}
		}
		Check(t, d.drop())
	})
	return d
}

func (d *sharedDatabase) url() string { return urlOf(clusterURL, d.name) }

func (d *sharedDatabase) connect(ctx context.Context) (err error) {
	if d.db, err = postgres.OpenLazily(ctx, d.url()); err != nil {
		return err
	}
	if d.sql, err = pgxpool.New(ctx, d.url()); err != nil {
		return err
	}
	if d.keeper, err = pgx.Connect(ctx, asSuperuser(d.url())); err != nil {
		return err
	}
	if _, err := d.keeper.Exec(ctx, "SET session_replication_role = replica;"+rowsOf); err != nil {
		return err
	}
	return d.keeper.QueryRow(ctx, "SELECT ("+catalogChecksum+"), ("+restoringStatements+")").Scan(&d.catalogs, &d.restore)
}

// reset reports whether the database is as good as new again.
func (d *sharedDatabase) reset(t testing.TB) (reusable bool) {
	ctx := context.Background()
	for _, conn := range d.sql.AcquireAllIdle(ctx) {
		_, err := conn.Exec(ctx, "RESET ROLE; RESET ALL; UNLISTEN *; DISCARD TEMP; SELECT pg_advisory_unlock_all()")
		conn.Release()
		Check(t, err)
	}
	Check(t, d.keeper.QueryRow(ctx, isReusable, d.catalogs).Scan(&reusable))
	if reusable {
		_, err := d.keeper.Exec(ctx, d.restore)
		Check(t, err)
	}
	return reusable
}

func (d *sharedDatabase) drop() error {
	d.db.Close()
	d.sql.Close()
	return errors.Join(d.keeper.Close(context.Background()), dropDatabase(d.name))
}

func dropIdleDatabases() (err error) {
	for len(idleDatabases) > 0 {
		err = errors.Join(err, (<-idleDatabases).drop())
	}
	return err
}
