package server_test

func init() {
	addSubject(subject{
		rules: map[string]access{
			"createNote":    {editor, "POST /boards/{board}/notes", `{"title":"New","body":"New"}`},
			"listNotes":     {viewer, "GET /boards/{board}/notes", ""},
			"listCardNotes": {viewer, "GET /cards/{card}/notes", ""},
			"getNote":       {viewer, "GET /notes/{note}", ""},
			"saveNote":      {editor, "PUT /notes/{note}", `{"version":1,"body":"New"}`},
			"linkNote":      {editor, "PUT /notes/{note}/cards/{card}", ""},
			"unlinkNote":    {editor, "DELETE /notes/{note}/cards/{card}", ""},
			"archiveNote":   {editor, "POST /notes/{note}/archive", ""},
			"restoreNote":   {editor, "POST /notes/{archivedNote}/restore", ""},
			"deleteNote":    {owner, "DELETE /notes/{archivedNote}", ""},

			"createCanvas":  {editor, "POST /boards/{board}/canvases", `{"title":"New"}`},
			"listCanvases":  {viewer, "GET /boards/{board}/canvases", ""},
			"getCanvas":     {viewer, "GET /canvases/{canvas}", ""},
			"saveCanvas":    {editor, "PUT /canvases/{canvas}", `{"version":1,"lease":"held","title":"New","scene":{"nodes":[],"edges":[]}}`},
			"getLease":      {viewer, "GET /canvases/{canvas}/lease", ""},
			"takeLease":     {editor, "POST /canvases/{canvas}/lease", `{"lease":"held"}`},
			"releaseLease":  {editor, "DELETE /canvases/{canvas}/lease", `{"lease":"held"}`},
			"archiveCanvas": {editor, "POST /canvases/{canvas}/archive", ""},
			"restoreCanvas": {editor, "POST /canvases/{archivedCanvas}/restore", ""},
			"deleteCanvas":  {owner, "DELETE /canvases/{archivedCanvas}", ""},

			"listCardRevisions":   {viewer, "GET /cards/{card}/revisions", ""},
			"getCardRevision":     {viewer, "GET /cards/{card}/revisions/{version}", ""},
			"listNoteRevisions":   {viewer, "GET /notes/{note}/revisions", ""},
			"getNoteRevision":     {viewer, "GET /notes/{note}/revisions/{version}", ""},
			"listCanvasRevisions": {viewer, "GET /canvases/{canvas}/revisions", ""},
			"getCanvasRevision":   {viewer, "GET /canvases/{canvas}/revisions/{version}", ""},
		},
	})
}
