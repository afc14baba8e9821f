package savedview_test

import (
	"fmt"
	"net/http"
	"testing"

	"example.com/laneway/internal/account"
	"example.com/laneway/internal/api"
	"example.com/laneway/internal/team"
	"example.com/laneway/internal/testkit"
)

func TestViewsOfABoard(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	editor, viewer := owner.Add(board, app.User("Editor"), "editor"), owner.Add(board, app.User("Viewer"), "viewer")
	path := viewsOf(board)

	own := save(viewer, path, JSON{"name": "Own", "settings": JSON{"assignee": []string{"me"}}})
	edit(viewer, own, JSON{"shared": true}).Refused(http.StatusForbidden, "forbidden")
	edit(owner, own, JSON{"name": "Seen"}).Refused(http.StatusNotFound, "not_found")
	socket := viewer.Socket()
	shared := save(owner, path, JSON{"name": "Shared", "settings": JSON{}, "shared": true})
	socket.Next("user_changed")
	testkit.Equal(t, "listed", []string{names(owner, path), names(viewer, path)}, []string{"[Shared]", "[Own Shared]"})

	edit(editor, shared, JSON{"shared": false}).OK()
	testkit.Equal(t, "kept by whoever stopped sharing it", []string{names(owner, path), names(editor, path)}, []string{"[]", "[Shared]"})

	label := fmt.Sprint(owner.NewLabel(board, "Bug"))
	field, id := owner.NewField(board, "Size", "select", "Small")
	settings := api.ViewSettings{Sort: api.Sort("-field:" + id), Layout: "table", TableColumns: []api.TableColumn{"due", api.TableColumn("field:" + id)}}
	settings.Labels = []api.IDOrNone{api.IDOrNone(label)}
	settings.Fields = []api.FieldMatch{api.FieldMatch(fmt.Sprintf("%s:%d", id, field.Options[0].ID))}
	settings.Not = []api.FilterName{api.FilterName("field:" + id)}
	view := save(owner, path, JSON{"name": "Sized", "settings": settings})
	testkit.Equal(t, "saved", view.Settings, settings)

	_, cost := owner.NewField(board, "Cost", "number")
	for _, wrong := range []JSON{{"field": []string{cost + ":today"}}, {"team": []string{"mine"}}, {"sort": "colour"}} {
		edit(owner, view, JSON{"settings": wrong}).Refused(http.StatusUnprocessableEntity, "invalid")
	}

	owner.Do("DELETE /fields/"+id, nil).OK()
	view = list(owner, path)[0]
	left := api.ViewSettings{Filter: api.Filter{Labels: settings.Labels}, Layout: "table", TableColumns: settings.TableColumns[:1]}
	testkit.Equal(t, "without its field", []any{view.Incomplete, view.Settings}, []any{true, left})
	owner.Do("POST /fields/"+id+"/restore", nil).OK()
	view = list(owner, path)[0]
	testkit.Equal(t, "with its field again", []any{view.Incomplete, view.Settings}, []any{false, settings})

	app.SQL.Exec("SELECT create_saved_view($1, $2, 'More', '{}', false, NULL) FROM generate_series(2, 100)", owner.ID, board.ID)
	owner.Do("POST "+path, JSON{"name": "Too many", "settings": JSON{}}).Refused(http.StatusConflict, "too_many")
}

func TestViewsAcrossBoards(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	member, outsider := app.User("Member"), app.User("Outsider")
	teamID := testkit.Call[team.Team](owner, "POST /teams", JSON{"name": "Team"}).ID
	owner.Do(fmt.Sprintf("PUT /teams/%d/members/%d", teamID, member.ID), nil).OK()

	body := JSON{"name": "Late", "settings": JSON{"due": "overdue", "board": []string{fmt.Sprint(board.ID)}}, "team_id": teamID}
	outsider.Do("POST /views", body).Refused(http.StatusForbidden, "forbidden")
	view := save(owner, "/views", body)
	seen := list(member, "/views")[0]
	testkit.Equal(t, "incomplete, and editable", []bool{view.Incomplete, view.CanEdit, seen.Incomplete, seen.CanEdit}, []bool{false, true, true, false})
	edit(member, view, JSON{"name": "Mine"}).Refused(http.StatusForbidden, "forbidden")
	edit(outsider, view, JSON{"name": "Mine"}).Refused(http.StatusNotFound, "not_found")
	for _, wrong := range []JSON{{"shared": true}, {"settings": JSON{"label": []string{"1"}}}, {"settings": JSON{"layout": "table"}}} {
		edit(owner, view, wrong).Refused(http.StatusUnprocessableEntity, "invalid")
	}

	script := app.Anonymous()
	script.Token = testkit.Call[account.CreatedToken](owner, "POST /tokens", JSON{"name": "Script", "scope": "write", "board_ids": []int64{board.ID}}).Secret
	edit(script, view, JSON{"name": "Scripted"}).Refused(http.StatusNotFound, "not_found")

	edit(owner, save(member, "/views", JSON{"name": "Theirs", "settings": JSON{}, "team_id": teamID}), JSON{"name": "Renamed"}).OK()
	owner.Do(fmt.Sprintf("DELETE /teams/%d", teamID), nil).OK()
	testkit.Equal(t, "once the team has gone", []string{names(owner, "/views"), names(member, "/views")}, []string{"[Late]", "[Renamed]"})
}
