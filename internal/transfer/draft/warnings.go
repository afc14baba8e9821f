package draft

import (
	"fmt"
	"slices"
	"strings"
)

const maxExamples, maxLines = 5, 10

// Warnings says what did not come in as it was. Each is told once, with a count
// and a few examples, so the report stays short whatever the size of the file.
type Warnings struct{ all []warning }

type warning struct {
	sentence, noun string
	count          int
	examples       []string
}

// Add notes something about the whole board.
func (w *Warnings) Add(sentence string) { w.find(sentence, "") }

// AddFor notes that the sentence is true of one more card, column or label.
func (w *Warnings) AddFor(noun, name, sentence string) {
	found := w.find(sentence, noun)
	found.count++
	if len(found.examples) < maxExamples {
		found.examples = append(found.examples, "“"+Shorten(oneLine(name), 40)+"”")
	}
}

// AddLine notes that the sentence is true of one more row. More of these are listed, since they can be mended.
func (w *Warnings) AddLine(line int, sentence string) {
	found := w.find(sentence, "row")
	if example := fmt.Sprint("line ", line); !slices.Contains(found.examples, example) {
		if found.count++; len(found.examples) < maxLines {
			found.examples = append(found.examples, example)
		}
	}
}

func (w *Warnings) find(sentence, noun string) *warning {
	i := slices.IndexFunc(w.all, func(known warning) bool { return known.sentence == sentence && known.noun == noun })
	if i < 0 {
		i, w.all = len(w.all), append(w.all, warning{sentence: sentence, noun: noun})
	}
	return &w.all[i]
}

func (w *Warnings) Sentences() []string {
	sentences := make([]string, len(w.all))
	for i, warning := range w.all {
		sentences[i] = warning.String()
	}
	return sentences
}

func (w warning) String() string {
	examples := strings.Join(w.examples, ", ")
	switch {
	case w.count == 0:
		return w.sentence
	case w.count == 1:
		return fmt.Sprintf("%s (1 %s: %s)", w.sentence, w.noun, examples)
	case w.count > len(w.examples):
		return fmt.Sprintf("%s (%d %ss, such as %s)", w.sentence, w.count, w.noun, examples)
	}
	return fmt.Sprintf("%s (%d %ss: %s)", w.sentence, w.count, w.noun, examples)
}
