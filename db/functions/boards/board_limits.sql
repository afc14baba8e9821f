-- These are listed whole, without paging, so each has a ceiling. The arguments are that, which rows count, and what to call them.
CREATE OR REPLACE FUNCTION limit_rows_per_board() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    _limit constant integer := TG_ARGV[0];
    _most  bigint;
BEGIN
    EXECUTE format(
        'SELECT count(*) FROM %I WHERE board_id = ANY (ARRAY(SELECT DISTINCT board_id FROM new_rows)) AND %s GROUP BY board_id ORDER BY 1 DESC',
        TG_TABLE_NAME, coalesce(TG_ARGV[1], 'true')
    ) INTO _most;
    IF _most > _limit THEN
        RAISE 'A board can have at most % %.', _limit, coalesce(TG_ARGV[2], TG_TABLE_NAME) USING ERRCODE = 'LW009';
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER limit_per_board AFTER INSERT ON columns
    REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION limit_rows_per_board(1000, 'deleted_at IS NULL');
CREATE OR REPLACE TRIGGER limit_per_board AFTER INSERT ON labels
    REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION limit_rows_per_board(1000);
CREATE OR REPLACE TRIGGER limit_per_board AFTER INSERT ON notes
    REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION limit_rows_per_board(5000);
CREATE OR REPLACE TRIGGER limit_per_board AFTER INSERT ON canvases
    REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION limit_rows_per_board(5000);
CREATE OR REPLACE TRIGGER limit_per_board AFTER INSERT ON card_templates
    REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION limit_rows_per_board(50, 'true', 'card templates');
CREATE OR REPLACE TRIGGER limit_per_board AFTER INSERT ON schedules
    REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION limit_rows_per_board(100);
CREATE OR REPLACE TRIGGER limit_per_board AFTER INSERT ON team_grants
    REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION limit_rows_per_board(100, 'true', 'teams');
CREATE OR REPLACE TRIGGER limit_per_board AFTER INSERT ON custom_fields
    REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION limit_rows_per_board(50, 'removed_at IS NULL', 'custom fields');
CREATE OR REPLACE TRIGGER limit_restored AFTER UPDATE ON custom_fields
    REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION limit_rows_per_board(50, 'removed_at IS NULL', 'custom fields');
CREATE OR REPLACE TRIGGER limit_per_board AFTER INSERT ON field_options
    REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION limit_rows_per_board(1000, 'removed_at IS NULL', 'options in its fields');
CREATE OR REPLACE TRIGGER limit_restored AFTER UPDATE ON field_options
    REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION limit_rows_per_board(1000, 'removed_at IS NULL', 'options in its fields');
