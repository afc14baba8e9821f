package attachment_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"

	"example.com/laneway/internal/activity"
	"example.com/laneway/internal/api"
	"example.com/laneway/internal/attachment"
	"example.com/laneway/internal/card"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/testkit"
)

func fileHistory(c *testkit.Client, cardID int64) (lines []string) {
	text := func(value *string) string {
		if value == nil {
			return ""
		}
		return *value
	}
	for _, e := range slices.Backward(testkit.Decode[card.HistoryPage](do(c, nil, "GET /cards/%d/history", cardID)).Events) {
		if e.Field == "attachment" || e.Field == "cover" {
			lines = append(lines, fmt.Sprintf("%s %s>%s", e.Field, text(e.From), text(e.To)))
		}
	}
	return lines
}

func TestACardsFilesAreLiveAndRecorded(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	id := owner.NewCard(board.Todo, "Card").ID
	socket, rev := owner.Add(board, app.User("Viewer"), "viewer").Watch(board.ID)
	expect := func(what string, count int32, cover *int64) {
		t.Helper()
		seen := socket.Expect("changed").Cards[0]
		testkit.Equal(t, "count and cover "+what, []any{seen.AttachmentCount, seen.CoverID}, []any{count, cover})
	}

	first := owner.Attach(id, "a.png", testkit.PNG(t, 30, 20))
	testkit.Equal(t, "the image", []any{first.MediaType, *first.Width, *first.Height, first.CreatedByName}, []any{"image/png", int32(30), int32(20), "Owner"})
	expect("after an upload", 1, nil)
	second := owner.Attach(id, "b.png", testkit.PNG(t, 1, 1))
	expect("after another", 2, nil)
	for _, cover := range []*int64{&second.ID, &first.ID} {
		do(owner, JSON{"attachment_id": cover}, "PUT /cards/%d/cover", id).OK()
		expect("after choosing one", 2, cover)
	}
	do(owner, JSON{"name": "c.png"}, "PATCH /attachments/%d", first.ID).OK()
	expect("after renaming", 2, &first.ID)
	for range 2 {
		do(owner, nil, "DELETE /attachments/%d", first.ID).OK()
	}
	expect("after removing", 1, nil)
	content(owner, first.ID).Refused(http.StatusNotFound, "not_found")
	do(owner, nil, "POST /attachments/%d/restore", first.ID).OK()
	expect("after undoing that", 2, &first.ID)
	do(owner, nil, "DELETE /cards/%d/cover", id).OK()
	expect("with no cover", 2, nil)

	testkit.Equal(t, "history", fileHistory(owner, id), []string{
		"attachment >a.png", "attachment >b.png", "cover >b.png", "cover b.png>a.png", "attachment a.png>c.png",
		"attachment c.png>", "cover c.png>", "attachment >c.png", "cover >c.png", "cover c.png>",
	})
	events := testkit.Decode[struct{ Events []struct{ Type string } }](do(owner, nil, "GET /boards/%d/activity", board.ID)).Events
	testkit.Equal(t, "activity", testkit.Tally(api.Map(events, func(e struct{ Type string }) string { return e.Type })), map[string]int{"card.created": 1, "card.updated": 8})
	changed := testkit.Decode[activity.ChangedCards](do(owner, nil, "GET /boards/%d/changes?since=%d", board.ID, rev))
	testkit.Equal(t, "changed cards", testkit.IDsOf(changed.Cards), []int64{id})

	note := testkit.Decode[struct{ ID int64 }](do(owner, JSON{"title": "Note"}, "POST /boards/%d/notes", board.ID)).ID
	socket.Expect("changed")
	onNote := testkit.Decode[attachment.Attachment](do(owner, []byte("text"), "POST /notes/%d/attachments?name=n.txt", note))
	testkit.Equal(t, "announced notes", socket.Expect("changed").NoteIDs, []int64{note})
	testkit.Equal(t, "the note's files", testkit.Decode[attachment.AttachmentList](do(owner, nil, "GET /notes/%d/attachments", note)).Attachments, []attachment.Attachment{onNote})

	text, other := owner.Attach(id, "t.txt", []byte("text")), owner.NewCard(board.Doing, "Other").ID
	do(owner, JSON{"attachment_id": text.ID}, "PUT /cards/%d/cover", id).Refused(http.StatusUnprocessableEntity, "invalid")
	do(owner, JSON{"attachment_id": first.ID}, "PUT /cards/%d/cover", other).Refused(http.StatusNotFound, "not_found")
	for _, name := range []string{"../a", `a\b`, "a\r\nb", "..", " ", "\u202efdp.exe"} {
		do(owner, JSON{"name": name}, "PATCH /attachments/%d", text.ID).Refused(http.StatusUnprocessableEntity, "invalid")
	}
	do(owner, nil, "POST /cards/%d/archive", id).OK()
	do(owner, nil, "DELETE /attachments/%d", text.ID).Refused(http.StatusConflict, "archived")
	content(owner, text.ID).OK()

	// Whatever holds a file takes it along, and the sweep then finds the bytes unused.
	inColumn, onBoard := owner.Attach(other, "column", []byte("x")), owner.Attach(owner.NewCard(board.Done, "Last").ID, "board", []byte("x"))
	for _, holder := range []struct {
		path string
		file int64
	}{
		{fmt.Sprint("/cards/", id), text.ID}, {fmt.Sprint("/notes/", note), onNote.ID},
		{fmt.Sprint("/columns/", board.Doing), inColumn.ID}, {fmt.Sprint("/boards/", board.ID), onBoard.ID},
	} {
		owner.Do("POST "+holder.path+"/archive", nil).OK()
		owner.Do("DELETE "+holder.path, nil).OK()
		content(owner, holder.file).Refused(http.StatusNotFound, "not_found")
		testkit.Eventually(t, "the file of "+holder.path+" is let go", func() bool {
			return testkit.Value[bool](app.SQL, "SELECT NOT EXISTS (SELECT FROM attachments WHERE id = $1)", holder.file)
		})
	}
}

