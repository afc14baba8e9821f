-- Files are copied in order of name, so a body may call a function defined further down.
SET LOCAL check_function_bodies = off;

-- source: db/functions/cards/change_card_board.sql
-- The card takes a new number, leaves its labels and notes, and keeps only the assignees who are members there too.
CREATE OR REPLACE FUNCTION change_card_board(_card_id bigint, _board_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM card_labels WHERE card_id = _card_id;
    DELETE FROM card_notes WHERE card_id = _card_id;
    DELETE FROM card_assignees a
    WHERE a.card_id = _card_id AND NOT EXISTS (SELECT FROM members WHERE board_id = _board_id AND user_id = a.user_id);

    -- One statement, so that the assignees' keys are checked with the card already moved.
    WITH assignees AS (UPDATE card_assignees SET board_id = _board_id WHERE card_id = _card_id)
    UPDATE cards SET board_id = _board_id, number = next_card_number(_board_id) WHERE id = _card_id;
END $$;

-- source: db/functions/cards/comments.sql
CREATE OR REPLACE FUNCTION add_comment(_actor bigint, _card_id bigint, _body text) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _board_id   bigint := authorize_card(_actor, _card_id, 'editor');
    _comment_id bigint;
BEGIN
    INSERT INTO comments (card_id, author_id, body) VALUES (_card_id, _actor, _body) RETURNING id INTO _comment_id;
    PERFORM deliver_mentions(_comment_id, _board_id);
    RETURN _comment_id;
END $$;

CREATE OR REPLACE FUNCTION edit_comment(_actor bigint, _comment_id bigint, _body text) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _card_id  bigint := (SELECT card_id FROM comments WHERE id = _comment_id);
    _board_id bigint := authorize(_actor, (SELECT board_id FROM cards WHERE id = _card_id), 'editor', 'comment');
BEGIN
    PERFORM authorize_card(_actor, _card_id, 'editor'); -- refuses an archived card
    UPDATE comments SET body = _body, edited_at = clock_timestamp() WHERE id = _comment_id AND author_id = _actor;
    IF NOT FOUND THEN
        RAISE 'Only its author can edit a comment.' USING ERRCODE = 'LW002';
    END IF;
    PERFORM deliver_mentions(_comment_id, _board_id);
END $$;

-- Authors delete their own comments, and owners anyone's.
CREATE OR REPLACE FUNCTION delete_comment(_actor bigint, _comment_id bigint) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _board_id bigint;
    _needs    board_role;
BEGIN
    SELECT c.board_id, CASE WHEN author_id = _actor THEN 'editor' ELSE 'owner' END INTO _board_id, _needs
    FROM comments JOIN cards c ON c.id = card_id WHERE comments.id = _comment_id;
    PERFORM authorize(_actor, _board_id, _needs, 'comment');
    DELETE FROM comments WHERE id = _comment_id;
END $$;

-- Tells each member whose @handle is in the comment, outside code, once.
CREATE OR REPLACE FUNCTION deliver_mentions(_comment_id bigint, _board_id bigint) RETURNS void LANGUAGE sql AS $$
    INSERT INTO inbox_items (user_id, card_id, comment_id, actor_id)
    SELECT mentioned.id, c.card_id, c.id, c.author_id
    FROM comments c CROSS JOIN mentioned_user_ids(_board_id, c.body) AS mentioned (id)
    WHERE c.id = _comment_id AND mentioned.id <> c.author_id
    ON CONFLICT DO NOTHING
$$;

-- Also for edits, which leave the count alone: touching the card is what announces them.
CREATE OR REPLACE FUNCTION count_comments() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE cards c SET comment_count = comment_count + changed.comments * TG_ARGV[0]::integer
    FROM (SELECT card_id, count(*) AS comments FROM changed_rows GROUP BY card_id) changed
    WHERE c.id = changed.card_id;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER count_insert AFTER INSERT ON comments
    REFERENCING NEW TABLE AS changed_rows
    WHEN (NOT importing()) -- which writes the counts with the cards, so as not to index each card twice
    EXECUTE FUNCTION count_comments('1');
CREATE OR REPLACE TRIGGER count_update AFTER UPDATE ON comments
    REFERENCING NEW TABLE AS changed_rows EXECUTE FUNCTION count_comments('0');
CREATE OR REPLACE TRIGGER count_delete AFTER DELETE ON comments
    REFERENCING OLD TABLE AS changed_rows EXECUTE FUNCTION count_comments('-1');

-- source: db/functions/realtime/epoch.sql
-- Names the database's present history. Within one epoch, revisions only rise. A failover brings another
-- server, a crash resets the statistics, and a restore writes the tables to new files. A plain restart
-- counts too, since it cannot be told from a return to an earlier copy of the disk.
CREATE OR REPLACE FUNCTION current_epoch() RETURNS text LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN to_hex(hashtextextended(concat_ws(' ',
        extract(epoch FROM pg_postmaster_start_time()),
        extract(epoch FROM pg_stat_get_bgwriter_stat_reset_time()),
        pg_relation_filenode('secrets')), 0));
END $$;

-- source: db/functions/writes/lock_boards.sql
-- These are connection-level locks, so take them before BEGIN: a serializable snapshot taken
-- before the wait would be out of date after it, and abort.

CREATE OR REPLACE FUNCTION lock_boards(_board_ids bigint[]) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _salt     text := (SELECT lock_salt FROM secrets WHERE only_row);
    _board_id bigint;
BEGIN
    PERFORM replan_if_grown();
    FOREACH _board_id IN ARRAY _board_ids LOOP
        PERFORM pg_advisory_lock(hashtextextended(_salt, _board_id));
    END LOOP;
    -- Every writer shares this one, last, so that none waits for a board while holding it.
    PERFORM pg_advisory_lock_shared(hashtextextended(_salt, 0)), set_config('laneway.locked', _board_ids::text, false);
END $$;

-- Unrelated boards can abort each other, since they share index pages. After lock_boards,
-- this waits for all other writers to finish, so that one who keeps losing gets a turn alone.
-- New writers queue behind that wait, so it gives up quickly, and returns false.
CREATE OR REPLACE FUNCTION lock_out_other_writers() RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
    _key bigint := (SELECT hashtextextended(lock_salt, 0) FROM secrets WHERE only_row);
BEGIN
    PERFORM pg_advisory_unlock_shared(_key);
    BEGIN
        SET LOCAL lock_timeout = '250ms';
        PERFORM pg_advisory_lock(_key);
        RETURN true;
    EXCEPTION WHEN lock_not_available THEN
        PERFORM pg_advisory_lock_shared(_key);
        RETURN false;
    END;
END $$;

-- A card can change boards or parents while a write waits for its locks. This stops a write
-- that reaches further than it locked, naming the board, so that it can start again.
-- Writers that take no locks, such as psql, are let through, as is a new board, which nobody else can see.
CREATE OR REPLACE FUNCTION check_locked(_board_id bigint) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _locked bigint[] := nullif(current_setting('laneway.locked', true), '');
BEGIN
    IF _locked IS NULL OR _board_id = ANY (_locked) THEN
        RETURN;
    ELSIF (SELECT rev > 0 FROM boards WHERE id = _board_id) THEN
        RAISE '%', _board_id USING ERRCODE = 'LW000';
    END IF;
END $$;

-- source: db/functions/cards/mentions.sql
-- The board's members whose @handle is in a text, outside code. ui/markdown/mention-marks.ts has the same rule.
-- A handle ends where its word does or, since some scripts put no space between words, before a letter of
-- Thai, Lao, Burmese, Khmer, Japanese, Chinese or Korean. The longest handle that fits is the one meant.
CREATE OR REPLACE FUNCTION mentioned_user_ids(_board_id bigint, _text text) RETURNS SETOF bigint LANGUAGE sql STABLE AS $$
    WITH words AS (
        SELECT DISTINCT fold_text(left(found[1], 100)) AS word
        FROM regexp_matches(regexp_replace(_text, '`[^`]*`', ' ', 'g'), '(?<![A-Za-z0-9/])@(' || handle_pattern() || ')', 'g') AS found
    )
    SELECT DISTINCT longest.id
    FROM words
    CROSS JOIN LATERAL (
        SELECT u.id
        FROM generate_series(1, length(word)) AS size
        JOIN users u ON u.handle = left(word, size)
        JOIN members m ON m.board_id = _board_id AND m.user_id = u.id
        WHERE substr(word, size + 1) ~ '^-*($|[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\ud7ff])'
        ORDER BY size DESC LIMIT 1
    ) longest
$$;

-- An inbox shows how a comment begins, so those whom it mentioned are told of an edit.
CREATE OR REPLACE FUNCTION signal_mentioned_users() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM signal_ids('users', ARRAY(SELECT DISTINCT i.user_id FROM changed_rows c JOIN inbox_items i ON i.comment_id = c.id));
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER signal_update AFTER UPDATE ON comments
    REFERENCING NEW TABLE AS changed_rows EXECUTE FUNCTION signal_mentioned_users();

-- source: db/functions/cards/move_card.sql
-- Last write wins: a move names a neighbour, needs no version, and raises none.
CREATE OR REPLACE FUNCTION move_card(
    _actor bigint, _card_id bigint, _column_id bigint, _before_id bigint DEFAULT NULL, _after_id bigint DEFAULT NULL
) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _from_board bigint := authorize_card(_actor, _card_id, 'editor');
    _to_board   bigint;
    _position   bigint;
    _now        timestamptz;
BEGIN
    SELECT board_id INTO _to_board FROM columns WHERE id = _column_id AND archived_at IS NULL;
    IF _to_board IS DISTINCT FROM _from_board THEN
        _to_board := authorize_column(_actor, _column_id, 'editor');
    END IF;
    _position := find_position(_column_id, _card_id, _before_id, _after_id);

    -- By card and never by id: all boards' new rows share the last page of that index, and reading it would make them conflict.
    UPDATE memberships SET
        position = CASE WHEN column_id = _column_id THEN _position ELSE position END,
        left_at  = CASE WHEN column_id <> _column_id THEN greatest(clock_timestamp(), entered_at) END
    WHERE card_id = _card_id AND left_at IS NULL AND (column_id, position) <> (_column_id, _position)
    RETURNING left_at INTO _now;
    IF _now IS NULL THEN
        RETURN; -- it stays in its column
    END IF;

    IF _to_board <> _from_board THEN
        PERFORM change_card_board(_card_id, _to_board);
    END IF;
    INSERT INTO memberships (board_id, column_id, card_id, position, entered_at, moved_by)
    VALUES (_to_board, _column_id, _card_id, _position, _now, _actor);
END $$;

-- source: db/functions/writes/refuse_older_program.sql
-- Stops an instance from writing once a later release has migrated the database. Each of its sessions says which
-- version it knows. The first release did not, and is known by its settings. Other writers, such as psql, pass.
CREATE OR REPLACE FUNCTION refuse_older_program() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    _known bigint := nullif(current_setting('laneway.schema_version', true), '');
BEGIN
    IF _known IS NOT NULL THEN
        IF EXISTS (SELECT FROM schema_migrations WHERE version = _known) THEN
            RETURN NULL;
        END IF;
    ELSIF (current_setting('plan_cache_mode'), current_setting('lock_timeout'), current_setting('idle_in_transaction_session_timeout'))
        <> ('force_generic_plan', '5s', '1min') THEN
        RETURN NULL;
    END IF;
    -- Every release answers this code with 503, and tries a job again later.
    RAISE 'A newer Laneway has migrated the database. Stop this instance, and upgrade it.'
        USING ERRCODE = 'cannot_connect_now', CONSTRAINT = 'program_is_current';
END $$;

-- Whatever changes a board's contents raises its revision, so boards stands for all of those tables.
DO $$
DECLARE
    _table text;
BEGIN
    FOREACH _table IN ARRAY '{boards, users, identities, credentials, reset_links, invitations, leases, webhooks, trackers}'::text[] LOOP
        EXECUTE format('CREATE OR REPLACE TRIGGER refuse_older_program BEFORE INSERT OR UPDATE OR DELETE ON %I
            EXECUTE FUNCTION refuse_older_program()', _table);
    END LOOP;
END $$;

CREATE OR REPLACE TRIGGER refuse_older_program BEFORE UPDATE OR DELETE ON webhook_deliveries EXECUTE FUNCTION refuse_older_program();

-- source: db/functions/documents/revisions.sql
-- Raises the version of a card, note or canvas whose content changed, and keeps the one
-- it replaces. Because a trigger does it, an edit typed in psql is merged with open
-- editors like any other, instead of being overwritten by them.
CREATE OR REPLACE FUNCTION keep_revision() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    CASE TG_TABLE_NAME
    WHEN 'cards' THEN
        INSERT INTO revisions (card_id, version, title, body, saved_by, saved_by_name, saved_at)
        VALUES (OLD.id, OLD.version, OLD.title, OLD.description, OLD.saved_by, OLD.saved_by_name, coalesce(OLD.saved_at, OLD.created_at));
    WHEN 'notes' THEN
        INSERT INTO revisions (note_id, version, title, body, saved_by, saved_by_name, saved_at)
        VALUES (OLD.id, OLD.version, OLD.title, OLD.body, OLD.saved_by, OLD.saved_by_name, OLD.saved_at);
    WHEN 'canvases' THEN
        INSERT INTO revisions (canvas_id, version, title, body, saved_by, saved_by_name, saved_at)
        VALUES (OLD.id, OLD.version, OLD.title, OLD.scene::text, OLD.saved_by, OLD.saved_by_name, OLD.saved_at);
    END CASE;

    NEW.version := OLD.version + 1;
    NEW.saved_by := current_actor();
    NEW.saved_by_name := NULL;
    NEW.saved_at := clock_timestamp();
    RETURN NEW;
END $$;

CREATE OR REPLACE TRIGGER keep_revision BEFORE UPDATE OF title, description ON cards
    FOR EACH ROW WHEN ((OLD.title, OLD.description) <> (NEW.title, NEW.description)) EXECUTE FUNCTION keep_revision();
CREATE OR REPLACE TRIGGER keep_revision BEFORE UPDATE OF title, body ON notes
    FOR EACH ROW WHEN ((OLD.title, OLD.body) <> (NEW.title, NEW.body)) EXECUTE FUNCTION keep_revision();
CREATE OR REPLACE TRIGGER keep_revision BEFORE UPDATE OF title, scene ON canvases
    FOR EACH ROW WHEN ((OLD.title, OLD.scene) <> (NEW.title, NEW.scene)) EXECUTE FUNCTION keep_revision();

-- Keeps text that a save of a card or a note did not choose. Call it after that save, with the version that
-- the save found. The text becomes the next version, and the save's result the one after, even if the
-- save changed nothing. Null takes the title or the body from the version found.
CREATE OR REPLACE FUNCTION set_text_aside(_actor bigint, _kind text, _id bigint, _replaced bigint, _title text, _body text)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _card_id bigint := CASE _kind WHEN 'card' THEN _id END;
    _note_id bigint := CASE _kind WHEN 'note' THEN _id END;
    _old     record;
BEGIN
    CASE _kind
    WHEN 'card' THEN PERFORM authorize_card(_actor, _id, 'editor');
    WHEN 'note' THEN PERFORM authorize_note(_actor, _id, 'editor');
    END CASE;
    SELECT * INTO STRICT _old FROM all_revisions WHERE kind = _kind AND subject_id = _id AND version = _replaced;
    _title := coalesce(_title, _old.title);
    _body := coalesce(_body, _old.body);
    IF EXISTS (SELECT FROM all_revisions
               WHERE kind = _kind AND subject_id = _id AND version >= _replaced AND (title, body) = (_title, _body)) THEN
        RETURN; -- it is kept already
    END IF;

    INSERT INTO revisions (card_id, note_id, version, title, body, saved_by, saved_by_name, saved_at)
    VALUES (_card_id, _note_id, _replaced, _old.title, _old.body, _old.saved_by, _old.saved_by_name, _old.saved_at)
    ON CONFLICT DO NOTHING; -- keep_revision has it, if the save changed anything
    INSERT INTO revisions (card_id, note_id, version, title, body, saved_by, saved_at, set_aside)
    VALUES (_card_id, _note_id, _replaced + 1, _title, _body, _actor, clock_timestamp(), true);

    IF _kind = 'card' THEN
        UPDATE cards SET (version, saved_by, saved_by_name, saved_at) = (_replaced + 2, _actor, NULL, clock_timestamp()) WHERE id = _id;
    ELSE
        UPDATE notes SET (version, saved_by, saved_by_name, saved_at) = (_replaced + 2, _actor, NULL, clock_timestamp()) WHERE id = _id;
    END IF;
END $$;

-- source: db/functions/trees/shares.sql
-- Shares belong to the parent, so they take the editor role on its board. Null gives
-- the child back to the even split.
CREATE OR REPLACE FUNCTION set_share(_actor bigint, _parent_id bigint, _card_id bigint, _share integer)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM authorize_child(_actor, _parent_id, _card_id);
    IF _share <> 100 AND (SELECT children FROM rollups WHERE card_id = _parent_id) = 1 THEN
        RAISE 'An only child''s share is always 100.' USING ERRCODE = 'LW003';
    END IF;

    UPDATE child_links SET share_set_at = clock_timestamp() WHERE card_id = _card_id; -- also if it stays the same
    UPDATE child_links SET share = coalesce(_share, share), share_pinned = _share IS NOT NULL
    WHERE card_id = _card_id AND (CASE WHEN share_pinned THEN share END) IS DISTINCT FROM _share;
    IF FOUND THEN
        PERFORM announce_by_id(ARRAY[_card_id]);
        PERFORM rebalance_shares(_parent_id, _just_set => _card_id);
        PERFORM roll_up(ARRAY[_parent_id]);
    END IF;
END $$;

-- Makes a parent's shares total 100 again. Children that nobody has touched split what
-- the pinned ones leave; pinned ones give way, in proportion, only when that cannot do it.
-- Those set in the five minutes before _just_set give way last, one at a time from the
-- earliest, so that shares typed one after another end up as typed.
-- Past ten children the untouched ones hold null and weigh exactly alike, so that adding
-- one more does not rewrite them all.
CREATE OR REPLACE FUNCTION rebalance_shares(_parent_id bigint, _just_set bigint DEFAULT NULL, _has_newcomer boolean DEFAULT false)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _children integer := (SELECT children FROM rollups WHERE card_id = _parent_id);
    _links    child_links[]; -- all those whose share can change
    _pinned   integer;
    _kept     integer; -- the share that was just set, which never gives way
    _total    integer; -- of the pinned shares
    _target   integer;
    _changed  bigint[];
BEGIN
    IF _children IS NULL THEN
        RETURN;
    ELSIF _children <= 10 THEN
        _links := ARRAY(SELECT l FROM child_links l WHERE parent_id = _parent_id);
    ELSE
        _links := ARRAY(SELECT l FROM child_links l WHERE parent_id = _parent_id AND share IS NOT NULL);
    END IF;

    SELECT count(*), coalesce(sum(share), 0), coalesce(sum(share) FILTER (WHERE card_id = _just_set), 0)
    INTO _pinned, _total, _kept
    FROM unnest(_links) WHERE share_pinned;
    _target := CASE
        WHEN _pinned = _children THEN 100
        WHEN _has_newcomer AND _total = 100 THEN 100 - greatest(100 / _children, 1)
        ELSE least(_total, 100)
    END;

    WITH others AS (
        SELECT card_id, share, -- each tier gives way before the next
               CASE WHEN _just_set IS NOT NULL AND share_set_at > now() - interval '5 minutes' THEN share_set_at ELSE '-infinity' END AS tier
        FROM unnest(_links) WHERE share_pinned AND card_id IS DISTINCT FROM _just_set
    ), tiers AS (
        SELECT tier, sum(share) AS had, greatest(0, least(
            _target - _kept - (sum(sum(share)) OVER (ORDER BY tier DESC) - sum(share)), -- what later tiers leave
            CASE WHEN tier > min(tier) OVER () THEN sum(share) END                     -- only the first can grow
        )) AS gets
        FROM others GROUP BY tier
    ), running AS (
        SELECT card_id, tier, ceil(gets * sum(weight) OVER (PARTITION BY tier ORDER BY card_id) / sum(weight) OVER (PARTITION BY tier)) AS so_far
        FROM others JOIN tiers USING (tier), LATERAL (SELECT CASE WHEN had = 0 THEN 1 ELSE share END) AS w (weight)
    ), wanted AS (
        -- Rounding the running total, rather than each share, keeps the sum exact.
        SELECT card_id, so_far - coalesce(lag(so_far) OVER (PARTITION BY tier ORDER BY card_id), 0) AS share FROM running
        UNION ALL
        SELECT card_id, CASE WHEN _children <= 10 THEN
            (100 - _target) / count(*) OVER () + (row_number() OVER (ORDER BY card_id) <= (100 - _target) % count(*) OVER ())::integer
        END
        FROM unnest(_links) WHERE NOT share_pinned
    ), changed AS (
        UPDATE child_links l SET share = w.share FROM wanted w
        WHERE l.card_id = w.card_id AND l.share IS DISTINCT FROM w.share
        RETURNING l.card_id
    )
    SELECT ARRAY(SELECT card_id FROM changed) INTO _changed;
    PERFORM announce_by_id(_changed);
END $$;

-- source: db/functions/boards/time_zone.sql
CREATE OR REPLACE FUNCTION today_in(_time_zone text) RETURNS date LANGUAGE sql STABLE AS $$
    SELECT (now() AT TIME ZONE _time_zone)::date
$$;

-- The time zone database keeps these names only for compatibility, and recent systems do not install them. Browsers still report some.
CREATE OR REPLACE FUNCTION current_zone_name(_name text) RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT coalesce('{
        "Africa/Asmera": "Africa/Asmara", "Africa/Timbuktu": "Africa/Bamako",
        "America/Argentina/ComodRivadavia": "America/Argentina/Catamarca", "America/Atka": "America/Adak",
        "America/Buenos_Aires": "America/Argentina/Buenos_Aires", "America/Catamarca": "America/Argentina/Catamarca",
        "America/Coral_Harbour": "America/Atikokan", "America/Cordoba": "America/Argentina/Cordoba",
        "America/Ensenada": "America/Tijuana", "America/Fort_Wayne": "America/Indiana/Indianapolis",
        "America/Godthab": "America/Nuuk", "America/Indianapolis": "America/Indiana/Indianapolis",
        "America/Jujuy": "America/Argentina/Jujuy", "America/Knox_IN": "America/Indiana/Knox",
        "America/Louisville": "America/Kentucky/Louisville", "America/Mendoza": "America/Argentina/Mendoza",
        "America/Montreal": "America/Toronto", "America/Nipigon": "America/Toronto", "America/Pangnirtung": "America/Iqaluit",
        "America/Porto_Acre": "America/Rio_Branco", "America/Rainy_River": "America/Winnipeg",
        "America/Rosario": "America/Argentina/Cordoba", "America/Santa_Isabel": "America/Tijuana",
        "America/Shiprock": "America/Denver", "America/Thunder_Bay": "America/Toronto", "America/Virgin": "America/St_Thomas",
        "America/Yellowknife": "America/Edmonton", "Antarctica/South_Pole": "Antarctica/McMurdo",
        "Asia/Ashkhabad": "Asia/Ashgabat", "Asia/Calcutta": "Asia/Kolkata", "Asia/Choibalsan": "Asia/Ulaanbaatar",
        "Asia/Chongqing": "Asia/Shanghai", "Asia/Chungking": "Asia/Shanghai", "Asia/Dacca": "Asia/Dhaka",
        "Asia/Harbin": "Asia/Shanghai", "Asia/Istanbul": "Europe/Istanbul", "Asia/Kashgar": "Asia/Urumqi",
        "Asia/Katmandu": "Asia/Kathmandu", "Asia/Macao": "Asia/Macau", "Asia/Rangoon": "Asia/Yangon",
        "Asia/Saigon": "Asia/Ho_Chi_Minh", "Asia/Tel_Aviv": "Asia/Jerusalem", "Asia/Thimbu": "Asia/Thimphu",
        "Asia/Ujung_Pandang": "Asia/Makassar", "Asia/Ulan_Bator": "Asia/Ulaanbaatar", "Atlantic/Faeroe": "Atlantic/Faroe",
        "Atlantic/Jan_Mayen": "Arctic/Longyearbyen", "Australia/ACT": "Australia/Sydney", "Australia/Canberra": "Australia/Sydney",
        "Australia/Currie": "Australia/Hobart", "Australia/LHI": "Australia/Lord_Howe", "Australia/NSW": "Australia/Sydney",
        "Australia/North": "Australia/Darwin", "Australia/Queensland": "Australia/Brisbane",
        "Australia/South": "Australia/Adelaide", "Australia/Tasmania": "Australia/Hobart",
        "Australia/Victoria": "Australia/Melbourne", "Australia/West": "Australia/Perth",
        "Australia/Yancowinna": "Australia/Broken_Hill", "Brazil/Acre": "America/Rio_Branco",
        "Brazil/DeNoronha": "America/Noronha", "Brazil/East": "America/Sao_Paulo", "Brazil/West": "America/Manaus",
        "Canada/Atlantic": "America/Halifax", "Canada/Central": "America/Winnipeg", "Canada/Eastern": "America/Toronto",
        "Canada/Mountain": "America/Edmonton", "Canada/Newfoundland": "America/St_Johns", "Canada/Pacific": "America/Vancouver",
        "Canada/Saskatchewan": "America/Regina", "Canada/Yukon": "America/Whitehorse", "Chile/Continental": "America/Santiago",
        "Chile/EasterIsland": "Pacific/Easter", "Etc/Greenwich": "UTC", "Etc/UCT": "UTC", "Etc/Universal": "UTC", "Etc/Zulu": "UTC",
        "Europe/Belfast": "Europe/London", "Europe/Kiev": "Europe/Kyiv", "Europe/Nicosia": "Asia/Nicosia",
        "Europe/Tiraspol": "Europe/Chisinau", "Europe/Uzhgorod": "Europe/Kyiv", "Europe/Zaporozhye": "Europe/Kyiv",
        "Mexico/BajaNorte": "America/Tijuana", "Mexico/BajaSur": "America/Mazatlan", "Mexico/General": "America/Mexico_City",
        "Pacific/Enderbury": "Pacific/Kanton", "Pacific/Johnston": "Pacific/Honolulu", "Pacific/Ponape": "Pacific/Pohnpei",
        "Pacific/Samoa": "Pacific/Pago_Pago", "Pacific/Truk": "Pacific/Chuuk", "Pacific/Yap": "Pacific/Chuuk",
        "US/Alaska": "America/Anchorage", "US/Aleutian": "America/Adak", "US/Arizona": "America/Phoenix",
        "US/Central": "America/Chicago", "US/East-Indiana": "America/Indiana/Indianapolis", "US/Eastern": "America/New_York",
        "US/Hawaii": "Pacific/Honolulu", "US/Indiana-Starke": "America/Indiana/Knox", "US/Michigan": "America/Detroit",
        "US/Mountain": "America/Denver", "US/Pacific": "America/Los_Angeles", "US/Samoa": "Pacific/Pago_Pago"
    }'::jsonb ->> _name, _name)
$$;

-- AT TIME ZONE also takes abbreviations and POSIX offsets, whose sign is the reverse of
-- what people mean. Only names of the Area/Place form are allowed, and UTC.
CREATE OR REPLACE FUNCTION is_zone_name(_name text) RETURNS boolean LANGUAGE sql IMMUTABLE AS $$
    SELECT _name ~ '^(UTC|Etc/GMT[+-](\d|1[0-4])|[A-Z][A-Za-z]+(/[A-Z][A-Za-z_-]+){1,2})$'
$$;

-- The name that a board would keep for this zone.
CREATE OR REPLACE FUNCTION board_zone_name(_name text) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
    _name := current_zone_name(_name);
    IF NOT is_zone_name(_name) THEN
        RAISE invalid_parameter_value;
    END IF;
    PERFORM today_in(_name);
    RETURN _name;
EXCEPTION WHEN invalid_parameter_value THEN
    RAISE 'The time zone is not known. Use a name such as Europe/Berlin, or UTC.' USING ERRCODE = 'LW003';
END $$;

CREATE OR REPLACE FUNCTION check_time_zone() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    NEW.time_zone := board_zone_name(NEW.time_zone);
    RETURN NEW;
END $$;

CREATE OR REPLACE TRIGGER check_time_zone BEFORE INSERT OR UPDATE OF time_zone ON boards
    FOR EACH ROW EXECUTE FUNCTION check_time_zone();

-- A board whose zone this server lacks, as after a restore on another system, would fail every query that needs its date.
-- This gives former names their present ones, and returns the boards that had to fall back to UTC.
CREATE OR REPLACE FUNCTION repair_time_zones() RETURNS TABLE (board_id bigint, time_zone text) LANGUAGE plpgsql AS $$
DECLARE
    _stored text;
BEGIN
    FOR _stored IN SELECT DISTINCT b.time_zone FROM boards b LOOP
        BEGIN
            IF board_zone_name(_stored) <> _stored THEN
                UPDATE boards b SET time_zone = board_zone_name(_stored) WHERE b.time_zone = _stored;
            END IF;
        EXCEPTION WHEN SQLSTATE 'LW003' THEN
            RETURN QUERY UPDATE boards b SET time_zone = 'UTC' WHERE b.time_zone = _stored RETURNING b.id, _stored;
        END;
    END LOOP;
END $$;

-- source: db/functions/writes/touched_boards.sql
-- The board of a row in boards, in comments, or in any table with a board_id.
CREATE OR REPLACE FUNCTION board_of(_table text, _id bigint) RETURNS bigint LANGUAGE plpgsql STABLE AS $$
DECLARE
    _board_id bigint;
BEGIN
    IF _table = 'boards' THEN
        RETURN _id;
    ELSIF _table = 'comments' THEN
        RETURN (SELECT c.board_id FROM comments JOIN cards c ON c.id = card_id WHERE comments.id = _id);
    END IF;
    EXECUTE format('SELECT board_id FROM %I WHERE id = $1', _table) INTO _board_id USING _id;
    RETURN _board_id;
END $$;

-- The boards that a write starting from these rows can change, in locking order. It starts only
-- from what the actor can see, so that a stranger cannot fill a board's queue. From there it
-- follows card trees onto any board: upward always, and with _trees also sideways and down,
-- and from every card of the boards if no card is named.
CREATE OR REPLACE FUNCTION touched_boards(_actor bigint, _tables text[], _ids bigint[], _trees boolean)
RETURNS bigint[] LANGUAGE plpgsql STABLE AS $$
DECLARE
    _card_ids   bigint[];
    _column_ids bigint[];
    _boards     bigint[];
    _linked     bigint[];
BEGIN
    -- Cards and columns come by the thousand, and in every move, so they are looked up together.
    FOR _i IN 1..cardinality(_ids) LOOP
        CASE _tables[_i]
        WHEN 'cards' THEN
            _card_ids := _card_ids || _ids[_i];
        WHEN 'columns' THEN
            _column_ids := _column_ids || _ids[_i];
        WHEN 'users' THEN
            RETURN ARRAY(
                SELECT board_id FROM members
                WHERE user_id = _ids[_i] AND (user_id = _actor OR (SELECT is_admin FROM users WHERE id = _actor))
                ORDER BY board_id);
        ELSE
            _boards := _boards || board_of(_tables[_i], _ids[_i]);
        END CASE;
    END LOOP;

    _boards := ARRAY(
        SELECT board_id FROM members
        WHERE user_id = _actor AND board_id = ANY (
            _boards || ARRAY(SELECT board_id FROM cards WHERE id = ANY (_card_ids))
                    || ARRAY(SELECT board_id FROM columns WHERE id = ANY (_column_ids)))
        ORDER BY board_id);
    _linked := nullif(ARRAY(
        SELECT id FROM cards WHERE id = ANY (_card_ids) AND (parent_id IS NOT NULL OR _trees) AND board_id = ANY (_boards)), '{}');

    IF _trees THEN
        _linked := with_relatives(CASE WHEN _card_ids IS NULL THEN cards_linked_elsewhere(_boards) ELSE _linked END);
    END IF;
    IF _linked IS NULL THEN
        RETURN _boards;
    END IF;
    RETURN ARRAY(
        WITH RECURSIVE lineage AS (
            SELECT board_id, parent_id FROM cards WHERE id = ANY (_linked)
            UNION
            SELECT c.board_id, c.parent_id FROM lineage l JOIN cards c ON c.id = l.parent_id
        )
        SELECT board_id FROM lineage UNION SELECT unnest(_boards) ORDER BY 1
    );
END $$;

-- Adds the siblings and children whose shares a change to these cards' links can move:
-- those that have one, and enough of the rest to cover a family that shrinks to ten.
CREATE OR REPLACE FUNCTION with_relatives(_card_ids bigint[]) RETURNS bigint[] LANGUAGE sql STABLE AS $$
    SELECT _card_ids || ARRAY(
        SELECT relative.card_id
        FROM (SELECT parent_id FROM child_links WHERE card_id = ANY (_card_ids) UNION SELECT unnest(_card_ids)) family
        CROSS JOIN LATERAL (
            SELECT card_id FROM child_links WHERE parent_id = family.parent_id AND share IS NOT NULL
            UNION ALL
            (SELECT card_id FROM child_links WHERE parent_id = family.parent_id ORDER BY card_id LIMIT 11)
        ) relative
    )
$$;

-- The children in the links that cross from or to these boards. Subqueries rather than joins
-- make it start from the boards' own cards, and not from every link in the database.
CREATE OR REPLACE FUNCTION cards_linked_elsewhere(_board_ids bigint[]) RETURNS bigint[] LANGUAGE sql STABLE AS $$
    SELECT ARRAY(
        SELECT c.id FROM cards c
        WHERE c.board_id = ANY (_board_ids) AND c.board_id <> (SELECT board_id FROM cards WHERE id = c.parent_id)
        UNION ALL
        SELECT unnest(ARRAY(SELECT id FROM cards WHERE parent_id = c.id AND board_id <> c.board_id))
        FROM cards c WHERE c.board_id = ANY (_board_ids)
    )
$$;

-- source: db/views/all_revisions.sql
-- Every version of every card, note and canvas: the replaced ones and the current one.
-- board_id is where the thing is now, which decides who may read them all.
CREATE OR REPLACE VIEW all_revisions AS
SELECT 'card'::text AS kind, c.id AS subject_id, c.board_id, r.version, r.title, r.body, r.saved_by, r.saved_by_name, r.saved_at, r.set_aside
FROM cards c JOIN revisions r ON r.card_id = c.id
UNION ALL
SELECT 'note', n.id, n.board_id, r.version, r.title, r.body, r.saved_by, r.saved_by_name, r.saved_at, r.set_aside
FROM notes n JOIN revisions r ON r.note_id = n.id
UNION ALL
SELECT 'canvas', c.id, c.board_id, r.version, r.title, r.body, r.saved_by, r.saved_by_name, r.saved_at, r.set_aside
FROM canvases c JOIN revisions r ON r.canvas_id = c.id
UNION ALL
SELECT 'card', id, board_id, version, title, description, saved_by, saved_by_name, coalesce(saved_at, created_at), false FROM cards
UNION ALL
SELECT 'note', id, board_id, version, title, body, saved_by, saved_by_name, saved_at, false FROM notes
UNION ALL
SELECT 'canvas', id, board_id, version, title, scene::text, saved_by, saved_by_name, saved_at, false FROM canvases;

