package flow

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

// The role is granted nothing: its row in analysts is all that the views ask for. The settings are
// defaults against accidents, which the login itself can change. The last three let the planner
// order five views at once, since a view of cards counts as three tables.
const createRole = `CREATE ROLE %[1]s LOGIN CONNECTION LIMIT 10 PASSWORD '%[2]s';
ALTER ROLE %[1]s SET default_transaction_read_only = on;
ALTER ROLE %[1]s SET statement_timeout = '30s';
ALTER ROLE %[1]s SET idle_in_transaction_session_timeout = '1min';
ALTER ROLE %[1]s SET search_path = analytics;
ALTER ROLE %[1]s SET jit = off;
ALTER ROLE %[1]s SET join_collapse_limit = 15;
ALTER ROLE %[1]s SET from_collapse_limit = 15;
ALTER ROLE %[1]s SET geqo_threshold = 16;`

const (
	insufficientPrivilege = "42501"
	dependentObjects      = "2BP01"
	uniqueViolation       = "23505"
)

var (
	validLogin    = regexp.MustCompile(`^[a-z][a-z0-9_-]{0,62}$`)
	reservedLogin = regexp.MustCompile(`^(pg_.*|public|none)$`)
)

// AddAnalyst makes a database login that sees the user's boards, and returns its password.
// If our own role may not create roles, forAdmin is the SQL that finishes the job.
func AddAnalyst(ctx context.Context, db *postgres.DB, login, email string) (password, forAdmin string, err error) {
	if !validLogin.MatchString(login) || reservedLogin.MatchString(login) {
		return "", "", errors.New("a login is up to 63 lower-case letters, digits, _ and -, starts with a letter, and is not public, none or pg_*")
	}
	password = rand.Text()
	verifier, err := scramVerifier(password)
	if err != nil {
		return "", "", err
	}
	forAdmin, err = createAnalyst(ctx, db, login, email, verifier)
	// Neon keeps roles outside PostgreSQL, and refuses a hash at the commit.
	if err != nil && strings.Contains(err.Error(), "plaintext passwords") {
		forAdmin, err = createAnalyst(ctx, db, login, email, password)
	}
	return password, forAdmin, err
}

// createAnalyst takes a password or its hash.
func createAnalyst(ctx context.Context, db *postgres.DB, login, email, secret string) (forAdmin string, err error) {
	return changeRole(ctx, db, login, func(q *dbgen.Queries, exists bool) (string, error) {
		_, err := q.AnalystAdd(ctx, dbgen.AnalystAddParams{Login: login, Email: email})
		switch {
		case errors.Is(err, pgx.ErrNoRows):
			return "", fmt.Errorf("no active account has the email address %s", email)
		case hasState(err, uniqueViolation):
			return "", fmt.Errorf("%s is an analyst already; for a new password, remove it and add it again", login)
		case err == nil && exists:
			return "", fmt.Errorf("PostgreSQL already has a role named %s; choose another login", login)
		}
		return fmt.Sprintf(createRole, pgx.Identifier{login}.Sanitize(), secret), err
	})
}

// RemoveAnalyst takes every board from the login, in its open sessions too. If the role
// cannot be dropped, forAdmin is the SQL that drops it.
func RemoveAnalyst(ctx context.Context, db *postgres.DB, login string) (forAdmin string, err error) {
	role := pgx.Identifier{login}.Sanitize()
	forAdmin, err = changeRole(ctx, db, login, func(q *dbgen.Queries, exists bool) (string, error) {
		removed, err := q.AnalystRemove(ctx, login)
		if err == nil && removed == 0 {
			err = fmt.Errorf("there is no analyst named %s", login)
		}
		if !exists {
			return "", err
		}
		return "DROP ROLE " + role + ";", err
	})
	if forAdmin != "" {
		forAdmin = "DROP OWNED BY " + role + ";\n" + forAdmin
	}
	return forAdmin, err
}

// changeRole runs record, and then the SQL that it returns, in one transaction.
// SQL that only an administrator can run is returned instead, and the record stands.
func changeRole(
	ctx context.Context, db *postgres.DB, login string, record func(q *dbgen.Queries, roleExists bool) (sql string, err error),
) (forAdmin string, err error) {
	conn, err := db.Connect(ctx, "analysts")
	if err != nil {
		return "", err
	}
	defer conn.Close(ctx)

	err = pgx.BeginFunc(ctx, conn, func(tx pgx.Tx) error {
		exists, err := dbgen.New(tx).AnalystRoleExists(ctx, login)
		if err != nil {
			return err
		}
		sql, err := record(dbgen.New(tx), exists)
		if err != nil || sql == "" {
			return err
		}
		err = pgx.BeginFunc(ctx, tx, func(savepoint pgx.Tx) error {
			_, err := savepoint.Exec(ctx, sql)
			return err
		})
		if hasState(err, insufficientPrivilege) || hasState(err, dependentObjects) {
			forAdmin, err = sql, nil
		}
		return err
	})
	return forAdmin, err
}

func hasState(err error, state string) bool {
	pgErr, ok := errors.AsType[*pgconn.PgError](err)
	return ok && pgErr.Code == state
}
