package main

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"
)

// measureEdits gives the rates of the other everyday writes, on one board.
func measureEdits(ctx context.Context, env *environment) ([]measure, error) {
	period := env.ratePeriod()
	pgbench, _, err := env.pgbench(ctx, moveClients, period)
	if err != nil {
		return nil, err
	}
	group, err := env.startMovers(ctx, []int{cardsPerBoard}, 1)
	if err != nil {
		return nil, err
	}
	return env.compareWithPgbench(pgbench,
		trial{"moves with no anchor", repeat(group, period, (*mover).moveToEnd), target{}},
		trial{"changes of a due date", repeat(group, period, (*mover).changeDueDate), atLeast(0.40)},
		trial{"comments", repeat(group, period, (*mover).comment), atLeast(0.30)},
		trial{"creates", repeat(group, period, (*mover).create), atLeast(0.30)},
	)
}

// moveToEnd is the move that scripts make, in which many cards meet at one place.
func (m *mover) moveToEnd() error {
	_, moved := m.pickMove()
	_, err := m.client.move(moved.ID, moved.ColumnID, 0)
	return err
}

func (m *mover) changeDueDate() error {
	_, edited := m.pickCard()
	day := time.Now().AddDate(0, 0, m.random.IntN(1000)).Format(time.DateOnly)
	var reply struct {
		DueDate string `json:"due_date"`
	}
	return m.client.write(http.MethodPatch, fmt.Sprint("/cards/", edited.ID), "due_date", day, &reply, &reply.DueDate)
}

func (m *mover) comment() error {
	_, on := m.pickCard()
	var reply struct{ Body string }
	return m.client.write(http.MethodPost, fmt.Sprintf("/cards/%d/comments", on.ID), "body", m.sentence(12), &reply, &reply.Body)
}

func (m *mover) create() error {
	_, beside := m.pickCard()
	var reply struct{ Title string }
	return m.client.write(http.MethodPost, fmt.Sprintf("/columns/%d/cards", beside.ColumnID), "title", m.sentence(6), &reply, &reply.Title)
}

// write sends one field, and checks that the reply has the same value in echo.
func (c *client) write(method, path, field, value string, reply any, echo *string) error {
	_, err := c.call(method, path, fmt.Appendf(nil, "{%q:%q}", field, value), reply)
	if err == nil && *echo != value {
		err = fmt.Errorf("%s %s with %s %q answered %q", method, path, field, value, *echo)
	}
	return err
}

var words = strings.Fields(`the a of to and for with after before when fix add check review export invoice login report upload calendar
	slow broken missing weekly customer staging release tomorrow please thanks looks works fails again mobile dialog query layout`)

func (m *mover) sentence(length int) string {
	chosen := make([]string, length)
	for i := range chosen {
		chosen[i] = words[m.random.IntN(len(words))]
	}
	return strings.Join(chosen, " ")
}
