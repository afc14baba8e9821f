-- Adds a background job if this transaction commits. _kind and _args are the Kind and the JSON of
-- the type given to jobs.Handle. It reads nothing, so serializable writers never conflict over the queue.
CREATE OR REPLACE FUNCTION enqueue_job(_kind text, _args jsonb, _not_before timestamptz DEFAULT now())
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO river.river_job (kind, args, scheduled_at) VALUES (_kind, _args, _not_before);
END $$;
