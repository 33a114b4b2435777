//! Calls the library as an engine does, on an audited heap.

mod builtins;
mod json;
mod reference;

use wo_format::builtins::Builtin;
use wo_format::layout::Word;
use wo_format::types::Types;
use wo_library::{App, Runtime};

/// Releases the values that it has made when it is dropped, and then requires an empty heap.
struct Program {
    runtime: Runtime,
    owned: Vec<Word>,
}

impl Program {
    fn new(types: Types) -> Self {
        Self { runtime: Runtime::new(types, true, App::default()), owned: Vec::new() }
    }

    /// The result, or the first line of the trap.
    fn try_call(&mut self, builtin: Builtin, arguments: &[Word]) -> Result<Word, String> {
        let [a, b, c, d] = std::array::from_fn(|index| arguments.get(index).copied().unwrap_or(0));
        // SAFETY: each test passes what the row asks for.
        let outcome = unsafe { wo_library::function(builtin).unwrap()(&mut self.runtime, a, b, c, d) };
        if outcome.failed == 0 {
            return Ok(outcome.value);
        }
        self.runtime.locate_trap("main", 1);
        Err(String::from_utf8(self.runtime.trap_headline().concat()).unwrap())
    }

    /// For a result that needs no drop.
    fn call(&mut self, builtin: Builtin, arguments: &[Word]) -> Word {
        self.try_call(builtin, arguments).unwrap()
    }

    /// For a result that does.
    fn make(&mut self, builtin: Builtin, arguments: &[Word]) -> Word {
        let value = self.call(builtin, arguments);
        self.owned.push(value);
        value
    }

    fn make_string(&mut self, builtin: Builtin, arguments: &[Word]) -> String {
        String::from_utf8(bytes(self.make(builtin, arguments))).unwrap()
    }

    fn text(&mut self, bytes: impl AsRef<[u8]>) -> Word {
        let text = self.runtime.heap.new_text(bytes.as_ref()).unwrap();
        self.owned.push(text);
        text
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            self.owned.iter().for_each(|&value| self.runtime.heap.release(value));
            self.runtime.heap.finish().unwrap();
        }
    }
}

fn bytes(text: Word) -> Vec<u8> {
    wo_heap::text::bytes(&text).to_vec()
}
