//! `math`. The functions come from the `libm` crate, so that every target gives the same bits.

use crate::Runtime;
use crate::trap::{Fallible, trap};

macro_rules! from_libm {
    ($($name:ident($($argument:ident),*))*) => {$(
        #[inline]
        pub fn $name(_: &mut Runtime, $($argument: f64),*) -> f64 {
            libm::$name($($argument),*)
        }
    )*};
}

from_libm!(floor(x) ceil(x) round(x) pow(x, y) exp(x) log(x) sin(x) cos(x) tan(x) atan2(y, x));

pub fn random(runtime: &mut Runtime, bound: i64) -> Fallible<i64> {
    if bound <= 0 {
        return Err(trap!(Bounds, "math.random needs a positive bound, not {bound}"));
    }
    Ok(runtime.random.get_or_insert_with(seeded).u64(..bound as u64) as i64)
}

/// The clock, and where the system has put our stack, differ from run to run.
fn seeded() -> fastrand::Rng {
    let now = std::time::UNIX_EPOCH.elapsed().unwrap_or_default();
    fastrand::Rng::with_seed(now.as_nanos() as u64 ^ (&raw const now as u64).rotate_left(29))
}
