//! Raising and catching traps.

use std::convert::Infallible;

use wo_format::layout::Word;
use wo_format::trap::TrapCode;
use wo_format::types::TypeId;

use crate::Runtime;
use crate::builtins::values::show;
use crate::objects::{Field, Map, Object, Text, record};
use crate::trap::{Fallible, Site, Trap, copied, trap};

pub fn abort(runtime: &mut Runtime, why: Text) -> Fallible<Infallible> {
    fail(runtime, TrapCode::Explicit as i64, why)
}

pub fn fail(_: &mut Runtime, code: i64, message: Text) -> Fallible<Infallible> {
    Err(Trap::new(code, &message, b"", None))
}

pub fn db_stub(_: &mut Runtime, form: Text) -> Fallible<Infallible> {
    Err(trap!(Db, "`{}` needs a database, and there is none", String::from_utf8_lossy(&form)))
}

pub fn missing_key(runtime: &mut Runtime, map: Map, key: Word) -> Fallible<Infallible> {
    let key = show(&runtime.heap, key, map.key_type(&runtime.heap))?;
    Err(trap!(Key, "the map has no key {}", String::from_utf8_lossy(&key)))
}

pub fn caught(runtime: &mut Runtime) -> Fallible<Object> {
    let Site { function, line } = runtime.trap.origin().unwrap_or(&runtime.site);
    let (code, message) = (runtime.trap.code(), runtime.trap.message());
    let fields = [Field::Int(code), Field::Int(*line), Field::Text(function), Field::Text(message)];
    record(&mut runtime.heap, TypeId::ERROR, &fields)
}

pub fn raise(runtime: &mut Runtime, error: Object) -> Fallible<Infallible> {
    let [code, line, method, message] = [0, 1, 2, 3].map(|index| error.field(&runtime.heap, index));
    let (method, message) = (Text(method), Text(message));
    // An `Error` has no field for the path, but the one that was caught last is nearly always the one raised.
    let last = runtime.trap_site();
    let is_last = last.line == line as i64 && last.function == *method && runtime.trap.message() == &*message;
    let subject = if is_last { runtime.trap.subject() } else { b"" };
    let origin = Site { function: copied(&method)?, line: line as i64 };
    Err(Trap::new(code as i64, &message, subject, Some(origin)))
}
