//! The mail that a plan sends by other ways than through an order.

use crate::domain::Result;
use crate::plan::Plan;
use crate::pretix::Reader;

pub(super) async fn foresee(_: &Reader, _: &mut Plan) -> Result<()> {
    Ok(())
}
