//! Formulas in the notation of scratchblocks, where each operator is a block in brackets of its own.

use std::iter::Peekable;

use crate::app::language::tr;

/// The operators, from the lowest precedence to the highest.
const OPERATORS: [&[&str]; 3] = [&["<", ">"], &["+", "-"], &["*", "/"]];

/// `formula` has names, numbers, brackets, [`OPERATORS`], minus signs, `sqrt` and `acos`.
pub(super) fn blocks(formula: &str) -> String {
    let spaced = formula.replace('(', " ( ").replace(')', " ) ").replace('-', " - ");
    operation(&mut spaced.split_whitespace().peekable(), 0)
}

fn operation<'a>(words: &mut Peekable<impl Iterator<Item = &'a str>>, level: usize) -> String {
    let Some(operators) = OPERATORS.get(level) else { return operand(words) };
    let mut left = operation(words, level + 1);
    while let Some(operator) = words.next_if(|word| operators.contains(word)) {
        let block = format!("{left} {operator} {}", operation(words, level + 1));
        left = if level == 0 { format!("<{block}>") } else { format!("({block})") };
    }
    left
}

fn operand<'a>(words: &mut Peekable<impl Iterator<Item = &'a str>>) -> String {
    match words.next().unwrap_or_default() {
        "(" => {
            let inner = operation(words, 0);
            words.next();
            inner
        }
        // Scratch has negative numbers, but no block that negates.
        "-" => match words.next_if(|word| word.parse::<f64>().is_ok()) {
            Some(number) => format!("(-{number})"),
            None => format!("((0) - {})", operand(words)),
        },
        "sqrt" => tr!("scratch-sqrt", value = operand(words)),
        "acos" => tr!("scratch-acos", value = operand(words)),
        word => format!("({word})"),
    }
}

#[test]
fn each_operator_has_its_brackets_and_none_is_unary() {
    assert_eq!(blocks("vx - (1 + k) * dot"), "((vx) - (((1) + (k)) * (dot)))");
    assert_eq!(blocks("lost < -grip"), "<(lost) < ((0) - (grip))>");
    assert_eq!(blocks("-2.5 / sqrt(x * x)"), "((-2.5) / ([sqrt v] of ((x) * (x))))");
}
