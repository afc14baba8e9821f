package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"

	"example.com/laneway/internal/api"
)

func measureMerge(ctx context.Context, env *environment) ([]measure, error) {
	owner, err := env.serveOwner(ctx)
	if err != nil {
		return nil, err
	}
	b, err := env.seedBoard(ctx, 5)
	if err != nil {
		return nil, err
	}

	small := env.size(1000, 100)
	var measures []measure
	for _, wordings := range []int{1, 20, 5000} {
		times, err := medians(env.size(2, 0), env.size(9, 1),
			staleSave(owner, b, newEdits(small, wordings)), staleSave(owner, b, newEdits(10*small, wordings)))
		if err != nil {
			return measures, err
		}
		measures = append(measures, measure{
			name: sprintf("merge %d blocks, %d distinct", 10*small, wordings), value: times[1], unit: "ms",
			against: sprintf("%d blocks", small), reference: times[0], target: atMost(15),
		})
	}
	return measures, nil
}

type edits struct{ base, mine, theirs, merged string }

// newEdits makes a checklist in which the two sides take turns to tick every tenth item.
func newEdits(items, wordings int) edits {
	random := rand.New(rand.NewPCG(1, 1))
	var base, mine, theirs, merged strings.Builder
	for i := range items {
		wording := random.IntN(wordings)
		for text, ticked := range map[*strings.Builder]bool{&base: false, &mine: i%20 == 0, &theirs: i%20 == 10, &merged: i%10 == 0} {
			box := " "
			if ticked {
				box = "x"
			}
			fmt.Fprintf(text, "- [%s] Check **part** %d\n", box, wording)
		}
	}
	return edits{base.String(), mine.String(), theirs.String(), merged.String()}
}

// staleSave times the second of two saves that start from a new note's first version.
func staleSave(c *client, b *board, e edits) probe {
	return func() (float64, error) {
		var note struct {
			ID   int64  `json:"id"`
			Body string `json:"body"`
		}
		_, err := c.call(http.MethodPost, fmt.Sprint("/boards/", b.id, "/notes"), api.JSON(map[string]any{"title": "Checklist", "body": e.base}), &note)
		if err != nil {
			return 0, err
		}
		path := fmt.Sprint("/notes/", note.ID)
		if _, err := c.call(http.MethodPut, path, api.JSON(map[string]any{"version": 1, "body": e.theirs}), nil); err != nil {
			return 0, err
		}
		took, err := c.call(http.MethodPut, path, api.JSON(map[string]any{"version": 1, "body": e.mine}), &note)
		if err == nil && note.Body != e.merged {
			err = errors.New("the merge lost or misplaced a tick")
		}
		return milliseconds(took), err
	}
}
