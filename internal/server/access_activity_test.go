package server_test

func init() {
	addSubject(subject{
		rules: map[string]access{
			"listActivity":     {viewer, "GET /boards/{board}/activity", ""},
			"markActivitySeen": {viewer, "PUT /boards/{board}/activity/seen", `{"rev":1}`},
			"listChangedCards": {viewer, "GET /boards/{board}/changes?since=0", ""},

			"getFlow":         {viewer, "GET /boards/{board}/flow", ""},
			"getForecast":     {viewer, "GET /boards/{board}/forecast?cards=5", ""},
			"listOldCards":    {viewer, "GET /boards/{board}/old-cards", ""},
			"getReplay":       {viewer, "GET /boards/{board}/replay", ""},
			"getCardBurnUp":   {viewer, "GET /cards/{card}/burn-up", ""},
			"getCardForecast": {viewer, "GET /cards/{card}/forecast", ""},
			"getOverview":     {signedIn, "GET /overview", ""},
		},
		keyless: []string{"markActivitySeen"},
	})
}
