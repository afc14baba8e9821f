package server_test

import (
	"fmt"
	"regexp"

	"github.com/jackc/pgx/v5"

	"example.com/laneway/internal/account"
	"example.com/laneway/internal/testkit"
)

var placeholder = regexp.MustCompile(`\{\w+\}`)

// A world is one of everything, all named Secret, on boards where the user has a given rank.
type world struct {
	app *testkit.Instance
	// maker is an admin, and owns the boards. Their id is {member}, and the user's is {user}.
	maker *testkit.Client
	rank  rank
	ids   map[string]any
}

// fill puts the ids of the world's things into a text.
func (w world) fill(text string) string { return fillIn(w.ids, text) }

// create names the id that a SQL expression returns.
func (w world) create(name, expression string) {
	w.ids[name] = testkit.Value[int64](w.app.SQL, "SELECT "+w.fill(expression), pgx.QueryExecModeExec) // no text comes twice, so none is prepared
}

func newWorld(app *testkit.Instance, maker *testkit.Client, userID int64, role rank) world {
	ids := map[string]any{"member": maker.ID, "version": 1}
	w := world{app: app, maker: maker, rank: role, ids: ids}
	create := w.create

	create("board", "create_board({member}, 'Secret')")
	create("column", "create_column({member}, {board}, 'Secret')")
	create("doneColumn", "create_column({member}, {board}, 'Secret', 'done')")
	create("label", "create_label({member}, {board}, 'Secret')")
	create("card", "create_card({member}, {column}, 'Secret', 'Secret')")
	create("child", "create_card({member}, {column}, 'Secret')")
	for _, name := range []string{"note", "archivedNote"} {
		create(name, "create_note({member}, {board}, 'Secret', 'Secret')")
	}
	for _, name := range []string{"canvas", "archivedCanvas"} {
		create(name, `create_canvas({member}, {board}, 'Secret', '{"nodes": [], "edges": []}')`)
	}
	create("ownComment", "add_comment({member}, {card}, 'Secret')")
	create("archivedBoard", "create_board({member}, 'Secret')")
	create("archivedColumn", "create_column({member}, {board}, 'Secret')")
	create("archivedCard", "create_card({member}, {column}, 'Secret')")
	create("takenCard", "create_card({member}, {column}, 'Secret')")
	create("taker", "create_user('taker{board}@example.com', 'Taker {board}', '', false)")
	app.SQL.Exec(fillIn(ids, `
		SELECT set_member({member}, {board}, {taker}, 'editor');
		SELECT move_card({taker}, {takenCard}, create_column({taker}, create_board({taker}, 'Secret'), 'Secret'))`))

	ids["user"], ids["role"] = userID, roleNames[role]
	app.SQL.Exec(fillIn(ids, `
		INSERT INTO members SELECT id, {user}, nullif('{role}', '')::board_role FROM boards WHERE id IN ({board}, {archivedBoard}) AND '{role}' <> '';
		UPDATE cards SET parent_id = {card} WHERE id = {child};
		UPDATE comments SET author_id = {user} WHERE id = {ownComment};
		INSERT INTO inbox_items (user_id, board_id, card_id, kind) VALUES ({user}, {board}, {card}, 'assignment');
		SELECT connect_tracker({member}, {board}, jsonb_build_object('provider', 'github', 'server_url', '', 'host', 'github', 'id', 1, 'name', 'Secret/Secret'), '',
		                       jsonb_build_object('open_column_id', {column}, 'closed_column_id', {doneColumn}));
		UPDATE trackers SET paused_until = now() + interval '1 day' WHERE board_id = {board};
		INSERT INTO leases VALUES ({canvas}, 'held', {user}, now() + interval '1 hour');
		SELECT set_note_archived({member}, {archivedNote}, true), set_canvas_archived({member}, {archivedCanvas}, true);
		SELECT archive_card({member}, {archivedCard}), set_column_archived({member}, {archivedColumn}, true),
		       set_board_archived({member}, {archivedBoard}, true)`))

	// It is paused, so that nothing is sent.
	ids["webhook"] = testkit.Value[int64](app.SQL, `INSERT INTO webhooks (board_id, url, sealed_secret, paused, vouched_by)
		VALUES ($1, 'https://receiver.invalid/Secret', 'Secret', true, (SELECT min(user_id) FROM members WHERE board_id = $1 AND role = 'owner')) RETURNING id`, ids["board"])
	ids["delivery"] = testkit.Value[int64](app.SQL, `INSERT INTO webhook_deliveries (webhook_id, event)
		VALUES ($1, '{"data": {"card": {"title": "Secret"}}}') RETURNING id`, ids["webhook"])
	ids["ownToken"] = testkit.Value[int64](app.SQL, `INSERT INTO credentials (user_id, kind, name, secret_hash, expires_at)
		VALUES ($1, 'read', 'Own', uuid_send(gen_random_uuid()), now() + interval '1 day') RETURNING id`, userID)
	create("colleague", "create_user('colleague{board}@example.com', 'Colleague {board}', '', false)")
	create("leaver", "create_user('leaver{board}@example.com', 'Leaver {board}', '', false)")
	ids["reset"] = fillIn(ids, "reset{board}")
	// A changed password's hash is slow to check, so the user gets the quick one back.
	app.SQL.Exec(fillIn(ids, `
		UPDATE users SET deactivated_at = now() WHERE id = {leaver};
		INSERT INTO reset_links (user_id, secret_hash, made_by) VALUES ({colleague}, sha256('{reset}'), {member});
		UPDATE users SET password_hash = (SELECT password_hash FROM users WHERE id = {member}) WHERE id = {user}`))
	invitation := testkit.Call[account.CreatedInvitation](maker, "POST /invitations", JSON{})
	ids["invitation"], ids["token"] = invitation.ID, invitation.Token
	create("invitingBoard", "create_board({member}, 'Inviting')")
	ids["boardToken"] = testkit.Call[account.CreatedInvitation](maker, "POST /invitations", JSON{"board_id": ids["invitingBoard"]}).Token
	for _, populate := range populators {
		populate(w)
	}
	return w
}

func fillIn(ids map[string]any, text string) string {
	return placeholder.ReplaceAllStringFunc(text, func(word string) string { return fmt.Sprint(ids[word[1:len(word)-1]]) })
}

// fingerprint changes with any write to any board. A deleted board is purged in its own time.
func fingerprint(app *testkit.Instance) string {
	return testkit.Value[string](app.SQL, "SELECT concat_ws(' ', count(*), sum(rev), (SELECT count(*) FROM invitations)) FROM boards WHERE deleted_at IS NULL")
}
