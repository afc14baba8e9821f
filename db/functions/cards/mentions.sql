-- The board's members whose @handle, or whose team's, is in a text, outside code. ui/markdown/mention-marks.ts has the same rule.
-- A handle ends where its word does or, since some scripts put no space between words, before a letter of
-- Thai, Lao, Burmese, Khmer, Japanese, Chinese or Korean. The longest handle that fits is the one meant.
CREATE OR REPLACE FUNCTION mentioned_user_ids(_board_id bigint, _text text) RETURNS SETOF bigint LANGUAGE sql STABLE AS $$
    WITH words AS (
        SELECT DISTINCT fold_text(left(found[1], 100)) AS word
        FROM regexp_matches(regexp_replace(_text, '`[^`]*`', ' ', 'g'), '(?<![A-Za-z0-9/])@(' || handle_pattern() || ')', 'g') AS found
    )
    SELECT DISTINCT unnest(longest.user_ids)
    FROM words
    CROSS JOIN LATERAL (
        SELECT array_agg(named.id) AS user_ids
        FROM generate_series(1, length(word)) AS size
        CROSS JOIN LATERAL (
            SELECT id FROM users WHERE handle = left(word, size)
            UNION ALL
            SELECT m.user_id FROM teams t JOIN team_members m ON m.team_id = t.id WHERE t.handle = left(word, size)
        ) named
        JOIN board_access m ON m.board_id = _board_id AND m.user_id = named.id
        WHERE substr(word, size + 1) ~ '^-*($|[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\ud7ff])'
        GROUP BY size ORDER BY size DESC LIMIT 1
    ) longest
$$;
