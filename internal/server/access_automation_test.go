package server_test

func init() {
	addSubject(subject{
		rules: map[string]access{
			"createRule":   {editor, "POST /boards/{board}/rules", `{"name":"New","when":{"type":"card.moved","column_id":{column}},"actions":[{"type":"archive"}],"paused":true}`},
			"listRules":    {viewer, "GET /boards/{board}/rules", ""},
			"previewRule":  {editor, "POST /boards/{board}/rules/preview", `{"when":{"type":"card.stayed","column_id":{column},"days":3}}`},
			"editRule":     {editor, "PATCH /rules/{rule}", `{"name":"New"}`},
			"deleteRule":   {editor, "DELETE /rules/{rule}", ""},
			"listRuleRuns": {viewer, "GET /rules/{rule}/log", ""},
		},
		keyless: []string{"previewRule"},
		populate: func(w world) {
			w.create("rule", `create_rule({member}, {board}, 'Secret', '{"type": "card.due"}', '{}', '[{"type": "comment", "body": "Secret"}]', true)`)
			w.app.SQL.Exec(w.fill("INSERT INTO rule_runs (rule_id, card_id, outcome, reason, chain, depth) VALUES ({rule}, {card}, 'done', '', 0, 1)"))
		},
	})
}
