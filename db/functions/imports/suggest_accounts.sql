-- The accounts that an owner may find by an address or a name. Guests choose both themselves, and a token that is limited
-- to boards cannot search accounts, so those count only as members. A null board is the one that the actor is importing.
CREATE OR REPLACE FUNCTION findable_accounts(_actor bigint, _board_id bigint)
RETURNS TABLE (id bigint, email text, name text, handle text, is_member boolean) LANGUAGE sql STABLE AS $$
    SELECT u.id, u.email, u.name, u.handle, m.user_id IS NOT NULL OR u.id = _actor
    FROM users u LEFT JOIN members m ON m.board_id = _board_id AND m.user_id = u.id
    WHERE u.deactivated_at IS NULL
      AND (m.user_id IS NOT NULL OR NOT u.is_guest AND current_setting('laneway.scope_user', true) IS DISTINCT FROM _actor::text)
$$;

-- The account that each person, by their place in the arrays, most likely has: by address, then name, then username.
-- A member comes before others, and where two accounts fit equally well, neither is suggested.
CREATE OR REPLACE FUNCTION suggest_accounts(_actor bigint, _board_id bigint, _names text[], _emails text[], _usernames text[])
RETURNS TABLE (place bigint, user_id bigint) LANGUAGE sql STABLE AS $$
    WITH clues AS MATERIALIZED (
        SELECT p.place, clue.*
        FROM unnest(_names, _emails, _usernames) WITH ORDINALITY AS p (name, email, username, place),
        LATERAL (VALUES
            (1, 'email', lower(p.email)), (1, 'email', lower(p.name)), (2, 'name', fold_text(p.name)),
            (3, 'handle', handle_of(p.username)), (4, 'handle', handle_of(p.name))
        ) AS clue (doubt, kind, value)
    ), known AS MATERIALIZED (
        SELECT a.id, a.is_member, fact.*
        FROM findable_accounts(_actor, _board_id) a,
        LATERAL (VALUES ('email', lower(a.email)), ('name', fold_text(a.name)), ('handle', a.handle)) AS fact (kind, value)
    ), fits AS (
        SELECT clues.place, known.id, rank() OVER (PARTITION BY clues.place ORDER BY doubt, is_member DESC) AS rank
        FROM clues JOIN known USING (kind, value)
    )
    SELECT fits.place, min(id) FROM fits WHERE rank = 1 GROUP BY fits.place HAVING count(DISTINCT id) = 1
$$;
