DROP FUNCTION create_webhook, edit_webhook, claim_delivery, finish_delivery;

ALTER TABLE webhooks
    ADD format text NOT NULL DEFAULT 'json' CHECK (format IN ('json', 'slack', 'mattermost', 'discord', 'teams')),
    ADD events text[] NOT NULL DEFAULT '{card.created,card.moved,card.updated,card.archived,card.restored,card.deleted,card.commented}',
    ADD held_until timestamptz,           -- what the receiver last asked for with Retry-After
    ADD failure text NOT NULL DEFAULT ''; -- why the latest attempt failed, if it did
