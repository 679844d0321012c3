-- Who met a nudge's trigger and was not taken in. For a standing rule, at its latest look.
CREATE TABLE omissions (
    nudge   TEXT NOT NULL REFERENCES nudges,
    subject TEXT NOT NULL, -- as in deliveries
    reason  TEXT NOT NULL,
    PRIMARY KEY (nudge, subject)
) STRICT, WITHOUT ROWID;

-- Of a date. Every series reads its dates again to fill it.
ALTER TABLE mirror_catalog ADD COLUMN is_inactive INTEGER NOT NULL DEFAULT 0;
UPDATE mirror_events SET catalog_at = 0 WHERE is_series;
