package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/jackc/pgx/v5"

	"example.com/laneway/internal/postgres"
	"example.com/laneway/internal/transfer"
)

type importCommand struct {
	databaseFlags

	File     *os.File `arg:"" help:"A Trello board's JSON export, or - for standard input."`
	Owner    string   `required:"" placeholder:"EMAIL" help:"The account that will own the board."`
	Name     string   `help:"The board's name, in place of the one in the file."`
	TimeZone string   `default:"UTC" help:"The board's time zone, which decides on which day a due time falls."`
}

func (c importCommand) Run(ctx context.Context) error {
	defer c.File.Close()
	return c.withDB(ctx, func(ctx context.Context, db *postgres.DB) error {
		owner, err := db.UserGetByEmail(ctx, c.Owner)
		if errors.Is(err, pgx.ErrNoRows) {
			return fmt.Errorf("no account has the address %s; create one with `laneway user add`", c.Owner)
		} else if err != nil {
			return err
		}
		report, err := transfer.Import(ctx, db, owner.ID, c.File, transfer.Options{Name: c.Name, TimeZone: c.TimeZone})
		if err != nil {
			return err
		}
		fmt.Printf("Imported board %d.\n  columns:  %d\n  cards:    %d\n  comments: %d\n  moves:    %d\n",
			report.BoardID, report.Columns, report.Cards, report.Comments, report.Moves)
		for _, warning := range report.Warnings {
			fmt.Println("Warning:", warning)
		}
		return nil
	})
}
