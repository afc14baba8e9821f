package backup

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// A backup is pg_dump's archive followed by a seal, which pg_restore ignores. The archive
// alone has no checksum over its SQL, and does not say whether it is a whole Laneway.
const (
	archiveStart = "PGDMP"
	sealStart    = "\nlaneway backup, sha256 "
	sealSize     = int64(len(sealStart) + 2*sha256.Size + len("\n"))
)

func seal(sum hash.Hash) []byte { return fmt.Appendf(nil, "%s%x\n", sealStart, sum.Sum(nil)) }

// writeFile seals what dump writes. Only when that is whole and on disk does it take the place of path.
func writeFile(path string, dump func(io.Writer) error) (size int64, err error) {
	if path, err = destination(path); err != nil {
		return 0, err
	}
	dir, err := os.Open(filepath.Dir(path))
	if err != nil {
		return 0, err
	}
	defer dir.Close()
	draft, err := os.CreateTemp(dir.Name(), ".laneway-backup-*.partial") // with mode 0600
	if err != nil {
		return 0, err
	}
	defer os.Remove(draft.Name())
	defer draft.Close()

	archive := &summingWriter{file: draft, sum: sha256.New()}
	// If the disk is full, the dump can report only a broken pipe.
	if err := dump(archive); err != nil {
		return 0, cmp.Or(archive.err, err)
	}
	if _, err := draft.Write(seal(archive.sum)); err != nil {
		return 0, err
	}
	if err := errors.Join(draft.Sync(), draft.Close()); err != nil {
		return 0, err
	}
	if err := os.Rename(draft.Name(), path); err != nil {
		return 0, err
	}
	return archive.size + sealSize, dir.Sync()
}

// destination follows links, and refuses to put a file in the place of a folder or a device.
func destination(path string) (string, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return path, nil
	case err != nil:
		return "", err
	case !info.Mode().IsRegular():
		return "", notAFile(path)
	}
	return filepath.EvalSymlinks(path)
}

func notAFile(path string) error { return fmt.Errorf("%s is not an ordinary file", path) }

type summingWriter struct {
	file *os.File
	sum  hash.Hash
	size int64
	err  error
}

func (w *summingWriter) Write(p []byte) (n int, _ error) {
	n, w.err = w.file.Write(p)
	w.sum.Write(p[:n])
	w.size += int64(n)
	return n, w.err
}

// File is a backup whose seal has been checked.
type File struct {
	file        *os.File
	archiveSize int64
}

// Open reads the whole file, and refuses one that is not exactly as Save wrote it.
func Open(path string) (*File, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, notAFile(path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	f := &File{file: file, archiveSize: info.Size() - sealSize}
	if err := f.verify(); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), f.Close())
	}
	return f, nil
}

func (f *File) verify() error {
	start, end := make([]byte, len(archiveStart)), make([]byte, sealSize)
	if _, err := f.file.ReadAt(start, 0); err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	if string(start) != archiveStart {
		return errors.New("this is not a backup made by `laneway backup`")
	}
	if f.archiveSize > 0 {
		if _, err := f.file.ReadAt(end, f.archiveSize); err != nil {
			return err
		}
	}
	if !bytes.HasPrefix(end, []byte(sealStart)) {
		return errors.New("this file is cut short, or was made by pg_dump and not by `laneway backup`")
	}
	sum := sha256.New()
	if _, err := io.Copy(sum, f.archive()); err != nil {
		return err
	}
	if !bytes.Equal(end, seal(sum)) {
		return errors.New("this backup is damaged: its checksum does not match")
	}
	return nil
}

func (f *File) archive() io.Reader { return io.NewSectionReader(f.file, 0, f.archiveSize) }

func (f *File) Close() error { return f.file.Close() }
