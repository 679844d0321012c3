-- A copy of pretix's orders without names, addresses or secrets. Money is in hundredths, and a
-- cursor is in microseconds of pretix's clock.

-- Made at random on first use.
CREATE TABLE keys (
    name   TEXT PRIMARY KEY,
    secret TEXT NOT NULL
) STRICT;

CREATE TABLE mirror_events (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    slug         TEXT NOT NULL UNIQUE,
    shape        TEXT NOT NULL, -- the settings that it was read under; others make it start over
    name         TEXT NOT NULL,
    currency     TEXT NOT NULL,
    timezone     TEXT NOT NULL,
    starts_at    INTEGER NOT NULL,
    ends_at      INTEGER NOT NULL,
    is_series    INTEGER NOT NULL,
    is_live      INTEGER NOT NULL,
    catalog_at   INTEGER NOT NULL DEFAULT 0,
    cursor       INTEGER NOT NULL DEFAULT 0,
    remaining    INTEGER,                    -- orders beyond the cursor
    revision     INTEGER NOT NULL DEFAULT 0, -- rises whenever orders or vouchers are stored
    synced_at    INTEGER,                    -- NULL during the first sync
    settled_to   INTEGER,                    -- no late commit can lie before this cursor
    rechecked_at INTEGER NOT NULL,
    swept_at     INTEGER NOT NULL,           -- when the latest sweep began
    sweep_cursor INTEGER                     -- NULL between sweeps
) STRICT;

CREATE TABLE mirror_orders (
    event           INTEGER NOT NULL REFERENCES mirror_events ON DELETE CASCADE,
    code            TEXT NOT NULL,
    read_at         INTEGER NOT NULL, -- it is at least this fresh
    testmode        INTEGER NOT NULL,
    status          TEXT NOT NULL,
    placed_at       INTEGER NOT NULL,
    expires_at      INTEGER NOT NULL,
    buyer           INTEGER,          -- keyed hash of the email address
    phone           INTEGER,          -- keyed hash
    consents        INTEGER,          -- NULL: was not asked
    locale          TEXT NOT NULL,
    awaits_approval INTEGER NOT NULL,
    tickets         INTEGER NOT NULL, -- not cancelled
    total           INTEGER NOT NULL,
    paid            INTEGER NOT NULL,
    refunded        INTEGER NOT NULL,
    open_refunds    INTEGER NOT NULL,
    imbalance       TEXT,
    PRIMARY KEY (event, code)
) STRICT, WITHOUT ROWID;
CREATE INDEX mirror_totals ON mirror_orders (event, testmode, status, total, refunded, tickets);
CREATE INDEX mirror_orders_by_time ON mirror_orders (event, testmode, placed_at, buyer);
CREATE INDEX mirror_orders_by_buyer ON mirror_orders (buyer, event);
CREATE INDEX mirror_imbalances ON mirror_orders (event, testmode) WHERE imbalance IS NOT NULL;

-- Tickets and fees. Each repeats what reports group by, so that they need no join.
CREATE TABLE mirror_lines (
    event      INTEGER NOT NULL,
    code       TEXT NOT NULL,
    number     INTEGER NOT NULL,
    testmode   INTEGER NOT NULL,
    status     TEXT NOT NULL,
    placed_at  INTEGER NOT NULL,
    channel    TEXT NOT NULL,
    provider   TEXT NOT NULL,
    item       INTEGER,          -- NULL: a fee
    variation  INTEGER,
    subevent   INTEGER,
    voucher    INTEGER,
    canceled   INTEGER NOT NULL,
    checked_in INTEGER NOT NULL,
    gross      INTEGER NOT NULL,
    tax        INTEGER NOT NULL,
    tax_rate   TEXT NOT NULL,
    discount   INTEGER NOT NULL, -- what the voucher took off
    PRIMARY KEY (event, code, number),
    FOREIGN KEY (event, code) REFERENCES mirror_orders ON DELETE CASCADE
) STRICT, WITHOUT ROWID;
CREATE INDEX mirror_voucher_uses
    ON mirror_lines (event, voucher, placed_at, testmode, status, canceled, discount)
    WHERE voucher IS NOT NULL;

CREATE TABLE mirror_payments (
    event     INTEGER NOT NULL,
    code      TEXT NOT NULL,
    is_refund INTEGER NOT NULL,
    local_id  INTEGER NOT NULL,
    state     TEXT NOT NULL,
    provider  TEXT NOT NULL,
    amount    INTEGER NOT NULL,
    PRIMARY KEY (event, code, is_refund, local_id),
    FOREIGN KEY (event, code) REFERENCES mirror_orders ON DELETE CASCADE
) STRICT, WITHOUT ROWID;

-- Products, variations and dates.
CREATE TABLE mirror_catalog (
    event     INTEGER NOT NULL REFERENCES mirror_events ON DELETE CASCADE,
    kind      TEXT NOT NULL,
    id        INTEGER NOT NULL,
    name      TEXT NOT NULL,
    starts_at INTEGER,
    ends_at   INTEGER,
    PRIMARY KEY (event, kind, id)
) STRICT, WITHOUT ROWID;

-- Without their codes.
CREATE TABLE mirror_vouchers (
    event       INTEGER NOT NULL REFERENCES mirror_events ON DELETE CASCADE,
    id          INTEGER NOT NULL,
    read_at     INTEGER NOT NULL,
    created_at  INTEGER,
    tag         TEXT NOT NULL,
    max_usages  INTEGER NOT NULL,
    valid_until INTEGER,
    budget      INTEGER,
    PRIMARY KEY (event, id)
) STRICT, WITHOUT ROWID;
CREATE INDEX mirror_vouchers_by_tag ON mirror_vouchers (event, tag);

-- What is to be read again.
CREATE TABLE mirror_hints (
    id    INTEGER PRIMARY KEY AUTOINCREMENT,
    event INTEGER NOT NULL REFERENCES mirror_events ON DELETE CASCADE,
    kind  TEXT NOT NULL,
    key   TEXT NOT NULL,
    at    INTEGER NOT NULL,
    UNIQUE (event, kind, key)
) STRICT;
