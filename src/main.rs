//! The `craftodds` command.

fn main() -> std::process::ExitCode {
    craftodds::main()
}
