-- name: TimeZoneName :one
SELECT board_zone_name(@name)::text;

-- name: TimeZoneCurrentName :one
SELECT current_zone_name(@name)::text;

-- name: TimeZoneList :many
-- Etc/GMT+5 is five hours behind, so those are taken but not offered.
SELECT z.name::text FROM pg_timezone_names() AS z (name, abbrev, utc_offset, is_dst)
WHERE is_zone_name(z.name) AND z.name = current_zone_name(z.name) AND z.name NOT LIKE 'Etc/%'
ORDER BY 1;

-- name: TimeZonesRepair :many
SELECT z.board_id::bigint AS board_id, z.time_zone::text AS time_zone FROM repair_time_zones() AS z (board_id, time_zone);
