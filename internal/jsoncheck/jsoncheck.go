// Package jsoncheck finds what encoding/json would quietly change. Malformed JSON is left for it to refuse.
package jsoncheck

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Text refuses JSON with text that decoding would replace with U+FFFD.
func Text(data []byte) error {
	if !utf8.Valid(data) {
		return errors.New("the text is not valid UTF-8")
	}
	const escapeLength = len(`\u0000`)
	for {
		at := bytes.IndexByte(data, '\\')
		if at < 0 {
			return nil
		}
		data = data[at:]
		switch first := escaped(data); {
		case !utf16.IsSurrogate(first):
			data = data[min(2, len(data)):]
		case utf16.DecodeRune(first, escaped(data[escapeLength:])) != utf8.RuneError:
			data = data[2*escapeLength:]
		default:
			return fmt.Errorf("%s is half of a character, without its other half", data[:escapeLength])
		}
	}
}

// Locate gives the path, such as .cards[7].title, to the first value that Text refuses. It goes at most depth steps in.
func Locate(data []byte, depth int) string {
	decoder := json.NewDecoder(bytes.NewReader(data))
	opening, _ := decoder.Token()
	if depth == 0 || opening != json.Delim('{') && opening != json.Delim('[') {
		return ""
	}
	for i := 0; decoder.More(); i++ {
		step := fmt.Sprintf("[%d]", i)
		if opening == json.Delim('{') {
			key, _ := decoder.Token()
			step = fmt.Sprintf(".%.50v", key)
		}
		var value json.RawMessage
		if decoder.Decode(&value) != nil {
			break
		}
		if Text(value) != nil {
			return step + Locate(value, depth-1)
		}
	}
	return ""
}

// escaped is the value of the \u escape that data starts with, or 0.
func escaped(data []byte) rune {
	if len(data) < 6 || data[0] != '\\' || data[1] != 'u' {
		return 0
	}
	value, _ := strconv.ParseUint(string(data[2:6]), 16, 16)
	return rune(value)
}

// Numbers refuses JSON with a number that would change on its way through a float64, and so through JavaScript.
func Numbers(data []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
		if number, ok := token.(json.Number); ok && !survives(number) {
			return fmt.Errorf("the number %.40s would be rounded, so write it as a string", number)
		}
	}
	return nil
}

func survives(number json.Number) bool {
	value, err := number.Float64()
	return err == nil && significantDigits(number.String()) == significantDigits(strconv.FormatFloat(value, 'e', -1, 64))
}

func significantDigits(number string) string {
	mantissa, _, _ := strings.Cut(strings.ToLower(number), "e")
	return strings.Trim(strings.Replace(mantissa, ".", "", 1), "-0")
}
