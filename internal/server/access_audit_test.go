package server_test

func init() {
	addSubject(subject{
		rules: map[string]access{"listAuditLog": {admin, "GET /audit-log", ""}},
		before: map[string]func(world){
			// The log tells admins the names of all boards, on purpose. With those blanked, anything else from a board is still caught.
			"listAuditLog": func(w world) {
				w.app.SQL.Exec(`UPDATE audit_log SET board_name = '' WHERE board_name <> '';
					UPDATE audit_log SET details = details - 'name', previous = previous - 'name' WHERE subject = 'board';
					UPDATE audit_log SET details = details - 'board_names' WHERE subject = 'token'`)
			},
		},
	})
}
