### Previews of memberships.

## tools/customers/memberships

grant_membership = Grant the membership { $kind } to customer { $customer }
membership_type = Type of membership
membership_starts = Valid from
membership_ends = Valid until
customer = Customer
the_customer = the customer account
their_memberships = its memberships
membership_opens = Products that it opens
membership_sold_as = Others pay for it with
membership_is_final = Only a person can end a membership, in pretix.
membership_overlaps = The account has a membership of this type for some of that time already, unless that one was cancelled.
customer_is_inactive = The account is switched off, so nobody can sign in to it.
membership_type_is_unnamed = pretix tells the name of this type only to a token with organizer.settings.general:write.
