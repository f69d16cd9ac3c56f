//! Streamline's log, which is the only witness of a failed evaluation. It arrives late, on a thread of Streamline's.

#![expect(unsafe_code, reason = "the FFI layer")]

use std::collections::VecDeque;
use std::ffi::{CStr, c_char};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

const KEPT_LINES: usize = 512;
const QUOTED_LINES: usize = 8;
const QUIET: Duration = Duration::from_millis(25);
const WARNING: u32 = 1;
const ERROR: u32 = 2;

/// A place in the log.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Mark(u64);

struct Log {
    lines: VecDeque<(Mark, u32, String)>,
    end: Mark,
    last_failure: Option<Mark>,
}

static LOG: Mutex<Log> = Mutex::new(Log { lines: VecDeque::new(), end: Mark(0), last_failure: None });

fn log() -> MutexGuard<'static, Log> {
    LOG.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Streamline complains once that it sees no present. wgpu's are not hooked, and evaluation works without them.
fn is_failure(level: u32, line: &str) -> bool {
    level == ERROR && !line.contains("presentCommon")
}

fn push(level: u32, line: String) {
    let mut log = log();
    let at = log.end;
    if is_failure(level, &line) {
        log.last_failure = Some(at);
    }
    if log.lines.len() == KEPT_LINES {
        log.lines.pop_front();
    }
    log.lines.push_back((at, level, line));
    log.end.0 += 1;
}

/// The callback that Streamline is given.
pub unsafe extern "C" fn receive(level: u32, message: *const c_char) {
    if !message.is_null() {
        // SAFETY: Streamline passes a zero-terminated string that lives through the call.
        push(level, unsafe { CStr::from_ptr(message) }.to_string_lossy().trim_end().into());
    }
}

pub fn warn(line: String) {
    push(WARNING, line);
}

pub fn clear() {
    log().lines.clear();
}

pub fn mark() -> Mark {
    log().end
}

/// Waits until no line has come for a moment, or for half a second.
pub fn settle() {
    for _ in 0..20 {
        let before = mark();
        std::thread::sleep(QUIET);
        if mark() == before {
            break;
        }
    }
}

/// Takes the errors since `mark` to belong to a call that has reported its failure, and not to an evaluation.
pub fn account_for(mark: Mark) {
    let mut log = log();
    log.lines.iter_mut().filter(|(at, ..)| *at >= mark).for_each(|(_, level, _)| *level = WARNING.min(*level));
    log.last_failure = log.lines.iter().rfind(|(_, level, line)| is_failure(*level, line)).map(|(at, ..)| *at);
}

pub fn failed_since(mark: Mark) -> bool {
    log().last_failure.is_some_and(|at| at >= mark)
}

/// The last warnings and errors since `mark`, to append to a message.
pub fn problems_since(mark: Mark) -> String {
    let log = log();
    let problems: Vec<_> = log.lines.iter().filter(|(at, level, _)| *at >= mark && *level >= WARNING).collect();
    problems[problems.len().saturating_sub(QUOTED_LINES)..].iter().map(|(.., line)| format!("\n  {line}")).collect()
}

pub fn lines() -> Vec<String> {
    log().lines.iter().map(|(.., line)| line.clone()).collect()
}
