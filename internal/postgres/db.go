// Package postgres connects Laneway to its database: pools, migrations, the one write
// path for boards, and the meaning of the errors that the SQL rules raise.
package postgres

import (
	"context"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/limit"
)

const (
	connectTimeout = 10 * time.Second // and the same again for setting up the connection
	pingTimeout    = 3 * time.Second  // for an idle connection; short enough for a request to try another
)

// The pools are fixed in size, so an instance's use of the database does not depend on load.
// More write connections commit less: their batches are smaller, and NOTIFY makes them queue anyway.
const (
	generalConnections = 8
	writeConnections   = 4
	jobConnections     = 2
)

// Ordinary queries leave two of the general connections for DB.Quick. No client takes more than
// half of the rest, or of the write connections, so a newcomer seldom has to wait at all.
// Long work, of all kinds and clients together, leaves two more for ordinary queries.
var (
	readBounds  = limit.Bounds{Total: generalConnections - 2, PerClient: 3, Wait: longestPoolWait}
	longBounds  = limit.Bounds{Total: readBounds.Total - 2, Wait: 30 * time.Second}
	writeBounds = limit.Bounds{Total: writeConnections, PerClient: 2, Wait: longestPoolWait}
)

// Sequential scans are off because a serializable scan of a small table locks all of it,
// which makes unrelated boards abort each other, and because a plan kept from when a
// table was small would outlast a large import. Plans are kept because a query whose best
// plan depends on its values builds its own SQL. The keepalives end the sessions of a host that has vanished.
const sessionSettings = `
	SET enable_seqscan = off;
	SET plan_cache_mode = force_generic_plan;
	SET jit = off;
	SET max_parallel_workers_per_gather = 0;
	SET lock_timeout = '5s';
	SET tcp_keepalives_idle = 15;
	SET tcp_keepalives_interval = 5;
	SET tcp_user_timeout = '30s';
	SET idle_in_transaction_session_timeout = '1min';`

// A write finds every row by its key. The other ways to join would read a small table
// whole, and so lock it whole. Every search reads the trigram indexes' pending lists in
// full, so they are kept short. The timeout allows for a change to a very large tree.
const writeSettings = `
	SET enable_hashjoin = off;
	SET enable_mergejoin = off;
	SET enable_material = off;
	SET enable_memoize = off;
	SET gin_pending_list_limit = '256kB';
	SET statement_timeout = '5min';`

// DB is an open database. Its embedded queries run alone, outside any transaction, in their client's share.
type DB struct {
	*dbgen.Queries

	// Quick never waits behind other queries. It is only for those that find a row by its key:
	// authentication, and what a write looks up.
	Quick *dbgen.Queries

	reads       sharedPool
	longWork    *limit.Semaphore
	writeShares *limit.Semaphore

	general *pgxpool.Pool
	writes  *pgxpool.Pool
	jobs    *pgxpool.Pool

	server       *serverState
	counted      counters
	columnBoards columnBoards
	briefBoards  *Lookup[Touches, []int64]

	mu     sync.Mutex
	queues map[string]*queue // by their boards; an entry exists while a goroutine drains it
	heldUp map[int64]int     // boards whose brief writes stay out of the shared queue
}

// Open connects to a database that has been migrated.
func Open(ctx context.Context, url string) (*DB, error) { return open(ctx, url, "server", true) }

// OpenLazily makes only the connections that come to be needed.
func OpenLazily(ctx context.Context, url string) (*DB, error) {
	return open(ctx, url, "server", false)
}

// OpenForCommand is lazy, so that a command fits beside the instances. The audit log tells its changes from a server's.
func OpenForCommand(ctx context.Context, url string) (*DB, error) {
	return open(ctx, url, "command", false)
}

func open(ctx context.Context, url, source string, filled bool) (*DB, error) {
	server := &serverState{source: source}
	general, err := openPool(ctx, url, server, generalConnections, filled, "SET statement_timeout = '30s'")
	if err != nil {
		return nil, err
	}
	writes, err := openPool(ctx, url, server, writeConnections, filled, writeSettings)
	if err != nil {
		general.Close()
		return nil, err
	}
	jobs, err := openPool(ctx, url, server, jobConnections, filled, jobSettings)
	if err != nil {
		writes.Close()
		general.Close()
		return nil, err
	}
	return newDB(general, writes, jobs, server), nil
}

// Anew returns a DB on the same connections, with no counts and nothing remembered. It replaces db, which must be idle.
func (db *DB) Anew() *DB { return newDB(db.general, db.writes, db.jobs, db.server) }

func newDB(general, writes, jobs *pgxpool.Pool, server *serverState) *DB {
	reads := sharedPool{general, limit.NewSemaphore(readBounds)}
	db := &DB{
		Queries: dbgen.New(reads), Quick: dbgen.New(general), reads: reads,
		longWork: limit.NewSemaphore(longBounds), writeShares: limit.NewSemaphore(writeBounds),
		general: general, writes: writes, jobs: jobs, server: server, queues: map[string]*queue{}, heldUp: map[int64]int{},
	}
	db.briefBoards = NewLookup(db, findBriefBoards)
	return db
}

func openPool(ctx context.Context, url string, server *serverState, size int32, filled bool, settings string) (*pgxpool.Pool, error) {
	config, err := parseURL(url)
	if err != nil {
		return nil, err
	}
	server.attach(&config.ConnConfig.Config)
	config.MinConns, config.MaxConns = 0, size
	if filled {
		config.MinConns = size
	}
	config.ConnConfig.Tracer = poolWait{}
	config.MaxConnLifetimeJitter = config.MaxConnLifetime / 4
	config.PingTimeout = pingTimeout
	config.PrepareConn = applyScope
	// Set after connecting, since poolers refuse startup parameters that they do not know.
	config.AfterConnect = func(ctx context.Context, conn *pgx.Conn) error {
		conn.TypeMap().RegisterType(&pgtype.Type{
			Name: "timestamptz", OID: pgtype.TimestamptzOID, Codec: &pgtype.TimestamptzCodec{ScanLocation: time.UTC},
		})
		ctx, cancel := context.WithTimeout(ctx, connectTimeout)
		defer cancel()
		_, err := conn.Exec(ctx, sessionSettings+settings)
		return err
	}
	return pgxpool.NewWithConfig(ctx, config)
}

// Connect opens a connection outside the pools, which shows as name in pg_stat_activity.
func (db *DB) Connect(ctx context.Context, name string) (*pgx.Conn, error) {
	config := db.general.Config().ConnConfig
	config.RuntimeParams["application_name"] += " " + name
	return pgx.ConnectConfig(ctx, config)
}

// Address says where the database is. The host of a Unix socket is its folder.
func (db *DB) Address() (host string, port uint16, database string) {
	config := db.general.Config().ConnConfig
	return config.Host, config.Port, config.Database
}

func (db *DB) Close() {
	db.jobs.Close()
	db.writes.Close()
	db.general.Close()
}
