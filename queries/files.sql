-- name: FileCreate :one
INSERT INTO files DEFAULT VALUES RETURNING id;

-- name: FileFinish :one
UPDATE files SET size = @size::bigint, sha256 = @sha256 WHERE id = @id RETURNING id;

-- name: FileGet :one
SELECT size::bigint AS size, sha256 FROM files WHERE id = @id AND size IS NOT NULL;

-- name: FileChunkPut :exec
INSERT INTO file_chunks (file_id, number, data) VALUES (@file_id, @number, @data)
ON CONFLICT (file_id, number) DO UPDATE SET data = excluded.data;

-- name: FileChunkGet :one
SELECT data FROM file_chunks WHERE file_id = @file_id AND number = @number;

-- name: FileListUnused :many
SELECT id::bigint FROM unused_files(now() - @age::interval, @after::bigint, @page_size::integer) id;

-- name: FileDeleteUnused :many
SELECT key::text FROM delete_unused_file(@id::bigint) key;
