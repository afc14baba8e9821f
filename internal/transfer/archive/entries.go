package archive

import (
	"archive/zip"
	"io"
	"path"
	"strings"

	"example.com/laneway/internal/transfer/draft"
)

// Find returns the outermost entry with that name, or nil. Packed again, an export may be inside a folder.
func Find(entries []*zip.File, name string) (found *zip.File) {
	for _, entry := range entries {
		if path.Base(entry.Name) == name && (found == nil || len(entry.Name) < len(found.Name)) {
			found = entry
		}
	}
	return found
}

// FilesBeside has the entries of a folder next to an export's main file, by id. An entry is named ID, or ID-NAME.
func FilesBeside(main *zip.File, folder string, entries []*zip.File) map[string]*draft.Content {
	files, prefix := map[string]*draft.Content{}, path.Join(path.Dir(main.Name), folder)+"/"
	for _, entry := range entries {
		if name, inside := strings.CutPrefix(entry.Name, prefix); inside && name != "" {
			id, _, _ := strings.Cut(name, "-")
			files[id] = ContentOf(entry)
		}
	}
	return files
}

// ContentOf is nil for no entry.
func ContentOf(entry *zip.File) *draft.Content {
	if entry == nil {
		return nil
	}
	return &draft.Content{Size: int64(entry.UncompressedSize64), Open: func() (io.ReadCloser, error) { return open(entry) }}
}

// IsJunk is true of what macOS adds when it packs a folder.
func IsJunk(entry *zip.File) bool {
	return strings.HasPrefix(entry.Name, "__MACOSX/") || path.Base(entry.Name) == ".DS_Store"
}
