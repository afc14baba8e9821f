-- A parent's progress. Analysts may not call rollup_progress, so this repeats it, and a test holds the two together.
CREATE OR REPLACE VIEW flow_progress AS
SELECT r.card_id, least(
    coalesce(
        CASE (SELECT rollup FROM boards WHERE id = (SELECT board_id FROM cards WHERE id = r.card_id))
            WHEN 'shares' THEN (r.share_progress * greatest(r.evens, 1) + r.even_progress * (100 - r.shares))
                / nullif(r.share_weight * greatest(r.evens, 1) + r.even_weight * (100 - r.shares), 0)
            WHEN 'estimate' THEN div(r.size_progress, nullif(r.size_weight, 0))::bigint
        END,
        r.count_progress / r.counted
    ),
    CASE WHEN r.done < r.counted THEN 99 ELSE 100 END
)::integer AS progress
FROM rollups r WHERE r.counted > 0;
