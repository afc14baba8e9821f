package server_test

import "example.com/laneway/internal/testkit"

const onePixelGIF = "GIF89a\x01\x00\x01\x00\x80\x00\x00\x00\x00\x00\xff\xff\xff,\x00\x00\x00\x00\x01\x00\x01\x00\x00\x02\x02D\x01\x00;"

func init() {
	addSubject(subject{
		rules: map[string]access{
			"attachToCard":           {editor, "POST /cards/{card}/attachments?name=New", "New"},
			"attachToNote":           {editor, "POST /notes/{note}/attachments?name=New", "New"},
			"listCardAttachments":    {viewer, "GET /cards/{card}/attachments", ""},
			"listNoteAttachments":    {viewer, "GET /notes/{note}/attachments", ""},
			"getAttachment":          {viewer, "GET /attachments/{attachment}", ""},
			"getAttachmentContent":   {viewer, "GET /attachments/{attachment}/content", ""},
			"getAttachmentThumbnail": {viewer, "GET /attachments/{attachment}/thumbnail", ""},
			"renameAttachment":       {editor, "PATCH /attachments/{attachment}", `{"name":"New"}`},
			"removeAttachment":       {editor, "DELETE /attachments/{attachment}", ""},
			"restoreAttachment":      {editor, "POST /attachments/{attachment}/restore", ""},
			"setCover":               {editor, "PUT /cards/{card}/cover", `{"attachment_id":{attachment}}`},
			"removeCover":            {editor, "DELETE /cards/{card}/cover", ""},
			"getBoardStorage":        {viewer, "GET /boards/{board}/storage", ""},
			"setMyPicture":           {signedIn, "PUT /me/picture", onePixelGIF},
			"removeMyPicture":        {signedIn, "DELETE /me/picture", ""},
			"getPicture":             {signedIn, "GET /pictures/{picture}", ""},
		},
		sessionOnly: []string{"setMyPicture", "removeMyPicture"},
		populate: func(w world) {
			for _, name := range []string{"file", "thumbnail"} {
				w.ids[name] = testkit.Value[int64](w.app.SQL, `
					WITH file AS (INSERT INTO files (size, sha256) VALUES (6, sha256('Secret')) RETURNING id)
					INSERT INTO file_chunks SELECT id, 0, 'Secret' FROM file RETURNING file_id`)
			}
			// Any change to a user is announced on all their boards, so the picture stays from world to world.
			w.ids["picture"] = testkit.Value[int64](w.app.SQL, w.fill(`
				WITH picture AS (INSERT INTO pictures (media_type, bytes) VALUES ('image/png', 'Own') RETURNING id)
				UPDATE users SET picture_id = coalesce(picture_id, (SELECT id FROM picture)) WHERE id = {user} RETURNING picture_id`))
			w.create("attachment", "add_attachment({member}, {card}, NULL, false, {file}, 'Secret', 'image/png', 1, 1)")
			w.app.SQL.Exec(w.fill("INSERT INTO thumbnails VALUES ({attachment}, {thumbnail}, 'image/png')"))
		},
	})
}
