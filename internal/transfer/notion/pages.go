package notion

import (
	"archive/zip"
	"encoding/csv"
	"fmt"
	"io"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/laneway/internal/markdown"
	"example.com/laneway/internal/transfer/archive"
	"example.com/laneway/internal/transfer/draft"
	"example.com/laneway/internal/transfer/sheet"
)

const (
	// A page starts with its title and its properties.
	headBytes = 1024
	// Of pages with one title, this many are compared with a row.
	maxNamesakes = 50
)

type page struct {
	entry *zip.File
	head  string
}

type pages struct {
	header      []string
	titleColumn int
	unused      map[string][]page // by title
	byName      map[string]*zip.File
	files       []*zip.File // that texts link to, by their place here
	left        int         // pages and files that no card has
}

func titleKey(title string) string {
	return draft.Shorten(strings.Join(strings.Fields(title), " "), 100)
}

// indexPages goes by each page's heading, since the name of its file is cut short.
func indexPages(entries []*zip.File, folder string, rows [][]string) (*pages, error) {
	p := &pages{header: rows[0], unused: map[string][]page{}, byName: map[string]*zip.File{}}
	for _, entry := range entries {
		if p.byName[entry.Name] = entry; !entry.FileInfo().IsDir() && !archive.IsJunk(entry) && !databaseName.MatchString(entry.Name) {
			p.left++
		}
		if dir := path.Dir(entry.Name); path.Ext(entry.Name) != ".md" || archive.IsJunk(entry) || dir != folder && path.Dir(dir) != folder {
			continue
		}
		head, err := readStart(entry, headBytes)
		if err != nil {
			return nil, err
		}
		heading, _, _ := strings.Cut(string(head), "\n")
		title := titleKey(strings.TrimLeft(heading, "\ufeff#"))
		p.unused[title] = append(p.unused[title], page{entry, string(head)})
	}

	matches := make([]int, len(p.header))
	for _, row := range rows[1:min(len(rows), 100)] {
		for i, cell := range row {
			if cell != "" && p.unused[titleKey(cell)] != nil {
				matches[i]++
			}
		}
	}
	p.titleColumn = slices.Index(matches, slices.Max(matches))
	return p, nil
}

func (p *pages) writeTable(rows [][]string, to io.Writer) error {
	table, size := csv.NewWriter(to), 0
	err := table.Write(append(slices.Clone(p.header), sheet.NotionPage))
	for _, row := range rows[1:] {
		var body string
		if found := p.take(row); found != nil && err == nil {
			body, err = p.body(found)
		}
		if size += len(body); size > draft.MaxFileBytes {
			return draft.Unreadable("The pages come to more than 200 MB.")
		} else if err != nil {
			return err
		}
		err = table.Write(append(row, body))
	}
	table.Flush()
	return err
}

// take finds a row's page by its title, and among namesakes by its properties.
func (p *pages) take(row []string) *zip.File {
	title := titleKey(row[p.titleColumn])
	namesakes := p.unused[title]
	if len(namesakes) == 0 {
		return nil
	}
	best, most := 0, 0
	for i, candidate := range namesakes[:min(len(namesakes), maxNamesakes)] {
		same := 0
		for column, cell := range row[:min(len(row), 100)] {
			if len(namesakes) > 1 && cell != "" && strings.Contains(candidate.head+"\n", "\n"+p.header[column]+": "+cell+"\n") {
				same++
			}
		}
		if same > most {
			best, most = i, same
		}
	}
	found := namesakes[best].entry
	p.left--
	namesakes[best], p.unused[title] = namesakes[0], namesakes[1:]
	return found
}

var relativeLink = regexp.MustCompile(`\]\(((?:[^\s():]|\([^\s()]*\))+)\)`)

// body is a page without the title and the properties, which its row has too.
func (p *pages) body(entry *zip.File) (string, error) {
	text, err := readStart(entry, markdown.MaxBytes+headBytes)
	if err != nil {
		return "", err
	}
	_, body, _ := strings.Cut(strings.ReplaceAll(strings.ToValidUTF8(string(text), ""), "\r\n", "\n"), "\n")
	body = strings.TrimSpace(body)
	if name, _, isProperty := strings.Cut(body, ": "); isProperty && slices.Contains(p.header, name) {
		_, body, _ = strings.Cut(body, "\n\n")
	}
	return relativeLink.ReplaceAllStringFunc(body, func(link string) string {
		target, _ := url.PathUnescape(link[2 : len(link)-1])
		file := p.byName[path.Join(path.Dir(entry.Name), target)]
		if file == nil || path.Ext(target) == ".md" || len(p.files) == draft.MaxAttachments {
			return link
		}
		p.files = append(p.files, file)
		return "](attachment:" + strconv.Itoa(len(p.files)) + ")"
	}), nil
}

// finish attaches to each card the files that its description links to, and warns of the pages that no card has.
func (p *pages) finish(board *draft.Board) error {
	for i := range board.Cards {
		card, places := &board.Cards[i], map[*zip.File]int64{}
		err := board.WithTexts(card, func() {
			card.Description = draft.Relink(card.Description, func(place int64) int64 {
				if place < 1 || place > int64(len(p.files)) {
					return 0
				}
				file := p.files[place-1]
				if places[file] == 0 && len(places) < draft.MaxAttachmentsEach && len(board.Attachments) < draft.MaxAttachments {
					content := archive.ContentOf(file)
					board.Attachments = append(board.Attachments,
						draft.Attachment{Card: &i, Name: path.Base(file.Name), Size: content.Size, Content: content, CreatedAt: card.CreatedAt})
					places[file] = int64(len(board.Attachments))
				}
				return places[file]
			})
		})
		if err != nil {
			return err
		}
	}
	if left := p.left - len(board.Attachments); left > 0 {
		board.Warnings.Add(fmt.Sprintf("Pages that are not rows of this database, and files that no row's page links to, were left out (%d).", left))
	}
	return nil
}
