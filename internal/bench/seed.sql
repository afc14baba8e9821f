CREATE OR REPLACE FUNCTION pg_temp.one_of(_words text[]) RETURNS text LANGUAGE sql AS $$
    SELECT _words[1 + floor(random() * cardinality(_words))::integer]
$$;

-- Each noun is in one title of 25, "zeppelin" in one of 2,500, and Japanese in one of 100.
CREATE OR REPLACE FUNCTION pg_temp.title(_number bigint) RETURNS text LANGUAGE sql AS $$
    SELECT CASE
        WHEN _number % 100 = 7 THEN
            pg_temp.one_of('{請求書,検索結果,通知メール,管理画面,在庫一覧}') || pg_temp.one_of('{を修正する,を翻訳する,が表示されない,の速度改善}')
        ELSE concat_ws(' ',
            pg_temp.one_of('{Fix,Add,Remove,Review,Document,Migrate,Test,Redesign,Translate,Measure,Simplify,Audit,Restore,Cache,Validate,Rename}'),
            pg_temp.one_of('{the slow,the broken,a new,the legacy,a shared,the nightly,the mobile,a missing,the weekly,the public,an optional,the duplicate}'),
            pg_temp.one_of('{invoice,checkout,dashboard,export,login,webhook,report,sidebar,calendar,upload,receipt,newsletter,backup,
                             catalogue,coupon,avatar,survey,refund,shipment,glossary,tooltip,résumé,ledger,playlist,quota}'),
            pg_temp.one_of('{page,job,form,email,dialog,endpoint,query,layout,settings,filter,preview,template}'),
            pg_temp.one_of('{for new customers,on Android,in Safari,before the launch,after a timeout,in dark mode,for admins,on staging,NULL,NULL}'),
            CASE WHEN _number % 2500 = 13 THEN 'at Zeppelin' WHEN random() < 0.3 THEN format('(ticket %s)', 1000 + _number * 7) END)
    END
$$;

-- Returns their ids.
CREATE OR REPLACE FUNCTION pg_temp.seed_fields(_owner bigint, _board_id bigint) RETURNS bigint[] LANGUAGE sql AS $$
    SELECT array_agg(create_field(_owner, _board_id, name, type::field_type, options::text[])) FROM (VALUES
        ('Severity', 'select', '{Trivial,Minor,Major,Fatal}'), ('Platforms', 'multi_select', '{iOS,Android,Web}'),
        ('Billable', 'checkbox', NULL), ('Cost', 'number', NULL), ('Promised', 'date', NULL), ('Customer', 'text', NULL),
        ('Refund', 'number', NULL), ('Team', 'select', '{Core,Growth,Mobile,Data,Payments}'), ('Ticket', 'url', NULL), ('Build', 'text', NULL)
    ) AS fields (name, type, options)
$$;

-- Most cards have nine of the ten. "Minor" is on half, and "Fatal" and a refund on one in 1,000 each.
CREATE OR REPLACE FUNCTION pg_temp.field_values(_ids bigint[], _number integer) RETURNS jsonb LANGUAGE sql AS $$
    SELECT jsonb_strip_nulls(jsonb_build_object(
        _ids[1], CASE WHEN _number % 1000 = 3 THEN 'Fatal' ELSE pg_temp.one_of('{Minor,Minor,Minor,Minor,Minor,Major,Major,Trivial,Trivial,NULL}') END,
        _ids[2], pg_temp.one_of(ARRAY['["iOS"]', '["Android"]', '["Web"]', '["iOS", "Android"]', '["Android", "Web"]'])::jsonb,
        _ids[3], random() < 0.3,
        _ids[4], floor(random() * 1000),
        _ids[5], current_date + (random() * 365)::integer - 90,
        _ids[6], CASE WHEN _number % 2500 = 17 THEN 'Zeppelin' ELSE pg_temp.one_of('{North,South,Blue,Granite,Harbour,Maple,Orchard,Summit,Union,Willow}') END
            || ' ' || pg_temp.one_of('{Foods,Freight,Labs,Media,Energy,Health,Motors,Books}') || ' ' || _number % 50,
        _ids[7], CASE WHEN _number % 1000 = 5 THEN floor(random() * 100) END,
        _ids[8], pg_temp.one_of('{Core,Growth,Mobile,Data,Payments}'),
        _ids[9], 'https://example.com/tickets/' || _number,
        _ids[10], format('4.%s.%s', _number / 1000, _number % 7)))
