package backup_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"example.com/laneway/internal/account"
	"example.com/laneway/internal/api"
	"example.com/laneway/internal/backup"
	"example.com/laneway/internal/testkit"
	"example.com/laneway/internal/testkit/fakegithub"
	"example.com/laneway/internal/transfer"
)

// awkward has lines that mean something in pg_restore's script, and is longer than any buffer on the way.
var awkward = "Été 東京\t'\"\n\\.\nCOPY public.users (id) FROM stdin;\nCREATE SCHEMA public;\n\\restrict key\n" + strings.Repeat("\\", 40_000)

type world struct {
	owner    *testkit.Client
	board    testkit.Board
	cardID   int64
	takenID  int64
	apiToken string
}

// fill makes one of everything: through the API, but for users and a sign-on identity.
func fill(t *testing.T, app *testkit.Instance, github *fakegithub.GitHub) world {
	t.Helper()
	owner := app.Admin("Owner")
	board := owner.NewBoard("Board")
	editor := owner.Add(board, app.User("Editor"), "editor")
	do := func(body any, route string, ids ...any) testkit.Reply {
		return owner.Do(fmt.Sprintf(route, ids...), body).OK()
	}
	create := func(body JSON, route string, ids ...any) int64 {
		return testkit.Decode[struct {
			ID int64 `json:"id"`
		}](do(body, route, ids...)).ID
	}

	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) }))
	t.Cleanup(receiver.Close)
	do(JSON{"url": receiver.URL, "format": "slack", "events": []string{"card.created", "card.moved"}}, "POST /boards/%d/webhooks", board.ID)

	cards := owner.NewCards(board.Todo, "Crème brûlée", "Child", "Archived", "Deleted")
	parent := cards[0]
	owner.Edit(parent, JSON{"description": awkward, "version": 1, "due_date": "2030-01-02"})
	owner.Edit(cards[1], JSON{"parent_id": parent})
	owner.Move(cards[1], JSON{"column_id": board.Done})
	do(nil, "POST /cards/%d/archive", cards[2])
	do(nil, "POST /cards/%d/archive", cards[3])
	do(nil, "DELETE /cards/%d", cards[3])
	owner.NewCard(board.Doing, "Swept away")
	do(JSON{"filter": JSON{"q": "swept"}}, "POST /columns/%d/bulk-archives", board.Doing)
	do(nil, "PUT /cards/%d/labels/%d", parent, owner.NewLabel(board, "Été"))
	_, season := owner.NewField(board, "Saison", "select", "Été")
	owner.Edit(parent, JSON{"fields": JSON{season: "Été"}})
	do(nil, "PUT /cards/%d/assignees/%d", parent, editor.ID)
	do(nil, "PUT /cards/%d/blockers/%d", parent, owner.NewCard(board.Todo, "Blocker").ID)
	owner.With("Idempotency-Key", "once").Do(fmt.Sprintf("POST /cards/%d/comments", parent), JSON{"body": "For @editor"}).OK()

	template := create(JSON{"name": "Été", "description": awkward}, "POST /boards/%d/card-templates", board.ID)
	schedule := create(JSON{"template_id": template, "column_id": board.Todo, "frequency": "yearly"}, "POST /boards/%d/schedules", board.ID)
	app.SQL.Exec("SELECT run_schedule($1)", schedule)

	image := testkit.PNG(t, 8, 8)
	do(nil, "GET /attachments/%d/thumbnail", owner.Attach(parent, "Été.png", image).ID)
	do(image, "PUT /me/picture")

	note := create(JSON{"title": "Note", "body": "First"}, "POST /boards/%d/notes", board.ID)
	editor.Do(fmt.Sprintf("PUT /notes/%d", note), JSON{"version": 1, "body": awkward}).OK()
	do(JSON{"version": 2, "body": awkward, "set_aside": JSON{"body": "Not chosen"}}, "PUT /notes/%d", note)
	do(nil, "PUT /notes/%d/cards/%d", note, parent)
	do(JSON{"lease": "held by the owner"}, "POST /canvases/%d/lease", create(JSON{"title": "Canvas"}, "POST /boards/%d/canvases", board.ID))
	do(nil, "POST /boards/sample")
	imported := testkit.Call[transfer.ImportReport](owner, "POST /imports", []byte("Title,Status,Assignee\nMow,To do,Zoë\n"))
	do([]byte("Title,Status,Assignee\nMow,Done,Zoë\n"), "POST /boards/%d/imports", imported.BoardID)
	do(nil, "POST /boards/%d/public-link", board.ID)

	taken := owner.NewCard(board.Doing, "Taken").ID
	do(JSON{"body": "Before it left"}, "POST /cards/%d/comments", taken)
	editor.Move(taken, JSON{"column_id": editor.NewBoard("Own").Todo})
	do(JSON{"description": "Été", "color": "teal", "join_role": "viewer"}, "PATCH /boards/%d", board.ID)
	do(nil, "PUT /boards/%d/star", board.ID)
	do(nil, "POST /views/%d/calendar-feed", create(JSON{"name": "Été", "settings": JSON{"due": "week"}}, "POST /boards/%d/views", board.ID))
	do(JSON{"rev": 1}, "PUT /boards/%d/activity/seen", board.ID)
	do(nil, "PUT /boards/%d/watch", board.ID)
	do(nil, "PUT /comments/%d/reactions/eyes", create(JSON{"body": "Seen?"}, "POST /cards/%d/comments", parent))
	app.SQL.Exec("INSERT INTO undone_moves VALUES ($1, now(), now())", parent)
	app.SQL.Exec("INSERT INTO reminders VALUES ($1, $2, 'due_today', '2999-01-01')", parent, editor.ID)

	owner.Edit(owner.NewCard(board.Todo, "Late").ID, JSON{"due_date": "2020-01-02"})
	do(JSON{"name": "Rule", "when": JSON{"type": "card.due"}, "actions": []JSON{{"type": "set_priority", "priority": "high"}}}, "POST /boards/%d/rules", board.ID)
	testkit.Eventually(t, "the rule has run", func() bool { return testkit.Value[bool](app.SQL, "SELECT EXISTS (SELECT FROM rule_runs)") })

	synced := owner.NewBoard("Synced")
	github.Add(fakegithub.Issue{Title: "From GitHub"})
	github.AddComment(1, "visitor", "From GitHub")
	do(JSON{"key": "SYNC"}, "PATCH /boards/%d", synced.ID)
	github.Add(fakegithub.Issue{Title: "SYNC-1", PullRequest: true})
	github.SetBranches("sync-1")
	do(JSON{
		"repository": fakegithub.Repository, "token": fakegithub.Token, "open_column_id": synced.Todo, "closed_column_id": synced.Done,
		"sync_comments": true, "pull_requests": true,
	}, "PUT /boards/%d/tracker", synced.ID)
	app.SQL.Exec("INSERT INTO token_paces VALUES (sha256('token'), now())")
	testkit.Eventually(t, "syncing is at rest", func() bool {
		return testkit.Value[bool](app.SQL, "SELECT synced_rev = rev AND lease IS NULL AND NOT asked FROM trackers JOIN boards ON id = board_id")
	})

	app.SQL.Exec("SELECT set_team_grant($1, $2, create_team($1, 'Team'), 'viewer')", owner.ID, board.ID)
	do(JSON{}, "POST /invitations")
	do(JSON{"frequency": "daily", "time_zone": "Europe/Berlin"}, "PUT /me/mail")
	app.SQL.Exec("INSERT INTO mails (kind, address, user_id) VALUES ('reset', $1, $2)", editor.Email, editor.ID)
	app.SQL.Exec("INSERT INTO unsubscribe_links VALUES (sha256('link'), $1)", editor.ID)
	do(nil, "POST /accounts/%d/reset-link", editor.ID)
	editor.TurnOnCodes()
	app.SQL.Exec("INSERT INTO identities VALUES ('https://provider.invalid', 'editor', $1)", editor.ID)
	app.SQL.Exec(`WITH file AS (INSERT INTO files (size, sha256) VALUES (1, sha256('x')) RETURNING id), object AS (INSERT INTO unused_objects DEFAULT VALUES)
		INSERT INTO file_chunks SELECT id, 0, 'x' FROM file`)
	app.Anonymous().Do("POST /auth/login", JSON{"email": editor.Email, "password": "not the password"})
	token := testkit.Decode[account.CreatedToken](do(JSON{"name": "Script", "scope": "write"}, "POST /tokens"))
	return world{owner: owner, board: board, cardID: parent, takenID: taken, apiToken: token.Secret}
}

