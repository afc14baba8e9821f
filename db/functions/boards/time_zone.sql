CREATE OR REPLACE FUNCTION today_in(_time_zone text) RETURNS date LANGUAGE sql STABLE AS $$
    SELECT (now() AT TIME ZONE _time_zone)::date
$$;

-- The time zone database keeps these names only for compatibility, and recent systems do not install them. Browsers still report some.
CREATE OR REPLACE FUNCTION current_zone_name(_name text) RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT coalesce('{
        "Africa/Asmera": "Africa/Asmara", "Africa/Timbuktu": "Africa/Bamako",
        "America/Argentina/ComodRivadavia": "America/Argentina/Catamarca", "America/Atka": "America/Adak",
        "America/Buenos_Aires": "America/Argentina/Buenos_Aires", "America/Catamarca": "America/Argentina/Catamarca",
        "America/Coral_Harbour": "America/Atikokan", "America/Cordoba": "America/Argentina/Cordoba",
        "America/Ensenada": "America/Tijuana", "America/Fort_Wayne": "America/Indiana/Indianapolis",
        "America/Godthab": "America/Nuuk", "America/Indianapolis": "America/Indiana/Indianapolis",
        "America/Jujuy": "America/Argentina/Jujuy", "America/Knox_IN": "America/Indiana/Knox",
        "America/Louisville": "America/Kentucky/Louisville", "America/Mendoza": "America/Argentina/Mendoza",
        "America/Montreal": "America/Toronto", "America/Nipigon": "America/Toronto", "America/Pangnirtung": "America/Iqaluit",
        "America/Porto_Acre": "America/Rio_Branco", "America/Rainy_River": "America/Winnipeg",
        "America/Rosario": "America/Argentina/Cordoba", "America/Santa_Isabel": "America/Tijuana",
        "America/Shiprock": "America/Denver", "America/Thunder_Bay": "America/Toronto", "America/Virgin": "America/St_Thomas",
        "America/Yellowknife": "America/Edmonton", "Antarctica/South_Pole": "Antarctica/McMurdo",
        "Asia/Ashkhabad": "Asia/Ashgabat", "Asia/Calcutta": "Asia/Kolkata", "Asia/Choibalsan": "Asia/Ulaanbaatar",
        "Asia/Chongqing": "Asia/Shanghai", "Asia/Chungking": "Asia/Shanghai", "Asia/Dacca": "Asia/Dhaka",
        "Asia/Harbin": "Asia/Shanghai", "Asia/Istanbul": "Europe/Istanbul", "Asia/Kashgar": "Asia/Urumqi",
        "Asia/Katmandu": "Asia/Kathmandu", "Asia/Macao": "Asia/Macau", "Asia/Rangoon": "Asia/Yangon",
        "Asia/Saigon": "Asia/Ho_Chi_Minh", "Asia/Tel_Aviv": "Asia/Jerusalem", "Asia/Thimbu": "Asia/Thimphu",
        "Asia/Ujung_Pandang": "Asia/Makassar", "Asia/Ulan_Bator": "Asia/Ulaanbaatar", "Atlantic/Faeroe": "Atlantic/Faroe",
        "Atlantic/Jan_Mayen": "Arctic/Longyearbyen", "Australia/ACT": "Australia/Sydney", "Australia/Canberra": "Australia/Sydney",
        "Australia/Currie": "Australia/Hobart", "Australia/LHI": "Australia/Lord_Howe", "Australia/NSW": "Australia/Sydney",
        "Australia/North": "Australia/Darwin", "Australia/Queensland": "Australia/Brisbane",
        "Australia/South": "Australia/Adelaide", "Australia/Tasmania": "Australia/Hobart",
        "Australia/Victoria": "Australia/Melbourne", "Australia/West": "Australia/Perth",
        "Australia/Yancowinna": "Australia/Broken_Hill", "Brazil/Acre": "America/Rio_Branco",
        "Brazil/DeNoronha": "America/Noronha", "Brazil/East": "America/Sao_Paulo", "Brazil/West": "America/Manaus",
        "Canada/Atlantic": "America/Halifax", "Canada/Central": "America/Winnipeg", "Canada/Eastern": "America/Toronto",
        "Canada/Mountain": "America/Edmonton", "Canada/Newfoundland": "America/St_Johns", "Canada/Pacific": "America/Vancouver",
        "Canada/Saskatchewan": "America/Regina", "Canada/Yukon": "America/Whitehorse", "Chile/Continental": "America/Santiago",
        "Chile/EasterIsland": "Pacific/Easter", "Etc/Greenwich": "UTC", "Etc/UCT": "UTC", "Etc/Universal": "UTC", "Etc/Zulu": "UTC",
        "Europe/Belfast": "Europe/London", "Europe/Kiev": "Europe/Kyiv", "Europe/Nicosia": "Asia/Nicosia",
        "Europe/Tiraspol": "Europe/Chisinau", "Europe/Uzhgorod": "Europe/Kyiv", "Europe/Zaporozhye": "Europe/Kyiv",
        "Mexico/BajaNorte": "America/Tijuana", "Mexico/BajaSur": "America/Mazatlan", "Mexico/General": "America/Mexico_City",
        "Pacific/Enderbury": "Pacific/Kanton", "Pacific/Johnston": "Pacific/Honolulu", "Pacific/Ponape": "Pacific/Pohnpei",
        "Pacific/Samoa": "Pacific/Pago_Pago", "Pacific/Truk": "Pacific/Chuuk", "Pacific/Yap": "Pacific/Chuuk",
        "US/Alaska": "America/Anchorage", "US/Aleutian": "America/Adak", "US/Arizona": "America/Phoenix",
        "US/Central": "America/Chicago", "US/East-Indiana": "America/Indiana/Indianapolis", "US/Eastern": "America/New_York",
        "US/Hawaii": "Pacific/Honolulu", "US/Indiana-Starke": "America/Indiana/Knox", "US/Michigan": "America/Detroit",
        "US/Mountain": "America/Denver", "US/Pacific": "America/Los_Angeles", "US/Samoa": "Pacific/Pago_Pago"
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

-- A board whose zone this server lacks, as after a restore on another system, would fail every query that needs its date.
-- This gives former names their present ones, and returns the boards that had to fall back to UTC.
CREATE OR REPLACE FUNCTION repair_time_zones() RETURNS TABLE (board_id bigint, time_zone text) LANGUAGE plpgsql AS $$
DECLARE
    _stored text;
BEGIN
    FOR _stored IN SELECT DISTINCT b.time_zone FROM boards b LOOP
        BEGIN
            IF board_zone_name(_stored) <> _stored THEN
                UPDATE boards b SET time_zone = board_zone_name(_stored) WHERE b.time_zone = _stored;
            END IF;
        EXCEPTION WHEN SQLSTATE 'LW003' THEN
            RETURN QUERY UPDATE boards b SET time_zone = 'UTC' WHERE b.time_zone = _stored RETURNING b.id, _stored;
        END;
    END LOOP;
END $$;
