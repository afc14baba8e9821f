package main

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"os"
	"strconv"
	"strings"
	"text/tabwriter"

	"example.com/laneway/internal/flow"
	"example.com/laneway/internal/localpg"
	"example.com/laneway/internal/postgres"
)

type analystCommand struct {
	Add    addAnalystCommand    `cmd:"" help:"Create a read-only database login that sees one user's boards, and print its URL."`
	List   listAnalystsCommand  `cmd:"" help:"List the analysts' logins."`
	Remove removeAnalystCommand `cmd:"" help:"Remove an analyst's login."`
}

type addAnalystCommand struct {
	databaseFlags

	Login string `arg:"" help:"The name of the new PostgreSQL role."`
	As    string `required:"" placeholder:"EMAIL" help:"The user whose boards it sees."`
}

func (c addAnalystCommand) Run(ctx context.Context) error {
	return c.withDB(ctx, func(ctx context.Context, db *postgres.DB) error {
		password, forAdmin, err := flow.AddAnalyst(ctx, db, c.Login, c.As)
		if err != nil {
			return err
		}
		if forAdmin != "" {
			fmt.Printf("Laneway may not create roles here. Ask an administrator of PostgreSQL to run:\n\n%s\n\n", forAdmin)
		}
		fmt.Printf("%s sees the boards of %s, in the schema analytics.\n", c.Login, c.As)
		address, err := c.address(db)
		if err != nil {
			return err
		}
		address.User = url.UserPassword(c.Login, password)
		fmt.Printf("Keep this URL, since its password cannot be shown again:\n%s\n", address)
		return nil
	})
}

// address is the URL of the database, with nothing of the owner's credentials.
func (c addAnalystCommand) address(db *postgres.DB) (*url.URL, error) {
	host, port, database := db.Address()
	options := url.Values{}
	if c.DatabaseURL == "" {
		dir, err := c.dir()
		if err != nil {
			return nil, err
		}
		options.Set("sslmode", "disable")
		if tcp := localpg.AnalystAddress(dir); tcp.IsValid() {
			host = reachableHost(tcp.Addr())
		} else {
			fmt.Println("Only this account on this machine can connect, until the server runs with --analyst-listen.")
		}
	} else if given, err := url.Parse(c.DatabaseURL); err == nil && given.Query().Has("sslmode") {
		options.Set("sslmode", given.Query().Get("sslmode"))
	}

	address := &url.URL{Scheme: "postgres", Path: "/" + database}
	if strings.HasPrefix(host, "/") {
		options.Set("host", host)
		options.Set("port", strconv.Itoa(int(port)))
	} else {
		address.Host = net.JoinHostPort(host, strconv.Itoa(int(port)))
	}
	address.RawQuery = strings.ReplaceAll(options.Encode(), "+", "%20") // libpq does not read "+" as a space
	return address, nil
}

func reachableHost(listening netip.Addr) string {
	if listening.IsUnspecified() {
		return "localhost"
	}
	return listening.String()
}

type listAnalystsCommand struct{ databaseFlags }

func (c listAnalystsCommand) Run(ctx context.Context) error {
	return c.withDB(ctx, func(ctx context.Context, db *postgres.DB) error {
		analysts, err := db.AnalystList(ctx)
		if err != nil {
			return err
		}
		table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, "LOGIN\tAS\tBOARDS\tSTATE")
		for _, analyst := range analysts {
			state := "active"
			if analyst.Deactivated {
				state = "the user is deactivated"
			} else if !analyst.RoleExists {
				state = "PostgreSQL has no such role"
			}
			fmt.Fprintf(table, "%s\t%s\t%d\t%s\n", analyst.Login, analyst.Email, analyst.Boards, state)
		}
		return table.Flush()
	})
}

type removeAnalystCommand struct {
	databaseFlags

	Login string `arg:"" help:"The analyst's login."`
}

func (c removeAnalystCommand) Run(ctx context.Context) error {
	return c.withDB(ctx, func(ctx context.Context, db *postgres.DB) error {
		forAdmin, err := flow.RemoveAnalyst(ctx, db, c.Login)
		if err != nil {
			return err
		}
		if forAdmin == "" {
			fmt.Printf("Removed %s.\n", c.Login)
		} else {
			fmt.Printf("%s now sees no board, but Laneway could not drop the role. Ask an administrator of PostgreSQL to run:\n\n%s\n", c.Login, forAdmin)
		}
		return nil
	})
}
