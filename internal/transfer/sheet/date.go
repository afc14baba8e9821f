package sheet

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/width"
)

// A date is a cell split into its parts. Which of its numbers is the day may still be ambiguous.
type date struct {
	parts  [3]int
	orders []string       // the orders, such as "dmy", in which the parts make a valid date
	open   bool           // its spelling allows several orders, so the file's is followed
	clock  *time.Duration // since midnight
	zone   *time.Location
}

var (
	clockInDate = regexp.MustCompile(`(?i)(?:T|\b)(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,](\d{1,9}))?)?[\s\pZ]*(?:([ap])\.?\s?m\b\.?)?` +
		`[\s\pZ]*(z|utc|gmt)?\s*(?:([+-])(\d\d?):?(\d\d)?)?\s*(?:\(.*\))?$`)
	dateToken = regexp.MustCompile(`\d+|\pL+`)
	allDigits = regexp.MustCompile(`^\d{5}([.,]\d+)?$|^\d{8}$|^\d{10}(\d{3})?$`)
	weekday   = regexp.MustCompile(`(?i)^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?\s`)
)

// isDate is for guessing, so it does not take a bare number for a date unless it reads like 20240310.
func isDate(cell string) bool {
	cell = strings.TrimSpace(cell)
	_, ok := parseDate(cell)
	return ok && (len(cell) == 8 || !allDigits.MatchString(cell))
}

func parseDate(cell string) (d date, ok bool) {
	if len(cell) < 5 || len(cell) > 100 || !strings.ContainsFunc(cell, unicode.IsDigit) {
		return d, false
	}
	if len(cell) == len(time.DateOnly) { // the commonest spelling, which needs no pattern
		if day, err := time.Parse(time.DateOnly, cell); err == nil && day.Year() >= 1900 {
			return date{parts: [3]int{day.Year(), int(day.Month()), day.Day()}, orders: []string{"ymd"}}, true
		}
	}
	if cell = width.Narrow.String(cell); allDigits.MatchString(cell) {
		d = parseDigits(cell)
	} else if day, ok := d.cutClock(respell(cell)); ok {
		d.parseDay(weekday.ReplaceAllString(day, ""))
	}
	d.open = len(d.orders) > 1
	d.orders = slices.DeleteFunc(d.orders, func(order string) bool { return d.day(order).IsZero() })
	return d, len(d.orders) > 0
}

// parseDigits reads 20240310, a spreadsheet's count of days, or Unix time.
func parseDigits(cell string) date {
	var at time.Time
	var zone *time.Location
	switch value, _ := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64); {
	case value >= 25569 && value < 73051: // 1970 to 2099
		at = time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC).Add(time.Duration(value * 24 * float64(time.Hour))).Round(time.Second)
	case value < 1e7:
		return date{}
	case len(cell) == 8:
		return date{parts: [3]int{number(cell[:4]), number(cell[4:6]), number(cell[6:])}, orders: []string{"ymd"}}
	case len(cell) == 10:
		at, zone = time.Unix(int64(value), 0).UTC(), time.UTC
	default:
		at, zone = time.UnixMilli(int64(value)).UTC(), time.UTC
	}
	d := date{parts: [3]int{at.Year(), int(at.Month()), at.Day()}, orders: []string{"ymd"}, zone: zone}
	if len(cell) > 5 {
		d.clock = new(at.Sub(at.Truncate(24 * time.Hour)))
	}
	return d
}

// cutClock takes the time of day, and any zone, from the end of a cell.
func (d *date) cutClock(cell string) (day string, ok bool) {
	parts := clockInDate.FindStringSubmatch(cell)
	if parts == nil {
		return cell, true
	}
	hour, minute, second := number(parts[1]), number(parts[2]), number(parts[3])
	if half := strings.ToLower(parts[5]); half != "" && hour > 12 {
		return "", false
	} else if half != "" {
		hour = hour%12 + map[string]int{"p": 12}[half]
	}
	d.clock = new(time.Duration(hour*3600+minute*60+second)*time.Second + time.Duration(number((parts[4] + "000000")[:6]))*time.Microsecond)
	if parts[6]+parts[7] != "" {
		d.zone = time.FixedZone("", number(parts[7]+"1")*(number(parts[8])*3600+number(parts[9])*60))
	}
	return cell[:len(cell)-len(parts[0])], hour < 24 && minute < 60 && second < 60 && number(parts[8]) < 16
}

func (d *date) parseDay(text string) {
	var numbers []string
	month := 0
	for _, token := range dateToken.FindAllString(plain(text), -1) {
		if token[0] <= '9' {
			numbers = append(numbers, token)
		} else if named := monthNamed(token); named != 0 && month == 0 {
			month = named
		} else if fillers[token] == "" {
			return
		}
	}
	switch {
	case month != 0 && len(numbers) == 2 && len(numbers[0]) == 4:
		d.parts, d.orders = [3]int{number(numbers[0]), month, number(numbers[1])}, []string{"ymd"}
	case month != 0 && len(numbers) == 2 && len(numbers[1]) > 1:
		d.parts, d.orders = [3]int{fullYear(number(numbers[1])), month, number(numbers[0])}, []string{"ymd"}
	case month == 0 && len(numbers) == 3 && (len(numbers[0]) == 4 || len(numbers[2]) > 1):
		d.parts = [3]int{number(numbers[0]), number(numbers[1]), number(numbers[2])}
		switch {
		case len(numbers[0]) == 4:
			d.orders = []string{"ymd"}
		case strings.Count(text, ".") >= 2: // no country puts the month first with dots
			d.orders = []string{"dmy"}
		case strings.Contains(text, "-") && len(numbers[0]) == 2 && len(numbers[2]) == 2:
			d.orders = []string{"dmy", "mdy", "ymd"}
		default:
			d.orders = []string{"dmy", "mdy"}
		}
	}
}

// day is the zero time if the parts make no date in that order.
func (d date) day(order string) time.Time {
	year, month, day := fullYear(d.parts[strings.IndexByte(order, 'y')]), d.parts[strings.IndexByte(order, 'm')], d.parts[strings.IndexByte(order, 'd')]
	at := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	if year < 1900 || year > 9999 || at.Day() != day || int(at.Month()) != month {
		return time.Time{}
	}
	return at
}

// instant reads a time with no zone as one on the clocks of the given zone.
func (d date) instant(order string, zone *time.Location) time.Time {
	day, clock := d.day(order), time.Duration(0)
	if d.clock != nil {
		clock = *d.clock
	}
	if d.zone != nil {
		zone = d.zone
	}
	at := time.Date(day.Year(), day.Month(), day.Day(), 0, 0, int(clock/time.Second), int(clock%time.Second), zone)
	if at.Day() != day.Day() { // the clocks went forward at midnight
		return at.Add(time.Hour)
	}
	return at
}

func fullYear(year int) int {
	switch {
	case year < 70:
		return 2000 + year
	case year < 100:
		return 1900 + year
	}
	return year
}

// number parses digits. It returns 0 if there are none, or too many.
func number(digits string) int {
	value, err := strconv.ParseInt(digits, 10, 32)
	if err != nil {
		return 0
	}
	return int(value)
}
