package transfer_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"example.com/laneway/internal/account"
	"example.com/laneway/internal/api"
	"example.com/laneway/internal/card"
	"example.com/laneway/internal/testkit"
	"example.com/laneway/internal/transfer"
)

var crew = []byte(`{"name":"Crew","lists":[{"id":"l","name":"To do"}],
	"members":[{"id":"1","fullName":"The Boss","username":"owner"},{"id":"2","fullName":"Lee, Ann","username":"ann_lee"},
		{"id":"3","fullName":"Bö"},{"id":"4","fullName":"Twin","username":"t1"},{"id":"5","fullName":"Twin","username":"t2"},{"id":"6","fullName":"Visitor"}],
	"cards":[{"id":"a","idList":"l","name":"Mow","pos":1,"idMembers":["1","2","3"]},{"id":"b","idList":"l","name":"Rake","pos":2,"idMembers":["2"]},
		{"id":"c","idList":"l","name":"Sow","pos":3,"idMembers":["5"]}],
	"actions":[{"type":"commentCard","date":"2026-03-02T10:00:00Z","memberCreator":{"fullName":"Lee, Ann","username":"ann_lee"},"data":{"card":{"id":"a"},"text":"Done soon"}},
		{"type":"createCard","date":"2026-03-01T10:00:00Z","memberCreator":{"fullName":"Lee, Ann","username":"ann_lee"},"data":{"card":{"id":"a"},"list":{"id":"l"}}}]}`)

func describePeople(people []transfer.ImportedPerson) []string {
	return api.Map(people, func(p transfer.ImportedPerson) string {
		text := fmt.Sprint(p.Name, " ", p.Cards, p.Comments, p.Actions)
		if p.UserID != nil {
			return text + " matched"
		} else if p.Suggestion != nil {
			return text + " @" + p.Suggestion.Handle
		}
		return text
	})
}

func importedPeople(as *testkit.Client, boardID int64) []string {
	as.T.Helper()
	return describePeople(testkit.Call[transfer.ImportedPeople](as, fmt.Sprintf("GET /boards/%d/imported-people", boardID), nil).People)
}

func matchPeople(as *testkit.Client, boardID int64, matches ...JSON) testkit.Reply {
	as.T.Helper()
	return as.Do(fmt.Sprintf("POST /boards/%d/imported-people/match", boardID), JSON{"matches": matches})
}

func assignedTo(as *testkit.Client, board api.Board, who string) string {
	as.T.Helper()
	return strings.Join(testkit.TitlesOf(as.Cards(board.Columns[0].ID, "assignee="+url.QueryEscape(who))), " ")
}

func TestPreviewSuggestsAccountsAndImportMatchesThoseChosen(t *testing.T) {
	app, owner := start(t)
	ann, bo := app.User("Ann Lee"), app.User("Bo")
	app.SQL.Exec("SELECT create_user(n || '@example.org', name, '', false) FROM unnest('{Twin, Twin, Visitor}'::text[]) WITH ORDINALITY AS u (name, n)")
	app.SQL.Exec("UPDATE users SET is_guest = true WHERE name = 'Visitor'")

	preview := testkit.Call[transfer.ImportPreview](owner, "POST /imports/preview", crew)
	testkit.Equal(t, "people", describePeople(preview.People),
		[]string{"Lee, Ann 2 1 1 @ann-lee", "Bö 1 0 0 @bo", "The Boss 1 0 0 matched", "Twin (t2) 1 0 0", "Twin 0 0 0", "Visitor 0 0 0"})
	checkWarnings(t, preview.Warnings, "under Members. (3 cards: “Mow”, “Rake”, “Sow”)")

	_, board := importBoard(owner, "", crew)
	testkit.Equal(t, "unasked", fmt.Sprint(len(board.Members), assignedTo(owner, board, "me")), "1Mow")

	choose := func(people string) string { return "people=" + url.QueryEscape(people) }
	_, board = importBoard(owner, choose(fmt.Sprintf(`{"Lee, Ann":%d,"Bö":%q,"Twin (t2)":%[1]d,"The Boss":null}`, ann.ID, bo.Email)), crew)
	testkit.Equal(t, "chosen", []string{assignedTo(ann, board, "me"), assignedTo(bo, board, "me"), assignedTo(owner, board, "me")}, []string{"Mow Rake Sow", "Mow", ""})
	testkit.Equal(t, "authors", testkit.Value[int](app.SQL, "SELECT count(author_id) FROM comments"), 0)

	owner.Do("POST /imports?"+choose(`{"Nobody":1}`), crew).Refused(http.StatusUnprocessableEntity, "unreadable_file")
	for _, bad := range []string{`{"Bö":9999}`, `{"Bö":"no address"}`, `{"Bö":[]}`, `[]`} {
		owner.Do("POST /imports?"+choose(bad), crew).Refused(http.StatusUnprocessableEntity, "invalid")
	}
	testkit.Equal(t, "boards", boardCount(app), 2)
}

