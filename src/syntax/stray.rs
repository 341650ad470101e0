//! Plain words for text that stands where it should not, with a guess at what was meant.

use super::grammar::{Pair, Rule};
use super::mistakes::{first_token, quoted};
use super::reader::Reader;
use super::words::{excerpt, first_word, is_dice, is_reserved, is_word_char, last_word};
use crate::diagnostic::Code;
use crate::source::Span;

impl Reader<'_> {
    /// Reports text that follows something complete, or that starts nothing.
    pub fn stray(&mut self, pair: &Pair) {
        let whole = self.span(pair);
        let (text, before) = (pair.as_str(), self.before(&whole));
        let found = first_token(text);
        let span = whole.part(0, found.len());
        let same_line = before.trim_end_matches(|c: char| c.is_whitespace() && c != '\n');
        let previous = last_word(same_line);
        let after_name = previous.starts_with(char::is_alphabetic) && !is_dice(previous);
        let (word, last) = (found.to_lowercase(), excerpt(previous));
        let help = match word.as_str() {
            ")" | "]" if self.diagnostics.iter().any(|d| d.code == Code::Unclosed) => {
                self.broken = true;
                return;
            }
            ")" | "]" | "}" => {
                let message = format!("This `{found}` closes nothing.");
                return self.fail(Code::Syntax, &span, message, "Remove it, or add the bracket that it should close.");
            }
            ":" if after_name => {
                self.colon_for_equals(&span);
                self.broken = true;
                return;
            }
            _ if is_dice(found) && after_name => format!("Write `({last}){}`.", excerpt(found)),
            _ if is_dice(found) && !previous.is_empty() => format!("Write dice without a space: `{last}{}`.", excerpt(found)),
            _ if previous.eq_ignore_ascii_case("x") || previous.eq_ignore_ascii_case("times") || word == "x" => "To multiply, write `*`.".to_owned(),
            _ if word == "per" || previous.eq_ignore_ascii_case("per") => "Multiply instead, as in `10 ft * level`.".to_owned(),
            _ if matches!(previous.to_lowercase().as_str(), "elif" | "elseif" | "elsif") => "Write `else if`.".to_owned(),
            "elif" | "elseif" | "elsif" => "Write `else if`.".to_owned(),
            "then" => "Write it as `if a { b } else { c }`.".to_owned(),
            "?" => "To choose between two values, write `if a { b } else { c }`.".to_owned(),
            "is" => "To compare, write `==` or `!=`.".to_owned(),
            "has" if after_name => format!("Write `{last}.has(…)`."),
            "if" => "Put the condition first: `if … { … }` in a rule, or `when … { … }` in a definition.".to_owned(),
            "%" if after_name => format!("Write `({last})%` to make it a percentage."),
            "(" | "[" if after_name => format!("Remove the space between `{last}` and `{found}`."),
            "(" if !previous.is_empty() => "To multiply, write `*` before the bracket.".to_owned(),
            "'" | "’" | "\"" | "”" if before.ends_with(|c: char| c.is_ascii_digit()) => "Write the unit as a word, as in `10 ft`.".to_owned(),
            "/" if text.starts_with("/*") => "A comment starts with `//` or `#`, and ends with its line.".to_owned(),
            _ if after_name && !is_reserved(&previous.to_lowercase()) && let Some(length) = rest_of_name(text, same_line.len() == before.len()) => {
                let start = span.start - (before.len() - same_line.len() + previous.len()) as u32;
                return self.spaced_name(&Span { start, end: span.start + length as u32, ..span });
            }
            _ if pair.as_rule() == Rule::stray_heading => {
                return self.expected(&span, "`{`", "Remove what stands before the brace, or join it on with an operator.");
            }
            _ if self.starts_its_line(&span) => {
                return self.expected(&span, "a value", "Write a number, dice, a name or a text there.");
            }
            _ if pair.as_rule() == Rule::stray_inside => "Put a comma or an operator such as `+` before it.".to_owned(),
            _ => "Join it on with an operator such as `+`, or start a new line for it.".to_owned(),
        };
        self.fail(Code::Syntax, &span, format!("Did not expect {} here.", quoted(found)), help);
    }

    /// Reports text that stands where an item should start.
    pub fn stray_item(&mut self, pair: &Pair) {
        let span = self.span(pair);
        let (text, before) = (pair.as_str(), self.before(&span));
        let (whole, part) = (before.strip_suffix(',').map_or("", last_word), first_word(text));
        if [whole, part].iter().all(|digits| digits.parse::<u64>().is_ok()) {
            let start = span.start - 1 - whole.len() as u32;
            self.decimal_comma(&Span { start, ..span.part(0, part.len()) }, whole, part);
            self.broken = true;
        } else if text.starts_with([')', ']', '}']) || text.starts_with("/*") {
            self.stray(pair);
        } else {
            let help = "Start with a word, as in `spell Bless { … }` or `might = 12`. A list goes in `[ ]`, and a comment after `//`.";
            self.expected(&span, "a definition or a stat", help);
        }
    }

    /// Reports a reserved word that stands where an item should start.
    pub fn statement_as_item(&mut self, word: &Span) {
        let help = match word.text().to_lowercase().as_str() {
            "if" => "In a definition, write `when` instead.",
            "let" => "To name a value here, write `stat` instead.",
            "else" => {
                "It must follow the `}` of a `when`, or the condition of `requires` or `expect`."
            }
            _ => "Put it inside a `rule`, an `action` or a `test`.",
        };
        self.fail(Code::Syntax, word, format!("`{}` cannot start a line here.", word.text()), help);
    }

    /// Reports a reserved word that stands where a value should.
    pub fn misplaced_keyword(&mut self, span: &Span, word: &str) {
        let help =
            match word {
                "else" => "`else` must follow the `}` of an `if`, or the condition of `requires`."
                    .to_owned(),
                "rhai" => "`rhai { … }` can only be the whole body of a rule, an action or a hook."
                    .to_owned(),
                _ => format!("`{word}` is a word of the language, so it cannot be a name."),
            };
        self.expected(span, "a value", help);
    }
}

/// The length of the further words of a name at the start of `text`, if it has any.
fn rest_of_name(text: &str, touching: bool) -> Option<usize> {
    let is_apostrophe = |c: char| matches!(c, '\'' | '’');
    if !text.starts_with(|c: char| c.is_alphabetic() || touching && is_apostrophe(c)) {
        return None;
    }
    let run = text.split(|c: char| !is_word_char(c) && c != ' ' && !is_apostrophe(c)).next()?;
    let is_part = |word: &&str| {
        let word = word.trim().to_lowercase();
        !is_reserved(&word)
            && !matches!(
                word.as_str(),
                "to" | "from" | "lasting" | "as" | "at" | "each" | "on" | "vs"
            )
    };
    let length: usize = run.split_inclusive(' ').take_while(is_part).map(str::len).sum();
    Some(run[..length].trim_end().len()).filter(|length| *length > 0)
}
