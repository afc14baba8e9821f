-- name: FileCreate :one
INSERT INTO files DEFAULT VALUES RETURNING id;

-- name: FileFinish :one
UPDATE files SET size = @size::bigint, sha256 = @sha256 WHERE id = @id RETURNING id;

-- name: FileCreateInBucket :one
WITH object AS (DELETE FROM unused_objects WHERE key = (@key::text)::uuid RETURNING key)
INSERT INTO files (size, sha256, object_key) SELECT @size::bigint, @sha256::bytea, key FROM object RETURNING id;

-- name: FileGet :one
SELECT size::bigint AS size, sha256, coalesce(object_key::text, '')::text AS key FROM files WHERE id = @id AND size IS NOT NULL;

-- name: FileList :many
SELECT id, size::bigint AS size, sha256, coalesce(object_key::text, '')::text AS key
FROM files WHERE id > @after AND size IS NOT NULL ORDER BY id LIMIT @page_size;

-- name: FileCount :one
SELECT count(*) FILTER (WHERE object_key IS NULL) AS in_database, count(object_key) AS in_bucket FROM files WHERE size IS NOT NULL;

-- name: FileAnyInBucket :one
SELECT object_key::text FROM files WHERE object_key IS NOT NULL ORDER BY object_key LIMIT 1;

-- name: FileChunkPut :exec
INSERT INTO file_chunks (file_id, number, data) VALUES (@file_id, @number, @data)
ON CONFLICT (file_id, number) DO UPDATE SET data = excluded.data;

-- name: FileChunkGet :one
SELECT data FROM file_chunks WHERE file_id = @file_id AND number = @number;

-- name: FileSwitchToBucket :one
SELECT switch_file_to_bucket(@id::bigint, (@key::text)::uuid)::boolean;

-- name: FileSwitchToChunks :one
SELECT switch_file_to_chunks(@id::bigint)::boolean;

-- name: FileDeleteSpareChunks :exec
SELECT delete_spare_chunks(@id::bigint);

-- name: FileListUnused :many
SELECT id::bigint FROM unused_files(sqlc.arg(after)::bigint + 1, (SELECT max(f.id) FROM files f), now() - @age::interval, @page_size::integer) id;

-- name: FileDeleteUnused :many
SELECT key::text FROM delete_unused_file(@id::bigint) key;

-- name: ObjectReserve :one
INSERT INTO unused_objects DEFAULT VALUES RETURNING key::text;

-- name: ObjectListExpired :many
SELECT key::text FROM unused_objects WHERE since < now() - @age::interval ORDER BY since LIMIT @page_size;

-- name: ObjectForget :exec
DELETE FROM unused_objects WHERE key = (@key::text)::uuid;