$$;

-- A board of five equal columns. Every trigger fires, and the same size gives the same cards.
CREATE OR REPLACE FUNCTION pg_temp.seed_board(_team bigint[], _cards integer, _planned boolean DEFAULT false) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _board_id bigint;
    _columns  bigint[];
    _labels   bigint[];
    _fields   bigint[];
BEGIN
    PERFORM setseed(0.5);

    INSERT INTO boards (name, last_card_number) VALUES (_cards || ' cards', _cards) RETURNING id INTO _board_id;
    INSERT INTO members (board_id, user_id, role)
    SELECT _board_id, id, CASE id WHEN _team[1] THEN 'owner' ELSE 'editor' END::board_role FROM unnest(_team) AS id;

    INSERT INTO columns (board_id, name, kind, position)
    SELECT _board_id, name, kind, n
    FROM unnest('{Backlog,Ready,Doing,Review,Done}'::text[], '{todo,todo,doing,doing,done}'::column_kind[]) WITH ORDINALITY AS c (name, kind, n);
    _columns := ARRAY(SELECT id FROM columns WHERE board_id = _board_id ORDER BY position);

    INSERT INTO labels (board_id, name)
    SELECT _board_id, unnest('{product,bug,feature,chore,design,security,billing,mobile,api,docs,
                               support,research,legal,sales,infrastructure,data,urgent,easy,regression,idea}'::text[]);
    _labels := ARRAY(SELECT id FROM labels WHERE board_id = _board_id ORDER BY id);

    IF _planned THEN
        _fields := pg_temp.seed_fields(_team[1], _board_id);
    END IF;

    -- A planned board's dates run from a year ago to a year from now.
    INSERT INTO cards (board_id, number, title, description, due_date, estimate, created_at, start_date, priority, blocked, field_values)
    SELECT _board_id, n, pg_temp.title(n),
           CASE WHEN random() < 0.25
               THEN format(E'Reported by a customer.\n\n- [ ] %s\n- [ ] %s', pg_temp.title(0), pg_temp.title(0)) ELSE '' END,
           CASE WHEN random() < 0.3 THEN current_date + CASE WHEN _planned THEN n % 730 - 365 + n % 21 ELSE (random() * 120)::integer - 30 END END,
           CASE WHEN random() < 0.6 THEN pg_temp.one_of('{1,2,3,5,8}')::numeric END,
           now() - (_cards - n) * interval '5 minutes',
           CASE WHEN _planned AND random() < 0.3 THEN current_date + n % 730 - 365 END,
           CASE WHEN _planned THEN pg_temp.one_of('{urgent,high,high,medium,medium,medium,low,low,NULL,NULL}')::card_priority END,
           _planned AND n % 50 = 9,
           CASE WHEN _planned THEN pg_temp.field_values(_fields, n) ELSE '{}' END
    FROM generate_series(1, _cards) AS n;

    INSERT INTO memberships (board_id, column_id, card_id, position, entered_at, moved_by)
    SELECT _board_id, _columns[1 + n % 5], id, (n / 5 + 1) << 20, created_at, _team[1]
    FROM (SELECT id, created_at, row_number() OVER (ORDER BY random()) - 1 AS n FROM cards WHERE board_id = _board_id) shuffled
    ORDER BY id;

    -- The first label is on half the cards, and each of the others on about one in 24.
    INSERT INTO card_labels (board_id, card_id, label_id)
    SELECT _board_id, id, _labels[1] FROM cards WHERE board_id = _board_id AND random() < 0.5
    UNION ALL
    SELECT _board_id, id, _labels[2 + floor(random() * 19)::integer] FROM cards WHERE board_id = _board_id AND random() < 0.8;

    INSERT INTO card_assignees (board_id, card_id, user_id)
    SELECT _board_id, id, _team[1 + floor(random() * cardinality(_team))::integer]
    FROM cards WHERE board_id = _board_id AND random() < 0.7;
    RETURN _board_id;
END $$;
