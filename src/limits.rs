//! Every limit on input and work, in one place. `docs/limits.md` explains each to users.

/// The size of one scenario file.
pub const FILE_BYTES: usize = 1 << 20;
/// How many files deep `extends` may go.
pub const EXTENDS_DEPTH: usize = 16;
/// How deep brackets, blocks and values may nest.
pub const NESTING: usize = 64;
/// The operations in one expression.
pub const EXPRESSION_TERMS: usize = 500;
/// The entries of one list input.
pub const LIST_ENTRIES: usize = 100;
/// The variables, inputs and outcomes that one scenario may name.
pub const NAMES: usize = 1_000;
/// The statements and rolls of all house rules, or of a custom procedure.
pub const STATEMENTS: usize = 5_000;
/// The attempts of one series.
pub const SERIES_ATTEMPTS: i32 = 1_000;
/// The dice of one roll.
pub const DICE: i32 = 1_000;
/// The sides of one die.
pub const SIDES: i32 = 1_000;
/// The modifiers of one roll.
pub const MODIFIERS: usize = 8;
/// What a face may show, either way.
pub const FACE: i32 = 100_000;
/// The members of a group of dice, and the things read from one kept roll.
pub const GROUP: usize = 24;
/// The statements, rolls and tens of terms that functions and tables' formulas may come to once they are written out.
pub const EXPANSION: usize = 10_000;
/// The steps that one procedure may have.
pub const STEPS: usize = 100;
/// The multiplications spent on working out one roll's table.
pub const TABLE_WORK: u64 = 2_000_000_000;
/// The rounds of one loop, after which the trial ends `unfinished`.
pub const LOOP_ROUNDS: u32 = 10_000;
/// The operations that one batch of trials, or one narrated trial, may take.
pub const BATCH_OPERATIONS: u64 = 20_000_000;
/// The operations that all the batches of a run may take.
pub const RUN_OPERATIONS: u64 = 20_000_000_000;
/// The loop rounds that a run may spend on trials that never finish.
pub const UNFINISHED_ROUNDS: u64 = 2_000_000_000;
/// The trials of one run.
pub const TRIALS: u64 = 10_000_000_000;
/// The distinct values of one metric.
pub const DISTINCT_VALUES: usize = 1_000_000;
/// The cells of one sweep.
pub const CELLS: usize = 10_000;
/// The states that the exact solver holds at once.
pub const EXACT_STATES: usize = 2_000_000;
/// The values of a total that it carries beside them, past which it goes back to plain states.
pub const EXACT_PLACES: usize = 8_000_000;
/// The transitions that the exact solver makes.
pub const EXACT_TRANSITIONS: u64 = 400_000_000;
/// The states that the search for best play holds, and the transitions between them.
pub const PLAY_STATES: usize = 5_000_000;
pub const PLAY_TRANSITIONS: usize = 50_000_000;
/// The transitions that it goes through, over all the contexts in which they are played.
pub const PLAY_WORK: u64 = 10_000_000_000;
/// The options of one decision among which best play is searched for.
pub const OPTIONS: u64 = 100_000;
/// The attempts that `roll --until` plays in search of an ending.
pub const ROLLS_SEARCHED: u64 = 1_000_000;
/// The size of one request to the live page.
pub const PAGE_BYTES: usize = 5 << 20;
/// The cells of a sweep on the live page.
pub const PAGE_CELLS: usize = 400;
/// How long the live page works on one request.
pub const PAGE_SECONDS: u64 = 10;
