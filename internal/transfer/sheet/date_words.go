package sheet

import (
	"regexp"
	"strings"
	"time"
)

// monthStarts has how the months' names start, in the languages of western Europe, Polish, Czech, Turkish, Russian and Chinese.
var monthStarts = func() map[string]int {
	starts := map[string]int{}
	for i, words := range [12]string{
		"jan ene gen sty led oca янв 一月", "feb fev lut uno sub фев 二月", "mar mrz mrt maa bre мар 三月", "apr avr abr kwi dub nis апр 四月",
		"may mai mei mag maj kve май мая 五月", "jun juin giu cze cvn haz июн 六月", "jul juil lug lip cvc tem июл 七月", "aug aou ago sie srp agu авг 八月",
		"sep set wrz zar eyl сен 九月", "oct okt out ott paz rij eki окт 十月", "nov lis kas ноя 十一月", "dec dez dic gru pro ara дек 十二月",
	} {
		for start := range strings.FieldsSeq(words) {
			starts[plain(start)] = i + 1
		}
	}
	return starts
}()

// monthNamed is 0 for a word that is no month's.
func monthNamed(word string) int {
	for length := min(len(word), len("十一月")); length >= 3; length-- {
		if month := monthStarts[word[:length]]; month != 0 {
			return month
		}
	}
	return 0
}

// fillers are words in a date that mean nothing.
var fillers = meanings(map[string]string{"filler": "st, nd, rd, th, er, of, de, at, um, a, r, г, 年, 月, 日, 년, 월, 일"})

var (
	halvesOfDay   = strings.NewReplacer("오전", "am", "午前", "am", "上午", "am", "오후", "pm", "午後", "pm", "下午", "pm")
	halfFirst     = regexp.MustCompile(`\b([ap]m) ?(\d{1,2}:[\d:]+)`)
	numberedMonth = regexp.MustCompile(`/\d{1,2}[월月]/`)
	zoneInBracket = regexp.MustCompile(`(?i)([\dm]) \(((?:gmt|utc)[+-]\d[\d:]*|utc|gmt)\)$`)
)

// respell puts into English what is not simply a month's name: 02/3월/26 9:00 오전, and 9:00 AM (GMT+1).
func respell(cell string) string {
	if strings.HasSuffix(cell, ")") && strings.Count(cell, "GMT")+strings.Count(cell, "UTC") == 1 {
		cell = zoneInBracket.ReplaceAllString(cell, "$1 $2")
	}
	if !strings.ContainsFunc(cell, func(r rune) bool { return r >= '一' }) {
		return cell
	}
	cell = halfFirst.ReplaceAllString(halvesOfDay.Replace(cell), "$2 $1")
	return numberedMonth.ReplaceAllStringFunc(cell, func(month string) string {
		return "/" + time.Month(number(strings.Trim(month, "/월月"))).String() + "/"
	})
}
