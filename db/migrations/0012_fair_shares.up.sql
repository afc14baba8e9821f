-- Tables for sharing the server fairly.

DROP FUNCTION touched_boards(bigint, bigint, bigint[], bigint[], bigint, bigint, bigint, bigint, boolean);
DROP FUNCTION lock_out_other_writers();
