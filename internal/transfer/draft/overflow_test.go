package draft

import (
	"strings"
	"testing"
)

func TestOffloadedTextsComeBackAsTheyWereLeft(t *testing.T) {
	b := Board{Cards: []Card{
		{Description: strings.Repeat("a", textInMemory)},
		{Description: "é", Comments: []Comment{{Body: "dropped"}, {Body: ""}, {Body: "kept"}}},
		{},
	}}
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	for i := range b.Cards {
		check(b.Offload(&b.Cards[i]))
	}
	card := &b.Cards[1]
	if b.Cards[0].Description == "" || card.Description+card.Comments[2].Body != "" {
		t.Fatal("only the texts past the bound must leave memory")
	}

	check(b.WithTexts(card, func() { card.Description, card.Comments = card.Description+"!", card.Comments[1:] }))
	var got []string
	for i := 1; i < len(b.Cards); i++ {
		check(b.WithTexts(&b.Cards[i], func() {
			for _, text := range b.Cards[i].texts() {
				got = append(got, *text)
			}
		}))
	}
	if joined := strings.Join(got, "|"); joined != "é!||kept|" {
		t.Errorf("got %q", joined)
	}
}
