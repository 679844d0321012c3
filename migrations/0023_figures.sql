-- An order that awaits approval is pending in pretix, but is not sold.
ALTER TABLE mirror_lines ADD COLUMN awaits_approval INTEGER NOT NULL DEFAULT 0;
UPDATE mirror_lines SET awaits_approval = 1
WHERE (event, code) IN (SELECT event, code FROM mirror_orders WHERE awaits_approval);
DROP INDEX mirror_totals;
CREATE INDEX mirror_totals
    ON mirror_orders (event, testmode, status, awaits_approval, total, paid, refunded, tickets);

-- What was paid for an expired order is owed to the buyer.
UPDATE mirror_orders SET imbalance = 'overpaid'
WHERE status = 'e' AND paid > refunded AND paid - refunded != total;

-- Only pretix knows these, so figures are incomplete until the catalog has been read again.
ALTER TABLE mirror_catalog ADD COLUMN is_admission INTEGER NOT NULL DEFAULT 0;
ALTER TABLE mirror_catalog ADD COLUMN item INTEGER; -- of a variation
ALTER TABLE mirror_events ADD COLUMN knows_admissions INTEGER NOT NULL DEFAULT 0;
CREATE INDEX mirror_tickets
    ON mirror_lines (event, item, testmode, subevent, status, awaits_approval, canceled)
    WHERE item IS NOT NULL;
