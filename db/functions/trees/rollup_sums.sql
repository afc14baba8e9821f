-- A parent's progress: the weighted average of its counted children's, rounded down, and
-- short of 100 until they all reach it. With no weight they count equally, and with no
-- counted child it is null.
CREATE OR REPLACE FUNCTION rollup_progress(r rollups, _rule rollup_rule) RETURNS integer LANGUAGE sql IMMUTABLE AS $$
    SELECT CASE WHEN r.counted > 0 THEN least(
        coalesce(
            CASE _rule
                -- An even child weighs (100 - shares) / evens. Both sides are multiplied by evens, to stay whole.
                WHEN 'shares' THEN (r.share_progress * greatest(r.evens, 1) + r.even_progress * (100 - r.shares))
                    / nullif(r.share_weight * greatest(r.evens, 1) + r.even_weight * (100 - r.shares), 0)
                WHEN 'estimate' THEN div(r.size_progress, nullif(r.size_weight, 0))::bigint
            END,
            r.count_progress / r.counted
        ),
        CASE WHEN r.done < r.counted THEN 99 ELSE 100 END
    )::integer END
$$;

-- Adds the difference that some links made. Unlike a recount, that costs the same however
-- many children there are, and is right when two of them finish at once.
CREATE OR REPLACE FUNCTION add_to_rollups(_removed child_links[], _added child_links[]) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _parent_ids bigint[];
BEGIN
    WITH links AS (
        SELECT -1 AS sign, * FROM unnest(_removed)
        UNION ALL
        SELECT 1, * FROM unnest(_added)
    ), changed AS (
        UPDATE rollups r SET
            children       = r.children + d.children,
            shares         = r.shares + d.shares,
            evens          = r.evens + d.evens,
            counted        = r.counted + d.counted,
            done           = r.done + d.done,
            count_progress = r.count_progress + d.count_progress,
            share_weight   = r.share_weight + d.share_weight,
            share_progress = r.share_progress + d.share_progress,
            even_weight    = r.even_weight + d.even_weight,
            even_progress  = r.even_progress + d.even_progress,
            size_weight    = r.size_weight + d.size_weight,
            size_progress  = r.size_progress + d.size_progress
        FROM (
            SELECT parent_id,
                   sum(sign)                                          AS children,
                   sum(sign * coalesce(share, 0))                     AS shares,
                   sum(sign * (share IS NULL)::integer)               AS evens,
                   sum(sign * counted::integer)                       AS counted,
                   sum(sign * (progress = 100)::integer)              AS done,
                   sum(sign * progress)                               AS count_progress,
                   sum(sign * coalesce(share, 0) * counted::integer)  AS share_weight,
                   sum(sign * coalesce(share, 0) * progress)          AS share_progress,
                   sum(sign * (share IS NULL AND counted)::integer)   AS even_weight,
                   sum(sign * (share IS NULL)::integer * progress)    AS even_progress,
                   sum(sign * size)                                   AS size_weight,
                   sum(sign * size * progress)                        AS size_progress
            FROM links GROUP BY parent_id
        ) d
        WHERE r.card_id = d.parent_id
        RETURNING r.card_id
    )
    SELECT ARRAY(SELECT card_id FROM changed) INTO _parent_ids;
    PERFORM record_derived(_parent_ids);
END $$;

CREATE OR REPLACE FUNCTION sum_changed_links() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    _removed child_links[] := '{}';
    _added   child_links[] := '{}';
BEGIN
    IF TG_OP <> 'INSERT' THEN
        _removed := ARRAY(SELECT ROW(l.*)::child_links FROM old_rows l);
    END IF;
    IF TG_OP <> 'DELETE' THEN
        _added := ARRAY(SELECT ROW(l.*)::child_links FROM new_rows l);
    END IF;
    IF cardinality(_removed) + cardinality(_added) > 0 THEN
        PERFORM add_to_rollups(_removed, _added);
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER sum_insert AFTER INSERT ON child_links
    REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION sum_changed_links();
CREATE OR REPLACE TRIGGER sum_update AFTER UPDATE ON child_links
    REFERENCING OLD TABLE AS old_rows NEW TABLE AS new_rows EXECUTE FUNCTION sum_changed_links();
CREATE OR REPLACE TRIGGER sum_delete AFTER DELETE ON child_links
    REFERENCING OLD TABLE AS old_rows EXECUTE FUNCTION sum_changed_links();
