-- A failure counts against three buckets. The tight one is per account and address, so
-- that a stranger guessing from elsewhere does not readily lock the owner out. An account's
-- buckets are named after its password too, so a new password starts with empty ones.
CREATE OR REPLACE FUNCTION sign_in_buckets(_email text, _address text)
RETURNS TABLE (bucket bytea, size integer, drip interval) LANGUAGE sql STABLE AS $$
    SELECT sha256(convert_to(name, 'UTF8')), size, drip
    FROM concat(lower(_email), ' ', (SELECT password_hash FROM users WHERE lower(email) = lower(_email))) AS account,
    LATERAL (VALUES
        ('both ' || _address || ' ' || account, 10, interval '1 minute'),
        ('account ' || account, 100, interval '30 seconds'),
        ('address ' || _address, 200, interval '2 seconds')
    ) AS buckets (name, size, drip)
$$;

-- Seconds until the next attempt is allowed.
CREATE OR REPLACE FUNCTION sign_in_wait(_email text, _address text) RETURNS integer LANGUAGE sql AS $$
    SELECT greatest(ceil(extract(epoch FROM max(f.drained_at - (b.size - 1) * b.drip) - clock_timestamp())), 0)::integer
    FROM sign_in_buckets(_email, _address) b JOIN sign_in_failures f USING (bucket)
$$;

CREATE OR REPLACE FUNCTION record_sign_in_failure(_email text, _address text) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    _bucket record;
BEGIN
    FOR _bucket IN SELECT * FROM sign_in_buckets(_email, _address) LOOP
        INSERT INTO sign_in_failures AS f VALUES (_bucket.bucket, clock_timestamp() + _bucket.drip)
        ON CONFLICT (bucket) DO UPDATE SET drained_at = greatest(f.drained_at, clock_timestamp()) + _bucket.drip;
    END LOOP;
END $$;
