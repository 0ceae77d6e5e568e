fn main() -> std::process::ExitCode {
    asheron_oracle::internals::main()
}