func TestFilesOfComments(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	commenter, editor := owner.Add(board, app.User("Commenter"), "commenter"), owner.Add(board, app.User("Editor"), "editor")
	id, other := owner.NewCard(board.Todo, "Card").ID, owner.NewCard(board.Todo, "Other").ID
	draft := func(name string) int64 {
		return testkit.Decode[attachment.Attachment](do(commenter, []byte(name), "POST /cards/%d/attachments?for_comment=true&name=%s", id, name)).ID
	}
	linking := func(file int64) JSON { return JSON{"body": fmt.Sprintf("See ![it](attachment:%d)", file)} }

	first, second := draft("first"), draft("second")
	testkit.Equal(t, "drafts, to their sender", namesOn(commenter, id), []string{"first", "second"})
	do(editor, linking(first), "POST /cards/%d/comments", id).OK()
	do(commenter, linking(first), "POST /cards/%d/comments", other).OK()
	testkit.Equal(t, "after links from someone else, and from another card", namesOn(owner, id), nil)
	content(owner, first).Refused(http.StatusNotFound, "not_found")
	do(owner, nil, "DELETE /attachments/%d", first).Refused(http.StatusNotFound, "not_found")

	comment := testkit.Decode[card.Comment](do(commenter, linking(first), "POST /cards/%d/comments", id)).ID
	testkit.Equal(t, "the file's comment", *filesOf(owner, id)[0].CommentID, comment)
	testkit.Equal(t, "the card's count", owner.Card(id).AttachmentCount, 1)
	do(editor, nil, "DELETE /attachments/%d", first).Refused(http.StatusForbidden, "forbidden")
	do(commenter, linking(second), "PATCH /comments/%d", comment).OK()
	testkit.Equal(t, "after an edit", namesOn(owner, id), []string{"second"})
	testkit.Equal(t, "history", fileHistory(owner, id), nil)
	do(commenter, JSON{"name": "renamed"}, "PATCH /attachments/%d", second).OK()
	do(owner, nil, "DELETE /attachments/%d", second).OK()
	do(owner, nil, "POST /attachments/%d/restore", second).OK()
	do(commenter, nil, "DELETE /comments/%d", comment).OK()
	testkit.Equal(t, "after deleting the comment", namesOn(commenter, id), []string{"first"})

	kept, removed := owner.Attach(id, "kept", []byte("x")).ID, owner.Attach(id, "removed", []byte("x")).ID
	do(owner, nil, "DELETE /attachments/%d", removed).OK()
	app.SQL.Exec("UPDATE attachments SET created_at = created_at - age, drafted_at = drafted_at - age, removed_at = removed_at - age FROM (VALUES (interval '8 days')) v (age)")
	fresh := draft("fresh")
	testkit.Check(t, dbgen.New(app.SQL.Pool).ExpiredDelete(t.Context()))
	testkit.Equal(t, "after a week", testkit.Column[int64](app.SQL, "SELECT id FROM attachments ORDER BY id"), []int64{kept, fresh})
}

