-- Each team as each user sees it.
CREATE OR REPLACE VIEW team_summaries AS
SELECT t.id, t.name, t.handle, t.description, t.provider_group, fold_text(t.name)::text AS name_key, viewer.id AS viewer_id,
       EXISTS (SELECT FROM team_members m WHERE m.team_id = t.id AND m.user_id = viewer.id) AS is_member,
       manages_team(viewer.id, t.id)::boolean AS can_manage,
       has_active_maintainer(t.id)::boolean AS has_maintainer,
       (SELECT count(*) FROM team_members m WHERE m.team_id = t.id) AS member_count
FROM teams t CROSS JOIN users viewer;
