-- The teams that a user with these groups must join or leave. Someone who was put on a team by hand stays.
CREATE OR REPLACE FUNCTION teams_to_change(_user_id bigint, _groups text[])
RETURNS TABLE (team_id bigint, joins boolean) LANGUAGE sql STABLE AS $$
    SELECT t.id, m.user_id IS NULL
    FROM teams t LEFT JOIN team_members m ON m.team_id = t.id AND m.user_id = _user_id
    WHERE t.provider_group IS NOT NULL
      AND CASE WHEN t.provider_group = ANY (_groups) THEN m.user_id IS NULL ELSE m.from_provider END
      AND NOT (SELECT is_guest FROM users WHERE id = _user_id)
$$;

-- Joins come first, so that someone who changes teams keeps their cards on a board that both teams have.
CREATE OR REPLACE FUNCTION follow_groups(_user_id bigint, _groups text[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM act_as_provider();
    INSERT INTO team_members (team_id, user_id, from_provider)
    SELECT team_id, _user_id, true FROM teams_to_change(_user_id, _groups) WHERE joins
    ON CONFLICT DO NOTHING;
    DELETE FROM team_members
    WHERE user_id = _user_id AND from_provider AND team_id IN (SELECT team_id FROM teams_to_change(_user_id, _groups));
END $$;
