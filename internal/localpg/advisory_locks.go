package localpg

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5/pgconn"
)

// Any login can read a board's lock key in pg_locks, and could stall the board by taking it.
const revokeAdvisoryLocks = `DO $$
	DECLARE
		_function regprocedure;
	BEGIN
		FOR _function IN
			SELECT oid FROM pg_proc
			WHERE proname ~ '^pg_(try_)?advisory_(xact_)?lock' AND has_function_privilege('public', oid, 'EXECUTE')
		LOOP
			EXECUTE format('REVOKE EXECUTE ON FUNCTION %1$s FROM PUBLIC; GRANT EXECUTE ON FUNCTION %1$s TO pg_database_owner', _function);
		END LOOP;
	END $$`

// reserveAdvisoryLocks runs at every start, which also covers a cluster that an earlier release made.
func reserveAdvisoryLocks(ctx context.Context, ownerURL string) error {
	config, err := pgconn.ParseConfig(ownerURL)
	if err != nil {
		return err
	}
	config.User = superuser
	conn, err := pgconn.ConnectConfig(ctx, config)
	if err == nil {
		defer conn.Close(ctx)
		err = conn.Exec(ctx, revokeAdvisoryLocks).Close()
	}
	if err != nil {
		return fmt.Errorf("keep analysts from taking advisory locks: %w", err)
	}
	return nil
}
