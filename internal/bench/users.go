package main

import (
	"context"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/jackc/pgx/v5"
)

type user struct {
	id    int64
	token string
}

// addUsers makes signed-in users. It signs their tokens itself, with the database's key,
// because hashing thousands of passwords would take longer than the measurements.
func (env *environment) addUsers(ctx context.Context, count int) ([]user, error) {
	rows, _ := env.db.Query(ctx, `
		WITH added AS (
			INSERT INTO users (email, name, handle, password_hash)
			SELECT format('member-%s@example.com', n), 'Member ' || n, 'member-' || n, ''
			FROM (SELECT count(*) AS taken FROM users) u, generate_series(taken + 1, taken + $1) AS n
			RETURNING id
		)
		INSERT INTO credentials (user_id, secret_hash, expires_at)
		SELECT id, uuid_send(gen_random_uuid()), now() + interval '1 day' FROM added
		RETURNING user_id, id, (SELECT signing_key FROM secrets)`, count)

	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (u user, err error) {
		var session int64
		var key []byte
		if err := row.Scan(&u.id, &session, &key); err != nil {
			return u, err
		}
		claims := jwt.MapClaims{"uid": u.id, "sid": session, "exp": time.Now().Add(time.Hour).Unix()}
		u.token, err = jwt.NewWithClaims(jwt.SigningMethodHS256, claims).SignedString(key)
		return u, err
	})
}

func (env *environment) addMembers(ctx context.Context, b *board, role string, users []user) error {
	ids := make([]int64, len(users))
	for i, u := range users {
		ids[i] = u.id
	}
	_, err := env.db.Exec(ctx, "INSERT INTO members (board_id, user_id, role) SELECT $1, unnest($2::bigint[]), $3", b.id, ids, role)
	return err
}
