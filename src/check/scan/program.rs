//! A scan's findings as a program of claims.

use super::{Agreement, Finding};
use crate::syntax::{HEADER, quote};

/// `choice` is the statement that chooses the puzzle.
pub fn program(findings: &[Finding], document: &str, choice: &str) -> String {
    let mut program = format!("{HEADER}\n// The maneuvers in {}.\n\n{choice}\n", quote(document));
    for finding in findings {
        program += "\n";
        if let Some(name) = &finding.name {
            program += &format!("let {name} = {}\n", finding.text);
        }
        let maneuver = finding.name.as_ref().unwrap_or(&finding.text);
        let mut claim = |remark: &str, claim: String| {
            program += &format!("check \"line {}{remark}\": {claim}\n", finding.span.line());
        };
        if finding.printed.is_empty() {
            claim(", as computed", format!("{maneuver} == {}", finding.maneuver.effect_text()));
        }
        for printed @ super::Printed { text, .. } in &finding.printed {
            match finding.agreement(printed) {
                Agreement::Part => {
                    claim(", in part", format!("restrict({maneuver}, moved({text})) == {text}"))
                }
                _ => claim("", format!("{maneuver} == {text}")),
            }
        }
    }
    program
}
