package server_test

func init() {
	addSubject(subject{
		rules: map[string]access{
			"viewCalendar":      {viewer, "GET /boards/{board}/calendar?from=2027-03-01&to=2027-03-31", ""},
			"listTimelineCards": {viewer, "GET /boards/{board}/timeline?from=2027-03-01&to=2027-03-31", ""},
		},
	})
}
