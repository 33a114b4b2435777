//! `time`.

use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

use wo_format::types::TypeId;

use crate::notation::calendar;
use crate::objects::{Field, Object, Text, record};
use crate::trap::{About, Fallible};
use crate::{Runtime, system};

pub fn now(_: &mut Runtime) -> i64 {
    milliseconds_since_1970(SystemTime::now())
}

pub fn ticks(runtime: &mut Runtime) -> i64 {
    let elapsed = runtime.first_tick.get_or_insert_with(Instant::now).elapsed();
    // From 1, since programs use 0 for a moment that has not come.
    1 + elapsed.as_micros() as i64
}

pub fn sleep(runtime: &mut Runtime, milliseconds: i64) -> Fallible<()> {
    runtime.flush()?;
    system::sleep(duration(milliseconds)).about(b"")
}

pub fn iso(runtime: &mut Runtime, milliseconds: i64) -> Fallible<Text> {
    Text::new(&mut runtime.heap, calendar::iso(milliseconds.div_euclid(1000)).as_bytes())
}

pub fn local(runtime: &mut Runtime, milliseconds: i64) -> Fallible<Object> {
    let seconds = milliseconds.div_euclid(1000);
    let parts = calendar::parts(seconds + system::utc_offset(seconds));
    record(&mut runtime.heap, TypeId::TIME_PARTS, &parts.map(Field::Int))
}

pub(super) fn duration(milliseconds: i64) -> Duration {
    Duration::from_millis(milliseconds.max(0) as u64)
}

pub(super) fn milliseconds_since_1970(moment: SystemTime) -> i64 {
    match moment.duration_since(UNIX_EPOCH) {
        Ok(after) => after.as_millis() as i64,
        Err(before) => -(before.duration().as_millis() as i64),
    }
}
