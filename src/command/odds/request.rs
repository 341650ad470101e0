//! Takes apart `A [vs B]… [for NAME in LIST] [to FILE]`.

use crate::diagnostic::{Code, Diagnostic, Result};
use crate::limits;
use crate::name::Name;
use crate::source::Span;
use crate::syntax;

pub struct Request {
    pub rolls: Vec<Span>,
    pub sweep: Option<Sweep>,
    pub file: Option<Span>,
}

pub struct Sweep {
    pub variable: Name,
    pub name: Span,
    pub list: Span,
}

impl Request {
    pub fn read(line: &Span) -> Result<Request> {
        let (words, mut rest) = outer_words(line);
        let mut words = &words[..];
        let mut cut = |word: &str| {
            let at = words.iter().position(|found| found.text().eq_ignore_ascii_case(word))?;
            let (found, tail) = (words[at].clone(), after(&words[at], &rest));
            (words, rest) = (&words[..at], before(&found, &rest));
            Some((found, tail))
        };
        let file = match cut("to") {
            Some((word, file)) if file.text().is_empty() => {
                let help = "Write `to odds.svg` for a picture, or `to odds.csv` for a spreadsheet.";
                return Err(slip("A file's name must follow `to`.", help, &word));
            }
            found => found.map(|(_, file)| file),
        };
        let sweep = cut("for").map(|(word, tail)| Sweep::read(&word, &tail)).transpose()?;

        let mut rolls = Vec::new();
        for word in words.iter().filter(|word| is_versus(word.text())) {
            rolls.push(before(word, &rest));
            rest = after(word, &rest);
        }
        rolls.push(rest.trim());
        if let Some(missing) = rolls.iter().find(|roll| roll.text().is_empty()) {
            let help = "Try `odds 3d6`, `odds 1d20 + 5 >= 15` or `odds 2d6 vs 1d12`.";
            return Err(match rolls.len() {
                1 => slip("`odds` needs a roll to work on.", help, missing),
                _ => slip("`vs` needs a roll on each side.", help, line),
            });
        }
        if let Some(extra) = rolls.get(limits::ROLLS_COMPARED) {
            let message = format!("At most {} rolls fit side by side.", limits::ROLLS_COMPARED);
            return Err(
                Diagnostic::error(Code::TooLarge, message, "Compare fewer at once.").at(extra)
            );
        }
        Ok(Request { rolls, sweep, file })
    }
}

impl Sweep {
    fn read(word: &Span, tail: &Span) -> Result<Sweep> {
        let help = "Write it last, as in `odds 2d6 + level vs 1d12 for level in 1..15`.";
        let (words, _) = outer_words(tail);
        let is_name = |text: &str| {
            text.starts_with(|c: char| c.is_alphabetic() || c == '_')
                && text.chars().all(|c| c.is_alphanumeric() || c == '_')
                && !syntax::is_reserved(&text.to_lowercase())
        };
        let misplaced = |word: &&Span| is_versus(word.text()) || word.text() == "for";
        match &words[..] {
            [name, within, rest @ ..]
                if is_name(name.text())
                    && within.text().eq_ignore_ascii_case("in")
                    && !after(within, tail).text().is_empty() =>
            {
                if let Some(extra) = rest.iter().find(misplaced) {
                    return Err(slip("There can be one `for`, after all the rolls.", help, extra));
                }
                let variable = Name::new(name.text());
                Ok(Sweep { variable, name: name.clone(), list: after(within, tail) })
            }
            _ => Err(slip("`for` needs a name, `in` and a list.", help, &word.to(tail))),
        }
    }
}

fn is_versus(word: &str) -> bool {
    ["vs", "vs.", "versus"].iter().any(|spelling| word.eq_ignore_ascii_case(spelling))
}

/// What stands between spaces outside all brackets and quotes, and the line without its comment.
fn outer_words(line: &Span) -> (Vec<Span>, Span) {
    let text = line.text();
    let (mut words, mut start, mut end) = (Vec::new(), 0, text.len());
    let (mut depth, mut quoted, mut escaped) = (0usize, false, false);
    for (at, c) in text.char_indices() {
        match c {
            _ if escaped => escaped = false,
            '\\' if quoted => escaped = true,
            '"' | '“' | '”' => quoted = !quoted,
            _ if quoted => {}
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth = depth.saturating_sub(1),
            _ if depth > 0 => {}
            _ if at == start && (c == '#' || text[at..].starts_with("//")) => {
                end = at;
                break;
            }
            _ if c.is_whitespace() => {
                words.push(line.part(start, at));
                start = at + c.len_utf8();
            }
            _ => {}
        }
    }
    words.push(line.part(start, end));
    words.retain(|word| !word.text().is_empty());
    (words, line.part(0, end))
}

fn before(word: &Span, whole: &Span) -> Span {
    Span { end: word.start, ..whole.clone() }.trim()
}

fn after(word: &Span, whole: &Span) -> Span {
    Span { start: word.end, ..whole.clone() }.trim()
}

fn slip(message: &str, help: &str, at: &Span) -> Box<Diagnostic> {
    Diagnostic::error(Code::BadCommand, message, help).at(at)
}
