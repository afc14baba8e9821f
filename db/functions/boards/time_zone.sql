CREATE OR REPLACE FUNCTION today_in(_time_zone text) RETURNS date LANGUAGE sql STABLE AS $$
    SELECT (now() AT TIME ZONE _time_zone)::date
$$;

-- Browsers still report these old names, which recent systems no longer install.
CREATE OR REPLACE FUNCTION current_zone_name(_name text) RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT coalesce('{
        "Africa/Asmera": "Africa/Asmara", "America/Buenos_Aires": "America/Argentina/Buenos_Aires",
        "America/Catamarca": "America/Argentina/Catamarca", "America/Coral_Harbour": "America/Atikokan",
        "America/Cordoba": "America/Argentina/Cordoba", "America/Godthab": "America/Nuuk",
        "America/Indianapolis": "America/Indiana/Indianapolis", "America/Jujuy": "America/Argentina/Jujuy",
        "America/Louisville": "America/Kentucky/Louisville", "America/Mendoza": "America/Argentina/Mendoza",
        "Asia/Calcutta": "Asia/Kolkata", "Asia/Katmandu": "Asia/Kathmandu", "Asia/Rangoon": "Asia/Yangon",
        "Asia/Saigon": "Asia/Ho_Chi_Minh", "Atlantic/Faeroe": "Atlantic/Faroe", "Europe/Kiev": "Europe/Kyiv",
        "Pacific/Enderbury": "Pacific/Kanton", "Pacific/Ponape": "Pacific/Pohnpei", "Pacific/Truk": "Pacific/Chuuk"
    }'::jsonb ->> _name, _name)
$$;

-- AT TIME ZONE also takes abbreviations and POSIX offsets, whose sign is the reverse of
-- what people mean. Only names of the Area/Place form are allowed, and UTC.
CREATE OR REPLACE FUNCTION is_zone_name(_name text) RETURNS boolean LANGUAGE sql IMMUTABLE AS $$
    SELECT _name ~ '^(UTC|Etc/GMT[+-](\d|1[0-4])|[A-Z][A-Za-z]+(/[A-Z][A-Za-z_-]+){1,2})$'
$$;

-- The name that a board would keep for this zone.
CREATE OR REPLACE FUNCTION board_zone_name(_name text) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
    _name := current_zone_name(_name);
    IF NOT is_zone_name(_name) THEN
        RAISE invalid_parameter_value;
    END IF;
    PERFORM today_in(_name);
    RETURN _name;
EXCEPTION WHEN invalid_parameter_value THEN
    RAISE 'The time zone is not known. Use a name such as Europe/Berlin, or UTC.' USING ERRCODE = 'LW003';
END $$;

CREATE OR REPLACE FUNCTION check_time_zone() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    NEW.time_zone := board_zone_name(NEW.time_zone);
    RETURN NEW;
END $$;

CREATE OR REPLACE TRIGGER check_time_zone BEFORE INSERT OR UPDATE OF time_zone ON boards
    FOR EACH ROW EXECUTE FUNCTION check_time_zone();
