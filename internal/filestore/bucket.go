package filestore

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"os"
	"path"
	"strings"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
	"github.com/minio/minio-go/v7/pkg/s3utils"
	"golang.org/x/time/rate"

	"example.com/laneway/internal/api"
)

var (
	errNoBucket   = unavailable("The file is in S3, and this server was started without --storage-url. An administrator must set it.")
	errBucketDown = unavailable("The file storage is out of reach. Try again in a moment.")
	errNoObject   = unavailable("The file is missing from the file storage. An administrator must check --storage-url.")

	// errBadURL quotes nothing, since any part of a mistyped URL may be the secret.
	errBadURL = errors.New("--storage-url must look like https://ACCESS_KEY:SECRET@HOST/BUCKET, perhaps with /FOLDER and ?region=REGION after it; " +
		"in the secret, write / as %2F and @ as %40")
	errNoKeys = errors.New("--storage-url needs ACCESS_KEY:SECRET@ before its host, unless AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY are set")
)

func unavailable(detail string) error {
	return api.NewProblem(http.StatusServiceUnavailable, "storage_unavailable", detail)
}

// A bucket is a folder in S3. Its errors are problems fit for a client, wrapped together with their cause.
type bucket struct {
	client       minio.Core
	transport    *http.Transport
	name, folder string
	log          *slog.Logger
	warnings     rate.Sometimes
}

func newBucket(rawURL string, log *slog.Logger) (*bucket, error) {
	u, err := url.Parse(rawURL)
	if err != nil || u.Scheme != "https" && u.Scheme != "http" || u.Fragment != "" || strings.Contains(u.Path+u.RawQuery, "@") {
		return nil, errBadURL
	}
	b := &bucket{log: log, warnings: rate.Sometimes{Interval: 10 * time.Second}}
	b.name, b.folder, _ = strings.Cut(strings.Trim(u.Path, "/"), "/")
	query := u.Query()
	region := query.Get("region")
	if query.Del("region"); len(query) > 0 || s3utils.CheckValidBucketName(b.name) != nil {
		return nil, errBadURL
	}

	accessKey, secret, token := os.Getenv("AWS_ACCESS_KEY_ID"), os.Getenv("AWS_SECRET_ACCESS_KEY"), os.Getenv("AWS_SESSION_TOKEN")
	if u.User != nil {
		accessKey, token = u.User.Username(), ""
		secret, _ = u.User.Password()
	}
	if accessKey == "" || secret == "" {
		return nil, errNoKeys
	}

	secure := u.Scheme == "https"
	if b.transport, err = minio.DefaultTransport(secure); err != nil {
		return nil, err
	}
	b.client.Client, err = minio.New(u.Host, &minio.Options{
		Creds: credentials.NewStaticV4(accessKey, secret, token), Secure: secure, Region: region, Transport: b.transport, MaxRetries: 3,
	})
	if err != nil {
		return nil, errBadURL
	}
	return b, nil
}

// String leaves out the keys.
func (b *bucket) String() string { return path.Join(b.client.EndpointURL().Host, b.name, b.folder) }

func (b *bucket) object(key string) string { return path.Join(b.folder, key) }

// put sends one request. An upload in parts would hold a part in memory, and leave its parts behind if the instance died.
func (b *bucket) put(ctx context.Context, key string, content *io.SectionReader) error {
	_, err := b.client.Client.PutObject(ctx, b.name, b.object(key), content, content.Size(), minio.PutObjectOptions{
		DisableMultipart: true, SendContentMd5: true, DisableContentSha256: true,
	})
	return b.explain(ctx, err)
}

func (b *bucket) get(ctx context.Context, key string, offset int64) (io.ReadCloser, error) {
	var options minio.GetObjectOptions
	if offset > 0 {
		options.Set("Range", fmt.Sprintf("bytes=%d-", offset))
	}
	body, _, _, err := b.client.GetObject(ctx, b.name, b.object(key), options)
	return body, b.explain(ctx, err)
}

func (b *bucket) find(ctx context.Context, key string) error {
	_, err := b.client.StatObject(ctx, b.name, b.object(key), minio.StatObjectOptions{})
	return b.explain(ctx, err)
}

func (b *bucket) remove(ctx context.Context, key string) error {
	return b.explain(ctx, b.client.RemoveObject(ctx, b.name, b.object(key), minio.RemoveObjectOptions{}))
}

func (b *bucket) explain(ctx context.Context, err error) error {
	if err == nil {
		return nil
	} else if ctx.Err() != nil {
		return ctx.Err()
	}
	b.warnings.Do(func() { b.log.WarnContext(ctx, "the file storage failed", "bucket", b.String(), "error", err) })
	problem := errBucketDown
	if minio.ToErrorResponse(err).Code == minio.NoSuchKey {
		problem = errNoObject
	}
	return fmt.Errorf("%w (%s: %w)", problem, b, err)
}
