//! `woc`, the compiler and packager.

fn main() -> std::process::ExitCode {
    wo_cli::main()
}
