package main

import (
	"context"
	"fmt"
	"net/http"
	"slices"

	"github.com/jackc/pgx/v5"
)

// A largeTeam is one that seedTeam has given many boards.
type largeTeam struct {
	id             int64
	people, boards int
}

func measureTeams(ctx context.Context, env *environment) ([]measure, error) {
	boards, err := env.seedBoards(ctx, cardsPerBoard, cardsPerBoard)
	if err != nil {
		return nil, err
	}
	plain, shared := boards[0], boards[1]
	team, err := env.seedTeam(ctx, shared)
	if err != nil {
		return nil, fmt.Errorf("seed a team: %w", err)
	}
	newcomers, err := env.addUsers(ctx, 1)
	if err != nil {
		return nil, err
	}
	owner, err := env.serveOwner(ctx)
	if err != nil {
		return nil, err
	}

	// change is a probe after which the newcomer must be an editor of so many boards.
	change := func(method string, want int) probe {
		return func() (float64, error) {
			took, err := owner.call(method, fmt.Sprintf("/teams/%d/members/%d", team.id, newcomers[0].id), nil, nil)
			if err != nil {
				return 0, err
			}
			has, err := list[int64](ctx, env, "SELECT board_id FROM board_access WHERE user_id = $1 AND role = 'editor'", newcomers[0].id)
			if err == nil && len(has) != want {
				err = fmt.Errorf("after %s the person has %d boards, want %d", method, len(has), want)
			}
			return milliseconds(took), err
		}
	}
	name := sprintf("a team of %d on %d boards", team.people, team.boards)
	changes, err := env.compare(
		trial{name: "plain move", probe: moveBackAndForth(owner, plain, &plain.cards[0])},
		trial{name: name + " gains a person", probe: change(http.MethodPut, team.boards), target: under(20)},
		trial{name: name + " loses a person", probe: change(http.MethodDelete, 0), target: under(20)},
	)
	if err != nil {
		return nil, err
	}
	opens, err := env.compare(
		trial{name: sprintf("%d members", teamSize), probe: open(owner, plain, "", cardsPerBoard)},
		trial{name: "open a board of that team's", probe: open(owner, shared, "", cardsPerBoard), target: atMost(1.1)},
	)
	return slices.Concat(changes, opens), err
}

// seedTeam makes a team that the boards' owner maintains, and gives it this board and many empty ones.
func (env *environment) seedTeam(ctx context.Context, shared *board) (largeTeam, error) {
	team, owner := largeTeam{people: env.size(1000, 120), boards: env.size(100, 5)}, env.team[0].id
	if _, err := env.addUsers(ctx, team.people-teamSize); err != nil {
		return team, err
	}
	if err := env.db.QueryRow(ctx, "SELECT create_team($1, 'Everyone')", owner).Scan(&team.id); err != nil {
		return team, err
	}
	batch := &pgx.Batch{}
	batch.Queue("INSERT INTO team_members (team_id, user_id) SELECT $1, id FROM users ON CONFLICT DO NOTHING", team.id)
	batch.Queue("SELECT set_team_grant($1, $2, $3, 'editor')", owner, shared.id, team.id)
	batch.Queue("SELECT set_team_grant($1, create_board($1, 'Empty'), $2, 'editor') FROM generate_series(2, $3::integer)", owner, team.id, team.boards)
	if err := env.db.SendBatch(ctx, batch).Close(); err != nil {
		return team, err
	}
	return team, env.analyze(ctx)
}
