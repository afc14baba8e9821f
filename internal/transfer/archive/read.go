package archive

import (
	"archive/zip"
	"errors"
	"io"
	"strconv"
	"strings"

	"example.com/laneway/internal/transfer/draft"
)

const (
	// Signature is how a zip starts.
	Signature = "PK\x03\x04"
	// maxGrowth is how much larger than itself an archive may become when it is unpacked.
	maxGrowth = 1 << 30
	// The list of entries is held in memory. This is enough for draft.MaxAttachments.
	maxDirectoryBytes = 24 << 20
)

var (
	// ErrTooLarge means that the archive would unpack to too much, or has too many entries.
	ErrTooLarge = errors.New("the archive holds too much")

	errDamaged = draft.Unreadable("The file is a workbook or a zip archive, and is damaged or cut short. Export it again.")
	errNoBoard = draft.Unreadable("The file is a zip archive that is not an export of Laneway, Notion, Vikunja or Wekan, or a document such as .ods or .numbers. " +
		"Unzip the archive, or save the sheet as .xlsx or CSV, and import that.")
)

// A Reader is an open archive. Entries' names are only compared, and never become paths on a disk.
type Reader struct {
	board *zip.File
	files map[fileKey]*zip.File
}

// A file is known by its folder and its size, since unpacking and packing again may have changed its name, or put others beside it.
type fileKey struct {
	place int
	size  int64
}

func Is(file io.ReaderAt) bool {
	start := make([]byte, len(Signature))
	_, err := file.ReadAt(start, 0)
	return err == nil && string(start) == Signature
}

// List unpacks nothing. It goes by the sizes that entries declare, and reading one fails if it has more.
func List(file *io.SectionReader) ([]*zip.File, error) {
	directory := &budgetedReader{file, maxDirectoryBytes}
	archive, err := zip.NewReader(directory, file.Size())
	if errors.Is(err, ErrTooLarge) {
		return nil, err
	} else if archive == nil {
		return nil, errDamaged
	}
	directory.left = -1

	room := uint64(file.Size()) + maxGrowth
	for _, entry := range archive.File {
		if entry.UncompressedSize64 > room {
			return nil, ErrTooLarge
		}
		room -= entry.UncompressedSize64
		entry.Name = strings.ReplaceAll(entry.Name, `\`, "/") // as some tools for Windows write it
	}
	return archive.File, nil
}

// Open finds a board among the entries that List gave.
func Open(entries []*zip.File) (*Reader, error) {
	r := &Reader{board: Find(entries, boardEntry), files: map[fileKey]*zip.File{}}
	if r.board == nil {
		return nil, errNoBoard
	}
	files := strings.TrimSuffix(r.board.Name, boardEntry) + filesFolder
	for _, entry := range entries {
		rest, isFile := strings.CutPrefix(entry.Name, files)
		folder, _, _ := strings.Cut(rest, "/")
		if place, err := strconv.Atoi(folder); isFile && err == nil {
			r.files[fileKey{place, int64(entry.UncompressedSize64)}] = entry
		}
	}
	return r, nil
}

func (r *Reader) Board() *zip.File { return r.board }

// File is nil if the archive lacks it.
func (r *Reader) File(place int, size int64) *draft.Content {
	return ContentOf(r.files[fileKey{place, size}])
}

func open(entry *zip.File) (io.ReadCloser, error) {
	const encrypted = 0x1
	content, err := entry.Open()
	if errors.Is(err, zip.ErrAlgorithm) || entry.Flags&encrypted != 0 {
		return nil, draft.Unreadable("The zip archive is encrypted, or compressed in an unusual way. Import it as it was exported.")
	} else if err != nil {
		return nil, errDamaged
	}
	return entryReader{content}, nil
}

// An entryReader words its errors, which are of a wrong size or checksum, for people.
type entryReader struct{ io.ReadCloser }

func (e entryReader) Read(buffer []byte) (int, error) {
	n, err := e.ReadCloser.Read(buffer)
	if err != nil && !errors.Is(err, io.EOF) {
		err = errDamaged
	}
	return n, err
}

// A budgetedReader fails once so many bytes have been read, unless that is negative.
type budgetedReader struct {
	file io.ReaderAt
	left int
}

func (b *budgetedReader) ReadAt(buffer []byte, offset int64) (int, error) {
	if b.left >= 0 {
		if len(buffer) > b.left {
			return 0, ErrTooLarge
		}
		b.left -= len(buffer)
	}
	return b.file.ReadAt(buffer, offset)
}
