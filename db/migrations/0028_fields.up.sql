CREATE TYPE card_priority AS ENUM ('low', 'medium', 'high', 'urgent'); -- lowest first, so priorities compare

ALTER TABLE cards
    ADD priority   card_priority,
    ADD start_date date CONSTRAINT cards_start_date_valid CHECK (start_date BETWEEN '1900-01-01' AND '9999-12-31');