func TestRoundTrip(t *testing.T) {
	t.Parallel()
	github := fakegithub.Start(t)
	app := testkit.StartFresh(t, github.Configure)
	w := fill(t, app, github)
	cardBefore := w.owner.Card(w.cardID)
	stop(app)
	source, analyst := app.DatabaseURL, newRoleName()
	addAnalyst(t, source, analyst, w.owner.Email)

	// This owner has another name, and none of the rights of the first.
	role := newRoleName()
	execute(t, source, fmt.Sprintf("CREATE ROLE %s LOGIN PASSWORD 'secret'; GRANT %[1]s TO CURRENT_USER", role))
	target := as(t, testkit.EmptyDatabase(t, "OWNER "+role), role, "secret")
	path := save(t, source)

	want, wantSchema := contents(t, source), rereadSchema(t, source)
	// A new table fails here until fill gives it a row. Two are empty once the server is at rest.
	for _, table := range testkit.Column[string](testkit.Connect(t, source), `
		SELECT tablename::text FROM pg_tables WHERE schemaname = 'public' AND tablename NOT IN ('presence', 'waiting_issues')
		UNION SELECT 'river.river_job'`) {
		testkit.Equal(t, table+" has rows", len(want[table]) > 0, true)
	}
	// These are all that a restore changes.
	want["analysts"] = nil
	want["credentials"] = slices.DeleteFunc(want["credentials"], func(row string) bool { return strings.Contains(row, `"kind": "session"`) })
	const otherSecrets, signingKey = "SELECT (to_jsonb(s) - 'signing_key')::text FROM secrets s", "SELECT signing_key::text FROM secrets"
	want["secrets"] = []string{value[string](t, source, otherSecrets)}

	for _, replace := range []bool{false, true} {
		restored := mustRestore(t, target, path, replace)
		testkit.Equal(t, "counts", []int{int(restored.Users), int(restored.Boards), int(restored.Cards)}, []int{2, len(want["boards"]), len(want["cards"])})
		testkit.Equal(t, "analysts left out", restored.LeftOut, []backup.Analyst{{Login: analyst, Email: w.owner.Email, RoleExists: true}})
		testkit.Equal(t, "what it adds to the audit log", takeBackEntries(t, target), "backup.restored analyst.removed")
		got := contents(t, target)
		got["secrets"] = []string{value[string](t, target, otherSecrets)}
		testkit.Equal(t, "contents", got, want)
		testkit.Equal(t, "schema", schema(t, target), wantSchema)
	}
	testkit.Equal(t, "the same signing key", value[string](t, target, signingKey) == value[string](t, source, signingKey), false)
	testkit.Equal(t, "cards have statistics", value[bool](t, target, "SELECT EXISTS (SELECT FROM pg_stats WHERE tablename = 'cards')"), true)

	app = testkit.StartOn(t, target, github.Configure)
	w.owner.On(app).Do("GET /me", nil).Refused(http.StatusUnauthorized, "unauthenticated")
	script := app.Anonymous()
	script.Token = w.apiToken
	testkit.Equal(t, "the card, read with an API token", script.Card(w.cardID), cardBefore)

	owner := app.SignIn(w.owner.Email, testkit.Password)
	socket, _ := owner.Watch(w.board.ID)
	added := owner.NewCard(w.board.Todo, "After")
	testkit.Equal(t, "the announced cards", socket.Next("changed").CardIDs, []int64{added.ID})
	owner.Move(w.cardID, JSON{"column_id": w.board.Doing})
	testkit.Equal(t, "found without accents", testkit.TitlesOf(owner.Cards(w.board.Doing, "q=CREME")), []string{"Crème brûlée"})
	twin := owner.Do(fmt.Sprintf("POST /boards/%d/labels", w.board.ID), JSON{"name": "éTÉ"})
	testkit.Equal(t, "a label's twin in another case", twin.Status, http.StatusConflict)
	restoredCopy := testkit.Call[api.CardDetail](owner, fmt.Sprintf("POST /boards/%d/taken-cards/%d/restore", w.board.ID, w.takenID), nil)
	testkit.Equal(t, "the taken card", fmt.Sprint(restoredCopy.Title, " ", restoredCopy.CommentCount), "Taken 1")
	testkit.Equal(t, "set aside", testkit.Column[string](app.SQL, "SELECT body FROM revisions WHERE set_aside"), []string{"Not chosen"})

	// Syncing takes the job queue, and the key that opens the token.
	github.Add(fakegithub.Issue{Title: "After the restore"})
	owner.Do(fmt.Sprintf("POST /boards/%d/tracker/sync", testkit.Value[int64](app.SQL, "SELECT board_id FROM trackers")), nil).OK()
	testkit.Eventually(t, "the new issue is a card", func() bool { return testkit.Value[int](app.SQL, "SELECT count(*) FROM issue_links") == 2 })
	app.SQL.CheckInvariants()
}

