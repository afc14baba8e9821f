package transfer

import (
	"archive/zip"
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/dustin/go-humanize"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/tempfile"
	"example.com/laneway/internal/transfer/archive"
	"example.com/laneway/internal/transfer/draft"
	"example.com/laneway/internal/transfer/native"
	"example.com/laneway/internal/transfer/xlsx"
)

var errUnpacksTooLarge = api.NewProblem(http.StatusRequestEntityTooLarge, "too_large",
	"The archive holds too much. It may have 200 MB of JSON and 100,000 files, and grow by 1 GiB when it is unpacked.")

// open reads a board, or an archive with one in it. The caller must close the file, even after an error.
func (i Importer) open(ctx context.Context, owner int64, source io.Reader, options Options) (file parsed, err error) {
	buffered := bufio.NewReader(source)
	if start, _ := buffered.Peek(len(archive.Signature)); string(start) != archive.Signature { // the reader gives any error again
		if err := refuseUnread(buffered); err != nil {
			return file, explain(err)
		}
		if file, err = read(ctx, i.DB, owner, options, text(buffered, nil, options)); err != nil {
			return file, err
		}
		err = i.fitAttachments(ctx, &file)
		return file, err
	}
	if whole, onDisk := source.(*io.SectionReader); onDisk {
		file, err = i.readArchive(ctx, owner, whole, options)
		return file, explain(err)
	}

	// A zip is read from its end, so a stream goes to the disk first.
	spool, err := tempfile.New()
	if err != nil {
		return file, err
	}
	size, err := io.Copy(spool, buffered)
	if err == nil {
		file, err = i.readArchive(ctx, owner, io.NewSectionReader(spool, 0, size), options)
	}
	file.spool = &spool
	return file, explain(err)
}

func (file parsed) close() {
	if file.spool != nil {
		file.spool.Discard()
	}
}

func (i Importer) readArchive(ctx context.Context, owner int64, whole *io.SectionReader, options Options) (file parsed, err error) {
	entries, err := list(whole)
	if err != nil {
		return file, err
	} else if xlsx.Is(entries) {
		return read(ctx, i.DB, owner, options, workbook(whole, entries))
	}
	if file, err = read(ctx, i.DB, owner, options, packed(entries, options)); err != nil {
		return file, err
	}
	err = i.fitAttachments(ctx, &file)
	return file, err
}

func list(whole *io.SectionReader) ([]*zip.File, error) {
	entries, err := archive.List(whole)
	if errors.Is(err, archive.ErrTooLarge) {
		return nil, errUnpacksTooLarge
	}
	return entries, err
}

// fitAttachments finds which of the board's files came with it, and refuses those that would not fit before any is unpacked.
func (i Importer) fitAttachments(ctx context.Context, file *parsed) error {
	var onBoard, onTakenCards int64 // the quota leaves out the second, so that has as much again
	for index, attachment := range file.board.Attachments {
		switch {
		case attachment.Content == nil && !file.packed:
			file.board.Warnings.AddFor("file", attachment.Name, "Files were left out, since JSON only lists them. Export the board as a zip to bring them.")
			continue
		case attachment.Content == nil:
			file.board.Warnings.AddFor("file", attachment.Name, "Files that the archive lacks, or has at another size, were left out.")
			continue
		case attachment.Size > i.MaxUpload && file.format != native.Format:
			file.board.Warnings.AddFor("file", attachment.Name, "Files larger than "+humanize.IBytes(uint64(i.MaxUpload))+" were left out.")
			continue
		case attachment.Size > i.MaxUpload:
			return api.NewProblem(http.StatusRequestEntityTooLarge, "too_large", fmt.Sprintf(
				"“%s” in the archive is larger than %s, which is the most that this server takes.", draft.Shorten(attachment.Name, 40), humanize.IBytes(uint64(i.MaxUpload))))
		case attachment.FormerCard != nil:
			onTakenCards += attachment.Size
		default:
			onBoard += attachment.Size
		}
		file.present = append(file.present, index)
	}
	if len(file.present) == 0 {
		return nil
	}
	quota, err := i.DB.ImportBoardQuota(ctx)
	if size := max(onBoard, onTakenCards); err == nil && size > quota {
		return api.NewProblem(http.StatusRequestEntityTooLarge, "quota_exceeded", fmt.Sprintf(
			"The archive's files take %s, and a board has room for %s.", humanize.IBytes(uint64(size)), humanize.IBytes(uint64(quota))))
	}
	return err
}
