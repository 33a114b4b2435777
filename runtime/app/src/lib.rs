//! Finds and verifies the payload of the running executable.
