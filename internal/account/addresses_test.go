package account

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// Each is pasted text, and the addresses in it or what its refusal quotes.
var pastedAddresses = map[string]string{
	"a@x.com": "a@x.com",
	" a@x.com,b@x.com ; c@x.com\r\n\r\nd@x.com e@x.com,":                               "a@x.com b@x.com c@x.com d@x.com e@x.com",
	"Ann Lee <a@x.com>, b@x.com, Cy <c@x.com>":                                         "a@x.com b@x.com c@x.com",
	`"Lee, Ann" <a@x.com>; Berg, Bo <b@x.com>; "c@old" <c@x.com>`:                      "a@x.com b@x.com c@x.com",
	"Ann\tLee\ta@x.com\nBo\tBerg\tb@x.com":                                             "a@x.com b@x.com",
	"a@x.com <a@x.com>, A@X.com":                                                       "a@x.com",
	"- mailto:a@x.com.\n- (b@x.com)\n[c@x.com](mailto:c@x.com)":                        "a@x.com b@x.com c@x.com",
	"\ufeffo'neil+boards@x.com\u00a0'b@x.com'，zoë@x.com\u200b":                         "o'neil+boards@x.com b@x.com zoë@x.com",
	"a@x.com, bo.x.com":                                                                "“bo.x.com”",
	"Name\tE-mail address\nAnn Lee\ta@x.com\n":                                         "a@x.com",
	"First,Last,Email,Team\r\nAnn,Lee,a@x.com,Design\r\n\"Berg, Bo\",bo.berg,b@x.com,": "a@x.com b@x.com",
	"To: ann.lee <a@x.com>\nCc: b@x.com and MAILTO:c@x.com":                            "a@x.com b@x.com c@x.com",
	"Ann Lee,a@x.com\nBo Berg,":                                                        "“Bo Berg”",
	"a@x.com\nb@x,com":                                                                 "“com”",
	"a@x.com bo.x.com":                                                                 "“bo.x.com”",
	"bo.x.com, Ann <a@x.com>":                                                          "“bo.x.com”",
	"email.x.com\na@x.com":                                                             "“email.x.com”",
	"a@x.com, bo\nc@x.com":                                                             "“bo”",
	"Name;Email\nAnn;a@x.com\n;":                                                       "a@x.com",
	"Ann <ann>":                                                                        "“<ann>”",
	"a@@x.com":                                                                         "“a@@x.com”",
	"a@x.com\r\nBcc:b@x.com":                                                           "“Bcc:b@x.com”",
	strings.Repeat("a", 250) + "@x.com":                                                "“aaa",
	" ,\n":                                                                             "Give",
}

func TestParseAddresses(t *testing.T) {
	t.Parallel()
	for pasted, want := range pastedAddresses {
		got, err := parseAddresses(pasted)
		if err == nil && strings.Join(got, " ") != want || err != nil && !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q gives %q, %v; want %s", pasted, got, err, want)
		}
	}
	var many strings.Builder
	for i := range maxAddresses + 1 {
		fmt.Fprintf(&many, "%d@x.com ", i)
	}
	if _, err := parseAddresses(many.String()); err == nil {
		t.Error("too many addresses were taken")
	}
}

func FuzzParseAddresses(f *testing.F) {
	for pasted := range pastedAddresses {
		f.Add(pasted)
	}
	f.Fuzz(func(t *testing.T, pasted string) {
		addresses, err := parseAddresses(pasted)
		if err != nil {
			return
		}
		for _, address := range addresses {
			if !strings.Contains(pasted, address) || strings.Count(address, "@") != 1 || strings.ContainsAny(address, " \t\r\n<>,;\x00") {
				t.Errorf("%q gives the address %q", pasted, address)
			}
		}
		if again, err := parseAddresses(strings.Join(addresses, ", ")); !slices.Equal(again, addresses) {
			t.Errorf("%q reads back as %q, %v", addresses, again, err)
		}
	})
}