func TestFilesFollowTheirCard(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	editor, stranger := owner.Add(board, app.User("Editor"), "editor"), app.User("Stranger")
	elsewhere := editor.NewBoard("Elsewhere")
	editor.Add(elsewhere, stranger, "viewer")
	id, image := owner.NewCard(board.Todo, "Card").ID, testkit.PNG(t, 4, 4)
	cover := owner.Attach(id, "cover.png", image)
	do(owner, JSON{"attachment_id": cover.ID}, "PUT /cards/%d/cover", id).OK()
	const text = "![a](attachment:%d) [b](attachment:%[1]d) attachment:999 attachment:"
	owner.Edit(id, JSON{"version": 1, "description": fmt.Sprintf(text, cover.ID)})
	log := testkit.Decode[attachment.Attachment](do(owner, []byte("log"), "POST /cards/%d/attachments?for_comment=true&name=log", id))
	do(owner, JSON{"body": fmt.Sprintf("[log](attachment:%d)", log.ID)}, "POST /cards/%d/comments", id).OK()
	total := cover.Size + log.Size

	// Naming the file on a card that one can see gives no access to it.
	editor.Edit(editor.NewCard(elsewhere.Todo, "Bait").ID, JSON{"version": 1, "description": fmt.Sprintf(text, cover.ID)})
	content(stranger, cover.ID).Refused(http.StatusNotFound, "not_found")

	moved := editor.Move(id, JSON{"column_id": elsewhere.Todo})
	testkit.Equal(t, "count and cover", []any{moved.AttachmentCount, *moved.CoverID}, []any{int32(2), cover.ID})
	testkit.Equal(t, "bytes on each board", []int64{used(owner, board), used(editor, elsewhere)}, []int64{0, total})
	testkit.Equal(t, "the image, on the new board", content(stranger, cover.ID).OK().Body, image)
	content(owner, cover.ID).Refused(http.StatusNotFound, "not_found")

	// The card was taken from its owner, whose copy keeps the files even when the card is gone.
	do(editor, nil, "POST /cards/%d/archive", id).OK()
	do(editor, nil, "DELETE /cards/%d", id).OK()
	restored := testkit.Decode[api.CardDetail](do(owner, nil, "POST /boards/%d/taken-cards/%d/restore", board.ID, id))
	files := filesOf(owner, restored.ID)
	comment := testkit.Decode[card.CommentPage](do(owner, nil, "GET /cards/%d/comments", restored.ID)).Comments[0]
	testkit.Equal(t, "the copy's description", restored.Description, fmt.Sprintf(text, files[0].ID))
	testkit.Equal(t, "the copy's cover", content(owner, *restored.CoverID).OK().Body, image)
	testkit.Equal(t, "the copy's comment", []any{comment.ID, comment.Body}, []any{*files[1].CommentID, fmt.Sprintf("[log](attachment:%d)", files[1].ID)})
	testkit.Equal(t, "bytes on each board", []int64{used(owner, board), used(editor, elsewhere)}, []int64{total, 0})
}
