// Generated from core/llvm-utils by `UPDATE_EXPECT=1 cargo test -p dxilc-llvm-utils`.

export type TestResult = { verdict: TestVerdict,
/**
 * Why the verdict is not simply that of the `RUN` lines.
 */
message: string | null, runs: Array<RunLine>, };

export type TestVerdict = "passed" | "failed" | "unsupported";

export type RunLine = {
/**
 * The line of the test on which it starts.
 */
line: number,
/**
 * As it is written, with its continuation lines joined.
 */
command: string, verdict: TestVerdict,
/**
 * Why it did not pass.
 */
message: string | null,
/**
 * The flags with which a trace of the test runs what its `opt` or `llc` does.
 */
flags: string | null,
/**
 * What FileCheck read, or else what the command printed.
 */
output: string, checks: Array<Check>, };

/**
 * What became of one of FileCheck's directives.
 */
export type Check = {
/**
 * Its line in the test, or 0 if it has none there.
 */
line: number,
/**
 * Such as `CHECK-NEXT`.
 */
directive: string, status: CheckStatus,
/**
 * The line of `RunLine.output` that matched, or at which a failed search began.
 */
outputLine: number | null, message: string | null, };

export type CheckStatus = "matched" | "failed" | "notReached";

/**
 * A pass that `-passes` can name.
 */
export type PassInfo = { name: string, summary: string, };

/**
 * The smallest module that a reduction has found so far.
 */
export type Reduction = { ir: string, instructions: number, originalInstructions: number,
/**
 * How many modules have been compiled.
 */
attempts: number, };

/**
 * An input with its flags, and the files that it can read.
 */
export type Job = { name: string, text: string, files: Array<[string, string]>, flags: string, };

export type Request = { "kind": "passes" } | { "kind": "plan", job: Job, } | { "kind": "runTest", job: Job, } | { "kind": "updateChecks", job: Job, } | { "kind": "testForNextPass", job: Job, stage: string, } | { "kind": "reduceError", job: Job, text: string, } | { "kind": "reduceChange", job: Job, stage: string, inputs: object, };
