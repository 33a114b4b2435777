//! Loads an image and runs it, as bytecode or as native code.
