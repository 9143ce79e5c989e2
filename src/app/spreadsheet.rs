//! Keeps a user's text from acting in a spreadsheet.

/// Puts an apostrophe before what a spreadsheet would otherwise run as a formula.
pub(crate) fn as_text(cell: &str) -> String {
    let is_formula =
        cell.starts_with(['\t', '\r']) || cell.trim_start().starts_with(['=', '+', '-', '@']);
    format!("{}{cell}", if is_formula { "'" } else { "" })
}
