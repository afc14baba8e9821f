package main

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"runtime"

	"github.com/jackc/pgx/v5"

	"example.com/laneway/internal/localpg"
)

// A cluster is the run's own PostgreSQL, set up as the embedded default is.
type cluster struct {
	options

	dir          string
	postgres     *localpg.Cluster
	admin        *pgx.Conn
	environments map[string]*environment // by database
	conditions   string
}

func startCluster(ctx context.Context, opts options) (*cluster, error) {
	dir, err := os.MkdirTemp("", "laneway-bench-")
	if err != nil {
		return nil, err
	}
	c := &cluster{options: opts, dir: dir, environments: map[string]*environment{}}
	if c.postgres, err = localpg.Start(ctx, dir); err != nil {
		return nil, errors.Join(err, os.RemoveAll(dir))
	}
	if c.admin, err = pgx.Connect(ctx, c.postgres.URL()); err == nil {
		err = c.noteConditions(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, c.stop())
	}
	return c, nil
}

func (c *cluster) noteConditions(ctx context.Context) error {
	var version, fsync string
	err := c.admin.QueryRow(ctx, "SELECT current_setting('server_version'), current_setting('fsync')").Scan(&version, &fsync)
	c.conditions = fmt.Sprintf("%s/%s, %d cores, PostgreSQL %s, fsync %s", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), version, fsync)
	if c.quick {
		c.conditions += "\nA quick run is too small and too short to judge by."
	}
	return err
}

func (c *cluster) stop() error {
	return errors.Join(c.postgres.Stop(), os.RemoveAll(c.dir))
}

func (c *cluster) run(ctx context.Context, s scenario) ([]measure, error) {
	env, err := c.environment(ctx, s.database)
	if err != nil {
		return nil, err
	}
	env.cluster = c
	defer env.cleanUp()
	return s.run(ctx, env)
}

func (c *cluster) environment(ctx context.Context, database string) (*environment, error) {
	if env := c.environments[database]; env != nil {
		return env, nil
	}
	if _, err := c.admin.Exec(ctx, "CREATE DATABASE "+pgx.Identifier{database}.Sanitize()); err != nil {
		return nil, err
	}
	address, err := url.Parse(c.postgres.URL())
	if err != nil {
		return nil, err
	}
	address.Path = "/" + database
	env, err := openEnvironment(ctx, c.options, address.String())
	c.environments[database] = env
	return env, err
}
