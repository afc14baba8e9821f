package testkit

import (
	"fmt"
	"testing"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
)

// MinIOSecret has characters that a URL must escape.
const MinIOSecret = "hunter2/very@secret"

// MinIO is a real one, with one bucket.
type MinIO struct {
	Daemon

	URL string // for --storage-url

	client *minio.Client
	t      testing.TB
}

// StartMinIO sets variables, so its test cannot be parallel.
func StartMinIO(t testing.TB) MinIO {
	t.Helper()
	for name, value := range map[string]string{
		"MINIO_ROOT_USER": "laneway", "MINIO_ROOT_PASSWORD": MinIOSecret, "MINIO_UPDATE": "off", "MINIO_BROWSER": "off",
	} {
		t.Setenv(name, value)
	}
	data, certificates := t.TempDir(), t.TempDir()
	daemon := StartDaemon(t, "minio", "API: http", func(port int) []string {
		return []string{"server", "--address", fmt.Sprint("127.0.0.1:", port), "--certs-dir", certificates, data}
	})

	address := fmt.Sprint("127.0.0.1:", daemon.Port)
	client, err := minio.New(address, &minio.Options{Creds: credentials.NewStaticV4("laneway", MinIOSecret, "")})
	Check(t, err)
	Check(t, client.MakeBucket(t.Context(), "files", minio.MakeBucketOptions{}))
	return MinIO{Daemon: daemon, URL: "http://laneway:hunter2%2Fvery%40secret@" + address + "/files/folder", client: client, t: t}
}

// Objects lists the names of all that the bucket holds.
func (m MinIO) Objects() (names []string) {
	m.t.Helper()
	for object := range m.client.ListObjectsIter(m.t.Context(), "files", minio.ListObjectsOptions{Recursive: true}) {
		Check(m.t, object.Err)
		names = append(names, object.Key)
	}
	return names
}