func TestNamesAreFilteredMatchedLaterAndClaimedOnlyByThePerson(t *testing.T) {
	app, owner := start(t)
	ann := app.User("Ann Lee")
	_, board := importBoard(owner, "", crew)
	mow := owner.Cards(board.Columns[0].ID, "")[0].ID
	claim := func(as *testkit.Client) testkit.Reply {
		return as.Do(fmt.Sprintf("POST /boards/%d/imported-people/claim", board.ID), JSON{"name": "Lee, Ann"})
	}
	author := func() string {
		return testkit.Call[card.CommentPage](owner, fmt.Sprintf("GET /cards/%d/comments", mow), nil).Comments[0].AuthorName
	}

	testkit.Equal(t, "filters", []string{assignedTo(owner, board, "name:lee  ann"), assignedTo(owner, board, "me,name:Twin (t2)"), assignedTo(owner, board, "name:Nobody")},
		[]string{"Mow Rake", "Mow Sow", ""})
	testkit.Equal(t, "reversed", testkit.TitlesOf(owner.Cards(board.Columns[0].ID, "not=assignee&assignee=name:B%C3%B6")), []string{"Rake", "Sow"})
	token := testkit.Call[account.CreatedToken](owner, "POST /tokens", JSON{"name": "Script", "scope": "write", "board_ids": []int64{board.ID}})
	testkit.Equal(t, "suggested to an owner, and to their limited token",
		[]string{importedPeople(owner, board.ID)[1], importedPeople(owner.With("Authorization", "Bearer "+token.Secret), board.ID)[1]},
		[]string{"Lee, Ann 2 1 1 @ann-lee", "Lee, Ann 2 1 1"})

	matchPeople(owner, board.ID, JSON{"name": "Lee, Ann", "user_id": ann.ID}, JSON{"name": "Nobody"}).Refused(http.StatusUnprocessableEntity, "invalid")
	testkit.Equal(t, "members after a refusal", testkit.Value[int](app.SQL, "SELECT count(*) FROM members"), 1)
	matchPeople(owner, board.ID, JSON{"name": "Lee, Ann", "user_id": ann.ID}).OK()
	testkit.Equal(t, "matched", []string{assignedTo(ann, board, "me"), fmt.Sprint(owner.Card(mow).OldAssignees), author()}, []string{"Mow Rake", "[Bö]", "Lee, Ann"})
	event := testkit.Call[card.HistoryPage](owner, fmt.Sprintf("GET /cards/%d/history", mow), nil).Events[0]
	testkit.Equal(t, "history", []string{event.ActorName, event.Field, *event.To}, []string{"Owner", "assignee", "Ann Lee"})
	if seen := ann.Do(fmt.Sprintf("GET /boards/%d/imported-people", board.ID), nil).OK().Body; strings.Contains(string(seen), "username") {
		t.Errorf("an editor sees %s", seen)
	}

	claim(owner).Refused(http.StatusForbidden, "forbidden")
	claim(ann).OK()
	testkit.Equal(t, "claimed", []string{author(), fmt.Sprint(*owner.Card(mow).CreatedBy), importedPeople(ann, board.ID)[0]},
		[]string{"Ann Lee", fmt.Sprint(ann.ID), "Lee, Ann 0 0 0 matched"})
	testkit.Equal(t, "history under the name", testkit.Value[int](app.SQL, "SELECT count(actor_name) FROM card_events"), 0)

	other := owner.NewBoard("Other")
	owner.Move(mow, JSON{"column_id": other.Todo})
	testkit.Equal(t, "on the card's next board", importedPeople(owner, other.ID), []string{"Bö 1 0 0"})
}

func TestInvitedPersonGetsTheirCardsOnJoining(t *testing.T) {
	app, _ := start(t)
	admin := app.Admin("Admin")
	_, board := importBoard(admin, "people="+url.QueryEscape(`{"Lee, Ann":"ann@example.org"}`), crew)
	invitation := testkit.Call[account.CreatedInvitation](admin, "POST /invitations", JSON{"board_id": board.ID})

	const password = "a long enough password"
	app.Anonymous().Do("POST /auth/register", JSON{"invitation": invitation.Token, "email": "Ann@example.org", "name": "Ann", "password": password}).OK()
	testkit.Equal(t, "her cards", assignedTo(app.SignIn("ann@example.org", password), board, "me"), "Mow Rake")

	matchPeople(admin, board.ID, JSON{"name": "Bö", "email": "late@example.org"}).OK()
	app.SQL.Exec("SELECT create_user('late@example.org', 'Late', '', false)")
	testkit.Equal(t, "one who only signed up", importedPeople(admin, board.ID)[0], "Bö 1 0 0 @late")
}

func TestManyCardsAreMatchedAndClaimedInChunks(t *testing.T) {
	app, owner := start(t)
	_, board := importBoard(owner, "", []byte("Title,Status,Assignee,Creator,Created\n"+strings.Repeat("Mow,To do,Ann,Ann,2026-03-01\n", 1001)))
	matchPeople(owner, board.ID, JSON{"name": "Ann", "user_id": owner.ID}).OK()
	owner.Do(fmt.Sprintf("POST /boards/%d/imported-people/claim", board.ID), JSON{"name": "Ann"}).OK()
	testkit.Equal(t, "cards, and the writes that assigned them", testkit.Value[string](app.SQL, `SELECT format('%s %s', count(*), count(DISTINCT rev))
		FROM cards c JOIN changes ON card_id = c.id AND field = 'assignee_ids' WHERE old_assignees = '{}' AND created_by IS NOT NULL`), "1001 3")
}
