//! The builtins and library modules that both engines call.
