package main

import (
	"context"
	"fmt"
	"net/http"
	"time"
)

// archiveColumnAndUndo archives all the cards of a large board's first column, and brings them back.
func archiveColumnAndUndo(ctx context.Context, t *actionEnv) error {
	owner, err := t.connect(ctx, t.instance, t.team[0])
	if err != nil {
		return err
	}
	var bulk struct {
		ID                        int64
		State                     string
		Total, Archived, Restored int
	}
	run := func(path string, body []byte, while string) error {
		_, err := owner.call(http.MethodPost, path, body, &bulk)
		for err == nil && bulk.State == while && ctx.Err() == nil {
			time.Sleep(time.Second / 5)
			_, err = owner.call(http.MethodGet, fmt.Sprint("/bulk-archives/", bulk.ID), nil, &bulk)
		}
		return err
	}
	if err := run(fmt.Sprint("/columns/", t.boards[0].columns[0], "/bulk-archives"), []byte("{}"), "archiving"); err != nil {
		return err
	}
	if err := run(fmt.Sprint("/bulk-archives/", bulk.ID, "/undo"), nil, "restoring"); err != nil {
		return err
	}
	if bulk.Total == 0 || bulk.Archived != bulk.Total || bulk.Restored != bulk.Total {
		return fmt.Errorf("of %d cards, %d were archived and %d restored", bulk.Total, bulk.Archived, bulk.Restored)
	}
	return nil
}
