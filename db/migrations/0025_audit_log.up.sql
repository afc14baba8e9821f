-- Changes to accounts, access, tokens and links. An entry outlives what it is about, so it has names and no foreign keys.
CREATE TABLE audit_log (
    id             bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    at             timestamptz NOT NULL DEFAULT clock_timestamp(),
    subject        text NOT NULL,
    action         text NOT NULL,
    source         text NOT NULL, -- server, command or database
    database_login text,
    actor_id       bigint,
    actor_name     text,
    user_id        bigint,
    user_name      text,
    board_id       bigint,
    board_name     text,
    team_id        bigint,
    team_name      text,
    details        jsonb NOT NULL,
    previous       jsonb NOT NULL, -- what each detail that changed had been; null for a secret
    search_text    text NOT NULL
);
CREATE INDEX audit_log_by_time ON audit_log (at);
