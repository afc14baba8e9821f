package routine_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/testkit"
)

// Each has a day, around the years tested, that is hard to count past.
var awkwardZones = []string{
	"Pacific/Apia",        // had no 30 December 2011
	"America/St_Johns",    // went back from 00:01 to the day before
	"America/Santiago",    // has days with no midnight
	"America/Sao_Paulo",   // had the last hour of a day twice
	"America/Havana",      // has days with two midnights
	"Australia/Lord_Howe", // shifts by half an hour
	"Pacific/Kiritimati",  // is 14 hours ahead
	"Pacific/Pago_Pago",   // is 11 behind
}

type timing struct {
	Frequency string    `json:"frequency"`
	Every     int       `json:"every"`
	Weekdays  []int     `json:"weekdays"`
	StartsOn  time.Time `json:"starts_on"`
}

// dates walks the calendar a day at a time, counting the periods that go by, until it is three dates past end.
func (s timing) dates(end time.Time) (dates []time.Time) {
	for day, periods := s.StartsOn, 0; len(dates) < 3 || !dates[len(dates)-3].After(end); day = day.AddDate(0, 0, 1) {
		endsMonth := day.AddDate(0, 0, 1).Day() == 1
		onItsDay := day.Day() == s.StartsOn.Day() || endsMonth && day.Day() < s.StartsOn.Day()
		falls, endsPeriod := true, true
		switch s.Frequency {
		case "weekly":
			falls, endsPeriod = slices.Contains(s.Weekdays, (int(day.Weekday())+6)%7+1), day.Weekday() == time.Sunday
		case "monthly":
			falls, endsPeriod = onItsDay, endsMonth
		case "yearly":
			falls, endsPeriod = onItsDay && day.Month() == s.StartsOn.Month(), endsMonth && day.Month() == time.December
		}
		if falls && periods%s.Every == 0 {
			dates = append(dates, day)
		}
		if endsPeriod {
			periods++
		}
	}
	return dates
}

func randomTiming(random *rand.Rand, frequency string) timing {
	s := timing{Frequency: frequency, Every: 1 + random.IntN(2)*random.IntN(5), Weekdays: random.Perm(7)[:1+random.IntN(3)]}
	for i := range s.Weekdays {
		s.Weekdays[i]++
	}
	// Most start near a month's end, and some on a leap day.
	s.StartsOn = time.Date(2008+random.IntN(3), time.Month(1+random.IntN(12)), -random.IntN(2+random.IntN(2)*28), 0, 0, 0, 0, time.UTC)
	if random.IntN(4) == 0 {
		s.StartsOn = time.Date(2008, 2, 29, 0, 0, 0, 0, time.UTC)
	}
	return s
}

// randomLooks are the moments at which a server looks for what is due: often around each change of the clocks, and seldom in between.
func randomLooks(random *rand.Rand, zone *time.Location) (looks []time.Time) {
	for at := time.Date(2010, 1, 1, 0, 0, 0, 0, zone); at.Year() < 2013; at = at.Add(time.Duration(random.IntN(60*24)) * time.Hour) {
		looks = append(looks, at)
		if _, change := at.ZoneBounds(); change.Year() < 2013 && !change.IsZero() && !slices.Contains(looks, change) {
			for hours := -36; hours <= 36; hours += 12 {
				looks = append(looks, change.Add(time.Duration(hours)*time.Hour))
			}
			looks = append(looks, change.Add(-time.Second), change.Add(30*time.Minute), change.Add(time.Hour))
		}
	}
	slices.SortFunc(looks, time.Time.Compare)
	return looks
}

func TestSchedulesAgreeWithCountingDayByDay(t *testing.T) {
	t.Parallel()
	sql := testkit.Connect(t, testkit.Database(t)) // with no server, whose job would look at the present
	user := testkit.Value[int64](sql, "SELECT create_user('owner@example.com', 'Owner', 'no password', false)")
	format := func(day time.Time) string { return day.Format(time.DateOnly) }

	for seed, name := range awkwardZones {
		random := rand.New(rand.NewPCG(uint64(seed), 18))
		zone, err := time.LoadLocation(name)
		testkit.Check(t, err)

		for _, frequency := range []string{"daily", "weekly", "monthly", "yearly"} {
			board := testkit.Value[int64](sql, "SELECT create_board($1, 'Board', $2)", user, name)
			column := testkit.Value[int64](sql, "SELECT create_column($1, $2, 'To do', 'todo')", user, board)
			s, looks := randomTiming(random, frequency), randomLooks(random, zone)
			id := testkit.Value[int64](sql, `SELECT create_schedule($1, $2, $3::jsonb || jsonb_build_object(
				'column_id', $4::bigint, 'template_id', create_card_template($1, $2, '{"name": "{date}"}')))`, user, board, s, column)
			sql.Exec("UPDATE schedules SET not_before = starts_on WHERE id = $1", id)
			sql.Exec("SELECT run_schedule($1, at) FROM unnest($2::timestamptz[]) AS at", id, looks)

			// Each look makes the latest of the dates that have come since the one before.
			want, left := []string{}, s.dates(looks[len(looks)-1].AddDate(0, 0, 2))
			for _, at := range looks {
				if come := slices.IndexFunc(left, func(day time.Time) bool { return format(day) > format(at.In(zone)) }); come > 0 {
					want, left = append(want, format(left[come-1])), left[come:]
				}
			}
			what := fmt.Sprintf("%+v in %s", s, name)
			testkit.Equal(t, "cards of "+what, testkit.Value[[]string](sql,
				"SELECT ARRAY(SELECT title FROM cards WHERE board_id = $1 ORDER BY id)", board), want)
			testkit.Equal(t, "next dates of "+what, testkit.Value[[]string](sql,
				"SELECT upcoming_dates(s, $2::text::date)::text[] FROM schedules s WHERE id = $1", id, format(looks[len(looks)-1].In(zone))), api.Map(left[:3], format))
		}
	}
}
