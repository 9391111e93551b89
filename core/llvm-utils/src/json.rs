//! What tests and reductions report, as plain data.

driver::json_types! {
    pub struct TestResult {
        pub verdict: TestVerdict,
        /// Why the verdict is not simply that of the `RUN` lines.
        pub message: Option<String>,
        pub runs: Vec<RunLine>,
    }

    #[derive(Copy, Eq)]
    pub enum TestVerdict {
        Passed,
        Failed,
        /// It needs a command, a flag or a pass that we lack.
        Unsupported,
    }

    pub struct RunLine {
        /// The line of the test on which it starts.
        pub line: u32,
        /// As it is written, with its continuation lines joined.
        pub command: String,
        pub verdict: TestVerdict,
        /// Why it did not pass.
        pub message: Option<String>,
        /// The flags with which a trace of the test runs what its `opt` or `llc` does.
        pub flags: Option<String>,
        /// What FileCheck read, or else what the command printed.
        pub output: String,
        pub checks: Vec<Check>,
    }

    /// What became of one of FileCheck's directives.
    pub struct Check {
        /// Its line in the test, or 0 if it has none there.
        pub line: u32,
        /// Such as `CHECK-NEXT`.
        pub directive: String,
        pub status: CheckStatus,
        /// The line of `RunLine.output` that matched, or at which a failed search began.
        pub output_line: Option<u32>,
        pub message: Option<String>,
    }

    #[derive(Copy, Eq)]
    pub enum CheckStatus {
        /// For `CHECK-NOT`, the text was rightly absent.
        Matched,
        Failed,
        /// An earlier directive failed.
        NotReached,
    }

    /// A pass that `-passes` can name.
    pub struct PassInfo {
        pub name: String,
        pub summary: String,
    }

    /// The smallest module that a reduction has found so far.
    pub struct Reduction {
        pub ir: String,
        pub instructions: u32,
        pub original_instructions: u32,
        /// How many modules have been compiled.
        pub attempts: u32,
    }
}
