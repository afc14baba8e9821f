-- What the audit log knows of a row: null if the row is of no interest to it, and otherwise the facts whose change makes an entry.
-- user_id, board_id and team_id say what the row is about. What is under "secrets" is compared, and never stored.

CREATE OR REPLACE FUNCTION audit_facts(u users) RETURNS jsonb LANGUAGE sql STABLE AS $$
    SELECT jsonb_build_object(
        'user_id', u.id, 'name', u.name, 'email', u.email, 'is_admin', u.is_admin, 'is_guest', u.is_guest,
        'active', u.deactivated_at IS NULL, 'has_password', u.password_hash <> '', 'secrets', jsonb_build_object('password', u.password_hash))
$$;

CREATE OR REPLACE FUNCTION audit_facts(f second_factors) RETURNS jsonb LANGUAGE sql STABLE AS $$
    SELECT jsonb_build_object(
        'user_id', f.user_id, 'recovery_codes_left', cardinality(f.recovery_hashes),
        'secrets', jsonb_build_object('key', f.sealed_key, 'recovery_codes', f.recovery_hashes))
$$;

CREATE OR REPLACE FUNCTION audit_facts(i identities) RETURNS jsonb LANGUAGE sql STABLE AS $$
    SELECT jsonb_build_object('user_id', i.user_id, 'issuer', i.issuer, 'subject', i.subject, 'lapsed', i.lapsed)
$$;

CREATE OR REPLACE FUNCTION audit_facts(c credentials) RETURNS jsonb LANGUAGE sql STABLE AS $$
    SELECT jsonb_build_object(
        'user_id', c.user_id, 'token_id', c.id, 'name', c.name, 'scope', c.kind,
        'expires_at', CASE WHEN c.expires_at < '9999-01-01Z' THEN c.expires_at END,
        'board_ids', c.board_ids, 'board_names', (SELECT jsonb_agg(name ORDER BY id) FROM boards WHERE id = ANY (c.board_ids)),
        'secrets', jsonb_build_object('secret', c.secret_hash))
    WHERE c.kind <> 'session'
$$;

-- A link that has expired gives nothing, so clearing it away is no change. The link for the first admin is made anew at each start.
CREATE OR REPLACE FUNCTION audit_facts(i invitations) RETURNS jsonb LANGUAGE sql STABLE AS $$
    SELECT jsonb_build_object(
        'board_id', i.board_id, 'team_id', i.team_id, 'invitation_id', i.id, 'invited_by', i.invited_by, 'email', i.email,
        'role', CASE WHEN i.board_id IS NOT NULL THEN i.role END, 'maintainer', i.maintainer, 'is_guest', i.is_guest,
        'expires_at', i.expires_at)
    WHERE i.expires_at > now() AND i.invited_by IS NOT NULL
$$;

CREATE OR REPLACE FUNCTION audit_facts(l reset_links) RETURNS jsonb LANGUAGE sql STABLE AS $$
    SELECT jsonb_build_object(
        'user_id', l.user_id, 'mailed', l.made_by IS NULL, 'expires_at', l.expires_at, 'secrets', jsonb_build_object('secret', l.secret_hash))
    WHERE l.expires_at > now()
$$;

CREATE OR REPLACE FUNCTION audit_facts(t teams) RETURNS jsonb LANGUAGE sql STABLE AS $$
    SELECT jsonb_build_object('team_id', t.id, 'name', t.name, 'provider_group', t.provider_group)
$$;

CREATE OR REPLACE FUNCTION audit_facts(m team_members) RETURNS jsonb LANGUAGE sql STABLE AS $$
    SELECT jsonb_build_object('team_id', m.team_id, 'user_id', m.user_id, 'maintainer', m.maintainer, 'from_provider', m.from_provider)
$$;

CREATE OR REPLACE FUNCTION audit_facts(g team_grants) RETURNS jsonb LANGUAGE sql STABLE AS $$
    SELECT jsonb_build_object('board_id', g.board_id, 'team_id', g.team_id, 'role', g.role)
$$;

CREATE OR REPLACE FUNCTION audit_facts(b boards) RETURNS jsonb LANGUAGE sql STABLE AS $$
    SELECT jsonb_build_object('board_id', b.id, 'name', b.name) WHERE b.deleted_at IS NULL
$$;

-- What someone has through a team follows from that team's entries.
CREATE OR REPLACE FUNCTION audit_facts(m members) RETURNS jsonb LANGUAGE sql STABLE AS $$
    SELECT jsonb_build_object('board_id', m.board_id, 'user_id', m.user_id, 'role', m.direct_role) WHERE m.direct_role IS NOT NULL
$$;

CREATE OR REPLACE FUNCTION audit_facts(p board_profiles) RETURNS jsonb LANGUAGE sql STABLE AS $$
    SELECT jsonb_build_object('board_id', p.board_id, 'role', p.join_role) WHERE p.join_role IS NOT NULL
$$;

CREATE OR REPLACE FUNCTION audit_facts(l public_links) RETURNS jsonb LANGUAGE sql STABLE AS $$
    SELECT jsonb_build_object('board_id', l.board_id, 'secrets', jsonb_build_object('secret', l.secret_hash))
$$;

CREATE OR REPLACE FUNCTION audit_facts(a analysts) RETURNS jsonb LANGUAGE sql STABLE AS $$
    SELECT jsonb_build_object('user_id', a.user_id, 'login', a.login)
$$;

CREATE OR REPLACE FUNCTION audit_facts(s instance_settings) RETURNS jsonb LANGUAGE sql STABLE AS $$
    SELECT jsonb_build_object(
        'public_links', s.public_links, 'owners_invite_guests', s.owners_invite_guests, 'require_second_factor', s.require_second_factor)
$$;
