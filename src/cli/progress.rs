//! The line that shows, on a terminal, what a long computation is doing.

use std::io::{self, Write};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::style::{FAINT, painted};
use crate::base::Progress;
use crate::base::wording::with_commas;

/// How long nothing must have been written before the line appears.
const SILENCE: Duration = Duration::from_secs(1);
const BETWEEN_DRAWINGS: Duration = Duration::from_millis(100);

struct Line {
    quiet_since: Instant,
    drawn_at: Instant,
    /// How many columns are on the screen.
    width: usize,
}

/// There is one terminal, so there is one line.
static LINE: Mutex<Option<Line>> = Mutex::new(None);

/// Takes the line away, and counts the silence from now. All other output comes after this.
pub fn clear() {
    let Ok(mut line) = LINE.lock() else { return };
    let now = Instant::now();
    let old = line.replace(Line { quiet_since: now, drawn_at: now, width: 0 });
    if let Some(Line { width: width @ 1.., .. }) = old {
        // Spaces need no escape codes. Two more cover the echo of a Ctrl-C.
        _ = write!(io::stderr(), "\r{:1$}\r", "", width + 2);
    }
}

pub fn show(progress: Option<Progress>) {
    let Ok(mut line) = LINE.lock() else { return };
    let is_due = |line: &&mut Line| {
        line.quiet_since.elapsed() >= SILENCE && line.drawn_at.elapsed() >= BETWEEN_DRAWINGS
    };
    let Some(line) = line.as_mut().filter(is_due) else { return };
    let Progress { activity, found, remaining } = progress.unwrap_or(Progress::of("working"));
    let found = found.map(|found| format!(": {}", with_commas(found))).unwrap_or_default();
    let remaining = remaining.map(|left| format!(", about {} more", rough(left)));
    let (remaining, so_far) = (remaining.unwrap_or_default(), line.quiet_since.elapsed().as_secs());
    let text = format!("  {activity}{found}, {so_far} s{remaining} (Ctrl-C stops)");
    (line.drawn_at, line.width) = (Instant::now(), line.width.max(text.len()));
    _ = write!(anstream::stderr(), "\r{}", painted(FAINT, &format!("{text:0$}", line.width)));
}

fn rough(time: Duration) -> String {
    match time.as_secs().saturating_add(1) {
        seconds @ ..100 => format!("{seconds} s"),
        seconds @ ..6000 => format!("{} min", seconds.div_ceil(60)),
        seconds => format!("{} h", seconds.div_ceil(3600)),
    }
}