// takeBackEntries removes the audit entries that commands made, and their ids, and returns their types.
func takeBackEntries(t *testing.T, url string) string {
	t.Helper()
	types := value[string](t, url, "SELECT string_agg(subject || '.' || action, ' ' ORDER BY id) FROM audit_log WHERE source = 'command'")
	execute(t, url, `
		SELECT setval('audit_log_id_seq', min(id) - 1) FROM audit_log WHERE source = 'command';
		DELETE FROM audit_log WHERE source = 'command'`)
	return types
}

func TestBackupBesideWritersIsOneSnapshot(t *testing.T) {
	app, owner, board := testkit.StartFreshWithBoard(t)
	owner.NewCard(board.Todo, "Before")

	saved, written := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(written)
		for {
			select {
			case <-saved:
				return
			default:
				owner.Move(owner.NewCard(board.Todo, "During").ID, JSON{"column_id": board.Doing})
			}
		}
	}()
	path := func() string {
		defer func() { close(saved); <-written }()
		return save(t, app.DatabaseURL)
	}()

	target := testkit.EmptyDatabase(t, "")
	restored := mustRestore(t, target, path, false)
	testkit.Equal(t, "has the card from before", restored.Cards > 0, true)
	testkit.Connect(t, target).CheckInvariants()
}
