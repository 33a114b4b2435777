mod assets;
mod building;
mod damage;
mod formats;
mod hosts;
mod malformed;
mod releases;
mod running;
mod stubs;

use crate::harness::Suite;

pub fn suite() -> Suite {
    let mut suite = Suite::default();
    assets::add(&mut suite);
    building::add(&mut suite);
    damage::add(&mut suite);
    formats::add(&mut suite);
    hosts::add(&mut suite);
    malformed::add(&mut suite);
    releases::add(&mut suite);
    running::add(&mut suite);
    stubs::add(&mut suite);
    suite
}
