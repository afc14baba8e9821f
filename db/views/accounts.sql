CREATE OR REPLACE VIEW accounts AS
SELECT id, name, handle, email, is_admin, created_at, deactivated_at, fold_text(name)::text AS name_key,
       (password_hash <> '')::boolean AS has_password,
       ARRAY(SELECT issuer FROM identities WHERE user_id = users.id)::text[] AS issuers,
       (SELECT count(*) FROM boards_owned_alone(users.id))::bigint AS boards_owned_alone, is_guest, picture_id,
       EXISTS (SELECT FROM identities WHERE user_id = users.id AND lapsed)::boolean AS sign_on_lapsed,
       EXISTS (SELECT FROM second_factors WHERE user_id = users.id)::boolean AS has_second_factor,
       coalesce((SELECT cardinality(recovery_hashes) FROM second_factors WHERE user_id = users.id), 0)::integer AS recovery_codes_left
FROM users;
