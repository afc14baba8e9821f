package backup

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	"github.com/jackc/pgx/v5"

	"example.com/laneway/internal/postgres"
)

// ErrHoldsData means that a restore would overwrite something, and was not told to.
var ErrHoldsData = errors.New("the database already holds data")

// Restored is what a restore brought back.
type Restored struct {
	Users, Boards, Cards int64
	// Version is the backup's, before it was migrated.
	Version uint
	// LeftOut are the analysts, of the backup or of the data that it replaced, who now see nothing.
	LeftOut []Analyst
	// Revived has every token and link if the database was empty, since nothing then tells which were revoked.
	Revived []Revived
}

// Restore puts the backup in the place of what the database holds, and migrates it.
// Unless replace is set, that must be nothing but an unused Laneway.
func (d Database) Restore(ctx context.Context, file *File, replace bool) (Restored, error) {
	restored, before, err := d.swap(ctx, file, replace)
	if err != nil {
		return Restored{}, err
	}
	if _, err := postgres.Migrate(ctx, d.URL); err != nil {
		return restored, fmt.Errorf("the backup is restored, but not yet migrated: %w", err)
	}
	if restored.Revived, err = d.listRevived(ctx, before); err != nil {
		return restored, fmt.Errorf("the backup is restored, but its tokens and links cannot be listed: %w", err)
	}
	return restored, nil
}

// swap is one transaction, so whatever goes wrong, the old data stays.
func (d Database) swap(ctx context.Context, file *File, replace bool) (Restored, access, error) {
	conn, err := postgres.DialToMigrate(ctx, d.URL, slog.Default())
	if err != nil {
		return Restored{}, access{}, err
	}
	defer conn.Close(context.WithoutCancel(ctx))
	if _, err := conn.Exec(ctx, begin); err != nil {
		return Restored{}, access{}, err
	}
	var before access
	restored, err := d.load(ctx, conn, file, replace, &before)
	if err != nil {
		return Restored{}, access{}, fmt.Errorf("nothing was changed: %w", err)
	}
	if _, err := conn.Exec(ctx, "COMMIT"); err != nil {
		return Restored{}, access{}, fmt.Errorf("commit the restore: %w", err)
	}
	return restored, before, nil
}

const begin = `
	BEGIN;
	SET laneway.source = 'command';
	SET idle_in_transaction_session_timeout = 0;
	SET lock_timeout = '30s'`

// load also fills in what the database allowed before.
func (d Database) load(ctx context.Context, conn *pgx.Conn, file *File, replace bool, before *access) (r Restored, err error) {
	own, err := postgres.UseSchema(ctx, conn)
	if err != nil {
		return r, err
	}
	if err := checkTarget(ctx, conn, own, replace); err != nil {
		return r, err
	}
	analystsBefore, err := listAnalysts(ctx, conn)
	if err != nil {
		return r, err
	}
	if *before, err = readAccess(ctx, conn); err != nil {
		return r, err
	}
	if err := dropLaneway(ctx, conn, own); err != nil {
		return r, err
	}
	// An instance that was just starting may have read the old secrets since. From here on, our locks hold it back.
	if err := checkAlone(ctx, conn); err != nil {
		return r, err
	}

	if _, err := conn.Exec(ctx, beforeArchive); err != nil {
		return r, err
	}
	if err := d.runArchive(ctx, conn, file); err != nil {
		return r, err
	}
	if _, err := postgres.UseSchema(ctx, conn); err != nil { // the backup's, which may have another name
		return r, err
	}
	if err := conn.QueryRow(ctx, "SELECT version FROM schema_migrations").Scan(&r.Version); err != nil {
		return r, fmt.Errorf("read the backup's version: %w", err)
	}
	if latest := postgres.LatestVersion(); r.Version > latest {
		return r, fmt.Errorf("the backup is at version %d, and this program knows up to %d; install a newer Laneway", r.Version, latest)
	}
	if _, err := conn.Exec(ctx, afterArchive); err != nil {
		return r, err
	}
	if err := postgres.RevokeDefaultGrants(ctx, conn, slog.Default()); err != nil {
		return r, err
	}
	if r.LeftOut, err = settleAnalysts(ctx, conn, analystsBefore); err != nil {
		return r, err
	}
	err = conn.QueryRow(ctx, "SELECT (SELECT count(*) FROM users), (SELECT count(*) FROM boards), (SELECT count(*) FROM cards)").
		Scan(&r.Users, &r.Boards, &r.Cards)
	return r, err
}

// A backup holds no privileges, since they name the roles of its own cluster. These two set the same
// ones as the migrations do, for whichever role restores it.
const (
	beforeArchive = `ALTER DEFAULT PRIVILEGES REVOKE EXECUTE ON FUNCTIONS FROM PUBLIC`

	// Revisions and ids go backwards, so no open screen may carry on from what it holds, and no access
	// token may match a session that takes its id again. Signing everyone out sees to both.
	afterArchive = `
		DO $$ BEGIN
			IF to_regnamespace('analytics') IS NOT NULL THEN
				GRANT USAGE ON SCHEMA analytics TO PUBLIC;
				GRANT SELECT ON ALL TABLES IN SCHEMA analytics TO PUBLIC;
				ALTER DEFAULT PRIVILEGES IN SCHEMA analytics GRANT SELECT ON TABLES TO PUBLIC;
			END IF;
			IF to_regnamespace('analytics_keys') IS NOT NULL THEN
				GRANT SELECT (id) ON analytics_keys.visible_boards TO PUBLIC;
				GRANT SELECT (board_id) ON analytics_keys.board_ids TO PUBLIC;
				GRANT SELECT (board_id, card_id) ON analytics_keys.card_ids TO PUBLIC;
			END IF;
			IF to_regclass('audit_log') IS NOT NULL THEN
				PERFORM write_audit_entry('backup', 'restored', '{}');
			END IF;
		END $$;
		DELETE FROM credentials WHERE kind = 'session';
		UPDATE secrets SET signing_key = DEFAULT;
		ANALYZE`
)
