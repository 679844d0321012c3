-- One for each incident. It is about a voucher, or else about a tag.
CREATE TABLE alerts (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    event       TEXT NOT NULL,
    event_name  TEXT NOT NULL,
    voucher     INTEGER,
    tag         TEXT,
    reason      TEXT NOT NULL,
    raised_at   INTEGER NOT NULL,
    seen_at     INTEGER NOT NULL, -- when it was last found spiking
    is_stopped  INTEGER NOT NULL DEFAULT 0,
    muted_until INTEGER
) STRICT;
CREATE INDEX alerts_by_subject ON alerts (event, voucher, tag);
CREATE INDEX alerts_by_time ON alerts (seen_at);

CREATE TABLE alert_notifications (
    alert_id INTEGER NOT NULL REFERENCES alerts,
    channel  TEXT NOT NULL,
    PRIMARY KEY (alert_id, channel)
) STRICT;
