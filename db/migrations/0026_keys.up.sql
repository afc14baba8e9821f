-- Every key that has been in use. Rows outlive their boards, so that no key is given out twice.
CREATE TABLE board_keys (
    key      text PRIMARY KEY CONSTRAINT board_keys_key_valid CHECK (key ~ '^[A-Z][A-Z0-9]{1,9}$'),
    board_id bigint -- null for the start of imported keys whose numbers are not a board's
);
CREATE INDEX board_keys_by_board ON board_keys (board_id);

-- The numbers that a card had before it changed boards. The board may be gone.
CREATE TABLE former_numbers (
    board_id bigint NOT NULL,
    number   bigint NOT NULL,
    card_id  bigint NOT NULL REFERENCES cards ON DELETE CASCADE,
    PRIMARY KEY (board_id, number)
);
CREATE INDEX former_numbers_by_card ON former_numbers (card_id);

INSERT INTO former_numbers (board_id, number, card_id)
SELECT ch.board_id, ch.old_value::bigint, ch.card_id FROM changes ch JOIN cards c ON c.id = ch.card_id
WHERE ch.field = 'left' AND ch.old_value IS NOT NULL
ORDER BY ch.id
ON CONFLICT DO NOTHING;

ALTER TABLE boards ADD key text;

-- A board whose imported cards are ABC-1, ABC-2 and so on, under those numbers, is ABC.
INSERT INTO board_keys (key, board_id)
SELECT prefix, CASE WHEN bool_and(upper(old_key) = prefix || '-' || number) AND count(*) OVER (PARTITION BY board_id) = 1 THEN board_id END
FROM cards, upper(substring(old_key FROM '^([A-Za-z][A-Za-z0-9]{1,9})-[0-9]+$') COLLATE "C") AS prefix
WHERE old_key IS NOT NULL AND prefix IS NOT NULL
GROUP BY board_id, prefix
ORDER BY 2
ON CONFLICT DO NOTHING;
UPDATE boards b SET key = k.key FROM board_keys k WHERE k.board_id = b.id;

DO $$
DECLARE
    _board record;
    _key   text;
    _try   integer;
BEGIN
    FOR _board IN
        SELECT id, coalesce(substring(upper(fold_text(name) COLLATE "C") FROM '[A-Z][A-Z0-9]{1,2}'), 'CARD') AS stem
        FROM boards WHERE key IS NULL ORDER BY archived_at IS NOT NULL, id
    LOOP
        _key := _board.stem;
        _try := 1;
        WHILE EXISTS (SELECT FROM board_keys WHERE key = _key) LOOP
            _try := _try + 1;
            _key := _board.stem || _try;
        END LOOP;
        INSERT INTO board_keys VALUES (_key, _board.id);
        UPDATE boards SET key = _key WHERE id = _board.id;
    END LOOP;
END $$;

ALTER TABLE boards ALTER key SET NOT NULL;
