package draft

import "example.com/laneway/internal/api"

const MaxViews = 100

// A View is a shared one, with settings as in Laneway's own JSON.
type View struct {
	Name     string
	Settings api.ViewSettings
	People   []Person
}
