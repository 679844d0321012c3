fn main() -> std::process::ExitCode {
    pretix_mcp::cli::main()
}
