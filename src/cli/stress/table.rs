//! The reports on several sources, as one table.

use unicode_width::UnicodeWidthStr;

use super::report::StressReport;
use super::session::Conclusion;
use super::text::circumstances;
use crate::cli::failure::shown;
use crate::cli::lines::message_lines;
use crate::cli::source::TRUST_HINT;
use crate::error::counted;
use crate::stress::Case;

/// A row for each source, and below them a line for whatever explains a verdict.
pub(super) fn text(reports: &[StressReport]) -> String {
    let heading = ["source", "verdict", "smallest input", "saved"].map(String::from);
    let rows: Vec<[String; 4]> = [heading].into_iter().chain(reports.iter().map(row)).collect();
    let width = |column: usize| rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
    let (widths, mut text) = ([0, 1, 2, 3].map(width), String::new());
    for row in &rows {
        let pad =
            |(cell, width): (&String, usize)| cell.clone() + &" ".repeat(width - cell.width());
        text += row.iter().zip(widths).map(pad).collect::<Vec<_>>().join("  ").trim_end();
        text.push('\n');
    }
    let remarks: String = reports.iter().flat_map(remarks).map(|line| line + "\n").collect();
    if remarks.is_empty() { text } else { format!("{text}\n{remarks}") }
}

fn row(report: &StressReport) -> [String; 4] {
    let is_cut_short = report.was_interrupted && matches!(report.conclusion, Conclusion::Passed);
    [
        name(report),
        if is_cut_short { "interrupted" } else { report.verdict() }.into(),
        report.diagnosis().map(|diagnosis| size(&diagnosis.failed.case)).unwrap_or_default(),
        report.saved.as_deref().map(shown).unwrap_or_default(),
    ]
}

fn name(report: &StressReport) -> String {
    report.source.map(|source| shown(&source.path)).unwrap_or_default()
}

fn size(case: &Case) -> String {
    let sizes = case.held.sizes();
    let cells: usize = sizes.iter().map(|(rows, cols)| rows * cols).sum();
    match sizes[..] {
        [] => counted(case.grids(), "grid"),
        [(rows, cols)] => format!("{rows} by {cols}"),
        _ => format!("{} grids, {cells} cells", sizes.len()),
    }
}

fn remarks(report: &StressReport) -> Vec<String> {
    let mut lines: Vec<String> = match &report.conclusion {
        Conclusion::Failed(diagnosis) => {
            let flakiness =
                (diagnosis.is_flaky == Some(true)).then(|| "the program is flaky".into());
            report.cause().into_iter().chain(circumstances(diagnosis)).chain(flakiness).collect()
        }
        Conclusion::NotBuilt(message) => {
            // The first line often only says in which function the error is.
            let mut lines = message_lines(message);
            let is_error = |line: &String| line.contains("error") || line.contains("Error");
            vec![lines.swap_remove(lines.iter().position(is_error).unwrap_or(0))]
        }
        Conclusion::Passed => report.gaps(),
        Conclusion::Trouble(_) => Vec::new(),
    };
    lines.extend(report.is_likely_denied().then(|| TRUST_HINT.into()));
    let name = name(report) + ":";
    let named =
        |line: String| if line.starts_with(&name) { line } else { format!("{name} {line}") };
    lines.into_iter().map(named).collect()
}
