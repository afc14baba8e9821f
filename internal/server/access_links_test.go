package server_test

func init() {
	addSubject(subject{
		rules: map[string]access{
			"addBlocker":      {editor, "PUT /cards/{card}/blockers/{child}", ""},
			"removeBlocker":   {editor, "DELETE /cards/{card}/blockers/{archivedCard}", ""},
			"addRelated":      {editor, "PUT /cards/{card}/related/{child}", ""},
			"removeRelated":   {editor, "DELETE /cards/{card}/related/{child}", ""},
			"markDuplicate":   {editor, "PUT /cards/{card}/duplicate-of/{child}", ""},
			"unmarkDuplicate": {editor, "DELETE /cards/{card}/duplicate-of/{child}", ""},
			"listCardLinks":   {viewer, "GET /cards/{card}/links", ""},
			"listBlockers":    {signedIn, "GET /blockers?ids={card},{archivedCard}", ""},
		},
		populate: func(w world) {
			w.app.SQL.Exec(w.fill("SELECT link_cards({member}, {card}, 'blocked_by', {archivedCard})"))
		},
	})
}
