package transfer

import (
	"archive/zip"
	"cmp"
	"io"
	"path"
	"slices"
	"time"

	"example.com/laneway/internal/tempfile"
	"example.com/laneway/internal/transfer/archive"
	"example.com/laneway/internal/transfer/draft"
	"example.com/laneway/internal/transfer/kanban"
	"example.com/laneway/internal/transfer/native"
	"example.com/laneway/internal/transfer/notion"
	"example.com/laneway/internal/transfer/planka"
)

// packedTools has the JSON in each other tool's zip, and the folder of its uploads.
var packedTools = [][2]string{{"data.json", "files"}, {planka.Entry, "files"}, {"wekan.json", "attachments"}}

// packed parses the export in a zip archive.
func packed(entries []*zip.File, options Options) parser {
	return func(choices draft.Choices) (parsed, error) {
		entries, err := unwrap(entries)
		if err != nil {
			return parsed{}, err
		}
		own, notOwn := archive.Open(entries)
		if notOwn == nil {
			return ownArchive(own, options, choices)
		}
		if notion.Is(entries) {
			choices.Zone = cmp.Or(choices.Zone, time.UTC)
			return fromTable(notion.Read(entries, choices))
		}
		for _, tool := range packedTools {
			if main := archive.Find(entries, tool[0]); main != nil {
				return parseEntry(main, archive.FilesBeside(main, tool[1], entries), options, choices)
			}
		}
		return parsed{}, notOwn
	}
}

func ownArchive(own *archive.Reader, options Options, choices draft.Choices) (parsed, error) {
	file, err := parseEntry(own.Board(), nil, options, choices)
	if err == nil && file.format == native.Format {
		for i, attachment := range file.board.Attachments {
			file.board.Attachments[i].Content = own.File(i+1, attachment.Size)
		}
	}
	return file, err
}

func parseEntry(entry *zip.File, files kanban.Files, options Options, choices draft.Choices) (parsed, error) {
	if entry.UncompressedSize64 > draft.MaxFileBytes {
		return parsed{}, errUnpacksTooLarge
	}
	content, err := archive.ContentOf(entry).Open()
	if err != nil {
		return parsed{}, err
	}
	defer content.Close()
	file, err := text(content, files, options)(choices)
	file.packed = true
	return file, err
}

// unwrap opens the zip that Notion puts alone inside its zip. Its temporary file is closed when it is garbage collected.
func unwrap(entries []*zip.File) ([]*zip.File, error) {
	switch {
	case len(entries) == 0 || slices.ContainsFunc(entries, func(entry *zip.File) bool { return path.Ext(entry.Name) != ".zip" }):
		return entries, nil
	case len(entries) > 1:
		return nil, draft.Unreadable("The archive holds several others. Unpack it, and import one at a time.")
	case entries[0].UncompressedSize64 > min(2*entries[0].CompressedSize64+1<<20, maxArchiveBytes): // a real zip hardly shrinks
		return nil, errUnpacksTooLarge
	}
	content, err := archive.ContentOf(entries[0]).Open()
	if err != nil {
		return nil, err
	}
	defer content.Close()
	spool, err := tempfile.New()
	if err != nil {
		return nil, err
	}
	size, err := io.Copy(spool, content)
	if err != nil {
		spool.Discard()
		return nil, err
	}
	return list(io.NewSectionReader(spool, 0, size))
}
