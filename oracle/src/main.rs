fn main() -> std::process::ExitCode {
    asheron_oracle::main()
}
