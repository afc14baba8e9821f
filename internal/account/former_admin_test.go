package account_test

import (
	"fmt"
	"net/http"
	"testing"

	"example.com/laneway/internal/account"
	"example.com/laneway/internal/testkit"
)

func TestAnAdminsLinksEndForGood(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	chief, user := app.Admin("Chief"), app.User("User")
	chiefs := testkit.Call[account.CreatedInvitation](chief, "POST /invitations", JSON{})
	offAndOn := func(field string) func(*testkit.Client) {
		return func(maker *testkit.Client) {
			editAccount(chief, maker.ID, JSON{field: false}).OK()
			editAccount(chief, maker.ID, JSON{field: true}).OK()
		}
	}

	for name, end := range map[string]func(maker *testkit.Client){
		"demoted":     offAndOn("is_admin"),
		"deactivated": offAndOn("active"),
		"changed":     func(maker *testkit.Client) { changePassword(maker, testkit.Password, true).OK() },
		"reset":       func(maker *testkit.Client) { reset(app, resetLink(chief, maker.ID)).OK() },
	} {
		maker := app.Admin(name)
		link, invitation := resetLink(maker, user.ID), testkit.Call[account.CreatedInvitation](maker, "POST /invitations", JSON{})
		editAccount(chief, maker.ID, JSON{"is_admin": true, "active": true}).OK()
		app.Anonymous().Do("POST /auth/reset-link", JSON{"reset": link.Token}).OK()

		end(maker)
		reset(app, link).Refused(http.StatusForbidden, "invalid_reset_link")
		register(app, "guest", invitation.Token).Refused(http.StatusForbidden, "invalid_invitation")
	}
	register(app, "guest", chiefs.Token).OK()
}

func TestAnAdminCannotActWhileBeingRemoved(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	chief := app.Admin("Chief")

	for i, removal := range []string{"is_admin = false", "deactivated_at = now()"} {
		for j, act := range []func(leaver *testkit.Client) testkit.Reply{
			func(leaver *testkit.Client) testkit.Reply {
				return editAccount(leaver, leaver.ID, JSON{"is_admin": true, "active": true})
			},
			func(leaver *testkit.Client) testkit.Reply {
				return leaver.Do(fmt.Sprintf("POST /accounts/%d/reset-link", chief.ID), nil)
			},
			func(leaver *testkit.Client) testkit.Reply { return leaver.Do("POST /invitations", JSON{}) },
		} {
			leaver := app.Admin(fmt.Sprintf("Leaver %d%d", i, j))
			during(t, app, func() testkit.Reply { return act(leaver) }, "UPDATE users SET "+removal+" WHERE id = $1", leaver.ID).
				Refused(http.StatusForbidden, "forbidden")
		}
	}
}
