package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"example.com/laneway/internal/account"
	"example.com/laneway/internal/postgres"
)

type userCommand struct {
	Add           addUserCommand       `cmd:"" help:"Create an account."`
	ResetPassword resetPasswordCommand `cmd:"" help:"Set an account's password, sign it out everywhere and revoke its API tokens."`
	ResetCodes    resetCodesCommand    `cmd:"" help:"Turn off an account's one-time codes, and sign it out everywhere."`
	RequireCodes  requireCodesCommand  `cmd:"" help:"Require one-time codes of every account that has a password."`
}

type credentialFlags struct {
	Email         string `required:"" help:"The account's email address."`
	PasswordStdin bool   `required:"" help:"Read the password from standard input, which keeps it out of the process list."`
}

func (credentialFlags) password() (string, error) {
	text, err := io.ReadAll(io.LimitReader(os.Stdin, 1<<16))
	return strings.TrimRight(string(text), "\r\n"), err
}

type addUserCommand struct {
	databaseFlags
	credentialFlags

	Name  string `required:"" help:"The name that others see."`
	Admin bool   `help:"Let this user invite people and manage their accounts."`
}

func (c addUserCommand) Run(ctx context.Context) error {
	password, err := c.password()
	if err != nil {
		return err
	}
	return c.withDB(ctx, func(ctx context.Context, db *postgres.DB) error {
		user, err := account.AddUser(ctx, db, account.Registration{Email: c.Email, Name: c.Name, Password: password}, c.Admin)
		if err == nil {
			fmt.Printf("Created user %d, %s.\n", user.ID, user.Email)
		}
		return err
	})
}

type resetPasswordCommand struct {
	databaseFlags
	credentialFlags
}

func (c resetPasswordCommand) Run(ctx context.Context) error {
	password, err := c.password()
	if err != nil {
		return err
	}
	return c.withDB(ctx, func(ctx context.Context, db *postgres.DB) error {
		err := account.ResetPassword(ctx, db, c.Email, password)
		if err == nil {
			fmt.Printf("Changed the password of %s, who is now signed out everywhere.\n", c.Email)
		}
		return err
	})
}

type resetCodesCommand struct {
	databaseFlags

	Email string `required:"" help:"The account's email address."`
}

func (c resetCodesCommand) Run(ctx context.Context) error {
	return c.withDB(ctx, func(ctx context.Context, db *postgres.DB) error {
		err := account.ResetSecondFactor(ctx, db, c.Email)
		if err == nil {
			fmt.Printf("One-time codes are off for %s.\n", c.Email)
		}
		return err
	})
}

type requireCodesCommand struct {
	databaseFlags

	Off bool `help:"Stop requiring them."`
}

func (c requireCodesCommand) Run(ctx context.Context) error {
	return c.withDB(ctx, func(ctx context.Context, db *postgres.DB) error {
		if err := db.SettingsRequireSecondFactor(ctx, !c.Off); err != nil {
			return err
		}
		if c.Off {
			fmt.Println("One-time codes are optional.")
		} else {
			fmt.Println("One-time codes are required of every account that has a password.")
		}
		return nil
	})
}
