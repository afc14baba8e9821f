-- What a board's rules and schedules share. Each acts through the commands that people use, with its author's rights and under its own name.

-- Until end_automation, what the commands do is recorded under the name and under no user. The name must not start with a digit.
-- It begins a new command, so no other write may follow in the transaction: see postgres.Touches.Last.
CREATE OR REPLACE FUNCTION begin_automation(_name text) RETURNS void LANGUAGE sql AS $$
    SELECT set_config('laneway.automation', _name, true), set_config('laneway.actor', _name, true),
           set_config('laneway.command', (current_command() + 1)::text, true)
$$;

CREATE OR REPLACE FUNCTION end_automation() RETURNS void LANGUAGE sql AS $$
    SELECT set_config('laneway.automation', '', true), set_config('laneway.actor', '', true)
$$;

-- Whether an error is the action's own, to be logged. Any other must be raised again, so that the whole write is retried.
CREATE OR REPLACE FUNCTION is_refusal(_sqlstate text) RETURNS boolean LANGUAGE sql IMMUTABLE AS $$
    SELECT _sqlstate <> 'LW000' AND left(_sqlstate, 2) NOT IN ('08', '25', '40', '53', '55', '57', '58', 'XX')
$$;

CREATE OR REPLACE FUNCTION is_active_editor(_user_id bigint, _board_id bigint) RETURNS boolean LANGUAGE sql STABLE AS $$
    SELECT EXISTS (SELECT FROM board_access WHERE board_id = _board_id AND user_id = _user_id AND role >= 'editor')
$$;

-- Why something paused whose author is no active editor.
CREATE OR REPLACE FUNCTION lost_rights_reason(_author_id bigint) RETURNS text LANGUAGE sql STABLE AS $$
    SELECT format('%s, whose rights it used, %s.', name, CASE WHEN deactivated_at IS NULL THEN 'can no longer edit the board' ELSE 'was deactivated' END)
    FROM users WHERE id = _author_id
$$;
