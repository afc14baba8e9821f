package draft

import (
	"cmp"
	"strings"
)

var nearestColors = map[string]string{
	"red": "red", "orange": "orange", "yellow": "yellow", "green": "green", "lime": "green",
	"sky": "teal", "blue": "blue", "purple": "purple", "pink": "pink",
}

// ColoredLabel takes a colour as Trello names it, such as red_dark. A nameless label is named for its colour.
func ColoredLabel(name, color string) Label {
	hue, shade, _ := strings.Cut(color, "_")
	return Label{
		Name:  cmp.Or(strings.TrimSpace(name), strings.TrimSpace(shade+" "+hue), "no colour"),
		Color: cmp.Or(nearestColors[hue], "gray"),
	}
}
