-- No address, phone number or name is stored: a person is the mirror's keyed hash of one.

-- Its id is that of the action that started it.
CREATE TABLE nudges (
    id         TEXT PRIMARY KEY REFERENCES actions,
    event      TEXT NOT NULL,
    agent_id   TEXT NOT NULL,
    terms      TEXT NOT NULL, -- JSON: what was approved
    left_out   TEXT NOT NULL, -- JSON: counts by reason, at the latest look
    started_at INTEGER NOT NULL,
    is_open    INTEGER NOT NULL, -- a standing rule that still takes people in
    stopped_by TEXT,
    problem    TEXT           -- what holds it up
) STRICT;
CREATE INDEX nudges_by_event ON nudges (event);

-- The outbox, and the record of what became of each message.
CREATE TABLE deliveries (
    id         INTEGER PRIMARY KEY,
    nudge      TEXT NOT NULL REFERENCES nudges,
    event      TEXT NOT NULL,
    cause      TEXT NOT NULL, -- the trigger
    subject    TEXT NOT NULL, -- EVENT/ORDER, or EVENT/#ENTRY of the waiting list
    occasion   TEXT,          -- one message serves all subjects that share it
    person     INTEGER,       -- NULL once purged, like the occasion
    is_holdout INTEGER NOT NULL,
    state      TEXT NOT NULL DEFAULT 'queued',
    channel    TEXT NOT NULL,
    tried      TEXT NOT NULL DEFAULT '[]', -- JSON: channels that were given up
    attempts   INTEGER NOT NULL DEFAULT 0,
    reason     TEXT,
    voucher    INTEGER,
    queued_at  INTEGER NOT NULL,
    due_at     INTEGER NOT NULL,
    sent_at    INTEGER,       -- also when it was held out or failed
    revenue    INTEGER,       -- written by the purge; NULL is no conversion
    UNIQUE (nudge, subject)
) STRICT;
CREATE INDEX deliveries_due ON deliveries (nudge, due_at) WHERE state = 'queued';
CREATE INDEX deliveries_by_subject ON deliveries (subject);
CREATE INDEX deliveries_by_person ON deliveries (person) WHERE person IS NOT NULL;

-- By the keyed hash of an email address or a phone number. Kept for good.
CREATE TABLE contacts (
    contact          INTEGER PRIMARY KEY,
    choice           TEXT,
    chosen_at        INTEGER,
    is_undeliverable INTEGER NOT NULL DEFAULT 0
) STRICT;

-- Which number got whose SMS, so that an opt-out by either silences both. Kept for good.
CREATE TABLE texted (
    person INTEGER NOT NULL,
    phone  INTEGER NOT NULL,
    PRIMARY KEY (person, phone)
) STRICT, WITHOUT ROWID;
CREATE INDEX texted_by_phone ON texted (phone);

CREATE TABLE push_subscriptions (
    person        INTEGER NOT NULL,
    endpoint      TEXT NOT NULL,
    p256dh        TEXT NOT NULL,
    auth          TEXT NOT NULL,
    subscribed_at INTEGER NOT NULL,
    PRIMARY KEY (person, endpoint)
) STRICT;
