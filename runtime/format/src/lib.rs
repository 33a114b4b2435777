//! What the compiler and the runtime agree on: types, object layout, builtins and file formats.
