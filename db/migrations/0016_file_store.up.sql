-- A file's bytes never change. It is kept for as long as a foreign key refers to it.
CREATE TABLE files (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    size       bigint, -- null, like sha256, until the last byte has come
    sha256     bytea,
    object_key uuid UNIQUE, -- its name in the bucket, or null if it is in file_chunks; random, since a restore reuses ids
    created_at timestamptz NOT NULL DEFAULT now(),
    CHECK ((size IS NULL) = (sha256 IS NULL))
);

-- Every chunk but a file's last is 256 KiB. Most files are compressed already, so PostgreSQL does not try.
CREATE TABLE file_chunks (
    file_id bigint NOT NULL REFERENCES files ON DELETE CASCADE,
    number  integer NOT NULL, -- from 0
    data    bytea NOT NULL,
    PRIMARY KEY (file_id, number)
);
ALTER TABLE file_chunks ALTER data SET STORAGE EXTERNAL;

-- Objects that the bucket may hold and no file uses. They stay for a while, since a backup may still name them.
CREATE TABLE unused_objects (
    key   uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    since timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX unused_objects_since ON unused_objects (since);
