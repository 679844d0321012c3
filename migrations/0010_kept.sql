-- The summary also adds up what was paid, and must still read the index alone.
DROP INDEX mirror_totals;
CREATE INDEX mirror_totals ON mirror_orders (event, testmode, status, total, paid, refunded, tickets);
