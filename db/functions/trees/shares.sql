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
        PERFORM record_derived(ARRAY[_card_id]);
        PERFORM rebalance_shares(_parent_id, _just_set => _card_id);
        PERFORM roll_up(ARRAY[_parent_id]);
    END IF;
END $$;

-- The first few get what does not divide.
CREATE OR REPLACE FUNCTION even_share(_total integer, _among bigint, _place bigint) RETURNS bigint LANGUAGE sql IMMUTABLE AS $$
    SELECT _total / _among + (_place <= _total % _among)::integer
$$;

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
        SELECT card_id, CASE WHEN _children <= 10 THEN even_share(100 - _target, count(*) OVER (), row_number() OVER (ORDER BY card_id)) END
        FROM unnest(_links) WHERE NOT share_pinned
    ), changed AS (
        UPDATE child_links l SET share = w.share FROM wanted w
        WHERE l.card_id = w.card_id AND l.share IS DISTINCT FROM w.share
        RETURNING l.card_id
    )
    SELECT ARRAY(SELECT card_id FROM changed) INTO _changed;
    PERFORM record_derived(_changed);
END $$;
