// Laneway is a real-time Kanban server that needs nothing but PostgreSQL.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/alecthomas/kong"

	"example.com/laneway/internal/postgres"
	"example.com/laneway/internal/server"
)

// version is set by the Makefile.
var version string

type commands struct {
	Serve       serveCommand       `cmd:"" help:"Run the server."`
	User        userCommand        `cmd:"" help:"Manage accounts."`
	Analyst     analystCommand     `cmd:"" help:"Manage read-only database logins, for psql and BI tools."`
	Import      importCommand      `cmd:"" help:"Make a board from a file: another tool's export, a spreadsheet, or Laneway's own."`
	Files       filesCommand       `cmd:"" help:"Move or check the bytes of attached files."`
	Backup      backupCommand      `cmd:"" help:"Save the whole database to a file, beside a running server or without one."`
	Restore     restoreCommand     `cmd:"" help:"Load a backup, all or nothing. Stop every instance first."`
	Migrate     migrateCommand     `cmd:"" help:"Bring the database up to date. The commands above do this too, except backup."`
	DatabaseURL databaseURLCommand `cmd:"" name:"database-url" help:"Print the URL of the running embedded database, for psql or a second instance."`
	OpenAPI     openAPICommand     `cmd:"" name:"openapi" help:"Print the OpenAPI document."`
	Version     versionCommand     `cmd:"" help:"Print the version."`
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second interrupt ends the program at once

	cli := kong.Parse(&commands{},
		kong.Name("laneway"),
		kong.Description("A real-time Kanban server that needs nothing but PostgreSQL."),
		kong.DefaultEnvars("LANEWAY"),
		kong.ShortUsageOnError(),
		kong.BindTo(ctx, (*context.Context)(nil)),
	)
	err := cli.Run()
	if refusal, ok := postgres.Explain(err); ok && refusal.Code != "busy" {
		err = errors.New(refusal.Message)
	}
	cli.FatalIfErrorf(err)
}

type openAPICommand struct{}

func (openAPICommand) Run() error {
	document, err := server.OpenAPI()
	if err != nil {
		return err
	}
	_, err = fmt.Printf("%s\n", document)
	return err
}

type versionCommand struct{}

func (versionCommand) Run() error {
	_, err := fmt.Println("laneway", currentVersion())
	return err
}

func currentVersion() string {
	if build, ok := debug.ReadBuildInfo(); ok && version == "" {
		return build.Main.Version
	}
	return version
}
