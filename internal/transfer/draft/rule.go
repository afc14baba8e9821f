package draft

import "example.com/laneway/internal/api"

const MaxRules = 100

// A Rule has places in the board's lists, counted from 1, for ids. Cards go by their numbers, and users by their places in People.
type Rule struct {
	api.RuleSentence

	Name   string
	People []Person
}
