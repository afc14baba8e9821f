package main

import (
	"context"
	"errors"
	"fmt"

	"example.com/laneway/internal/localpg"
	"example.com/laneway/internal/postgres"
)

type dataDirFlag struct {
	DataDir string `placeholder:"DIR" help:"Where the embedded database lives. By default ~/.local/share/laneway, or /var/lib/laneway for root."`
}

func (f dataDirFlag) dir() (string, error) {
	if f.DataDir != "" {
		return f.DataDir, nil
	}
	return localpg.DefaultDir()
}

type databaseFlags struct {
	dataDirFlag

	DatabaseURL string `env:"LANEWAY_DATABASE_URL,DATABASE_URL" placeholder:"URL" help:"A PostgreSQL database to use, in place of the embedded one."`
}

// withURL calls fn with the database that the flags name. For the embedded one, open is
// localpg.Start or localpg.Join, and fn's context ends if PostgreSQL does.
func (f databaseFlags) withURL(
	ctx context.Context, open func(context.Context, string) (*localpg.Cluster, error), fn func(ctx context.Context, url string) error,
) error {
	if f.DatabaseURL != "" {
		return fn(ctx, f.DatabaseURL)
	}
	dir, err := f.dir()
	if err != nil {
		return err
	}
	cluster, err := open(ctx, dir)
	if err != nil {
		return err
	}

	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		select {
		case <-cluster.Done():
			cancel()
		case <-ctx.Done():
		}
	}()
	err = fn(ctx, cluster.URL())
	select {
	case <-cluster.Done():
		err = errors.Join(fmt.Errorf("the embedded PostgreSQL stopped; its log is in %s", dir), err)
	default:
	}
	return errors.Join(err, cluster.Stop())
}

// withDB is for commands that do one job, beside a running server or without one.
func (f databaseFlags) withDB(ctx context.Context, fn func(context.Context, *postgres.DB) error) error {
	return f.withURL(ctx, localpg.Join, func(ctx context.Context, url string) error {
		if _, err := postgres.Migrate(ctx, url); err != nil {
			return err
		}
		db, err := postgres.OpenForCommand(ctx, url)
		if err != nil {
			return err
		}
		defer db.Close()
		return fn(ctx, db)
	})
}

type migrateCommand struct{ databaseFlags }

func (c migrateCommand) Run(ctx context.Context) error {
	return c.withURL(ctx, localpg.Join, func(ctx context.Context, url string) error {
		schema, err := postgres.Migrate(ctx, url)
		if err == nil {
			fmt.Printf("The database is up to date, at version %d.\n", schema)
		}
		return err
	})
}

type databaseURLCommand struct{ dataDirFlag }

func (c databaseURLCommand) Run() error {
	dir, err := c.dir()
	if err != nil {
		return err
	}
	url, err := localpg.RunningURL(dir)
	if err == nil {
		fmt.Println(url)
	}
	return err
}
