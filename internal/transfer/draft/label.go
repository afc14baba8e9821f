package draft

import (
	"cmp"
	"encoding/hex"
	"math"
	"strings"
)

// nearestColors has the words in the names of Trello's, Wekan's and Planka's colours.
var nearestColors = map[string]string{
	"red": "red", "crimson": "red", "piggy": "red", "rosso": "red",
	"orange": "orange", "peachpuff": "orange", "saddlebrown": "orange", "cocoa": "orange", "terracotta": "orange", "sand": "orange",
	"yellow": "yellow", "gold": "yellow", "golden": "yellow",
	"green": "green", "lime": "green", "darkgreen": "green", "moss": "green", "grass": "green", "garden": "green", "salad": "green",
	"sky": "teal", "paleturquoise": "teal", "turquoise": "teal", "lagoon": "teal",
	"blue": "blue", "navy": "blue", "slateblue": "blue",
	"purple": "purple", "indigo": "purple", "plum": "purple", "lilac": "purple", "lavender": "purple",
	"pink": "pink", "magenta": "pink", "mistyrose": "pink",
}

// ColoredLabel takes a colour by name, such as red_dark or berry-red, or in hexadecimal. A nameless label is named for its colour.
func ColoredLabel(name, color string) Label {
	if rgb, err := hex.DecodeString(strings.TrimPrefix(color, "#")); err == nil && len(rgb) == 3 {
		color = nearestHue(float64(rgb[0]), float64(rgb[1]), float64(rgb[2]))
		return Label{Name: cmp.Or(strings.TrimSpace(name), color), Color: color}
	}
	hue, shade, _ := strings.Cut(color, "_")
	first, second, _ := strings.Cut(hue, "-")
	return Label{
		Name:  cmp.Or(strings.TrimSpace(name), strings.TrimSpace(shade+" "+hue), "no colour"),
		Color: cmp.Or(nearestColors[second], nearestColors[first], "gray"),
	}
}

// Each colour ends at this angle of the colour wheel.
var hues = []struct {
	end  float64
	name string
}{{15, "red"}, {42, "orange"}, {70, "yellow"}, {160, "green"}, {195, "teal"}, {250, "blue"}, {295, "purple"}, {345, "pink"}}

func nearestHue(red, green, blue float64) string {
	if max(red, green, blue)-min(red, green, blue) < 32 {
		return "gray"
	}
	angle := math.Mod(math.Atan2(math.Sqrt(3)*(green-blue), 2*red-green-blue)*180/math.Pi+360, 360)
	for _, hue := range hues {
		if angle < hue.end {
			return hue.name
		}
	}
	return "red"
}
