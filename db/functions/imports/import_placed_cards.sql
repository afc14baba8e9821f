-- Does for a batch of imported cards, once they are in their columns, what triggers do for other cards one at a time.
CREATE OR REPLACE FUNCTION import_placed_cards(_card_ids bigint[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM refuse_placement(id) FROM misplaced_cards WHERE id = ANY (_card_ids);
    PERFORM link_new_cards(ARRAY(SELECT id FROM cards WHERE id = ANY (_card_ids) AND parent_id IS NOT NULL));
END $$;
