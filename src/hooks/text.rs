//! A script's text: what rhai is given to read, and the way back to places in the file.

use rhai::Position;

use crate::source::Span;

/// Words that rhai reserves or implements, and that a script must not reach. Each is read with
/// `_` after it, which our names ignore, so a game is free to use them for its own ends.
const SET_ASIDE: &str = "async await case curry debug default eval Fn go goto is is_def_fn \
    is_def_var is_shared match module new nil null package pad print protected public replace \
    shared spawn static super sync this thread use var void with yield";

pub(super) struct Text {
    pub span: Span,
    line_starts: Vec<usize>,
}

impl Text {
    pub fn new(span: &Span) -> Text {
        let breaks = span.text().match_indices('\n').map(|(at, _)| at + 1);
        Text { span: span.clone(), line_starts: std::iter::once(0).chain(breaks).collect() }
    }

    /// The word or sign at a position of rhai's; the whole script if there is none.
    pub fn place(&self, position: Position) -> Span {
        let text = self.span.text();
        let Some(&line) = position.line().and_then(|line| self.line_starts.get(line - 1)) else {
            return self.span.trim();
        };
        let column = position.position().unwrap_or(1) - 1;
        let start = text[line..].char_indices().nth(column).map_or(text.len(), |(at, _)| line + at);
        let rest = &text[start..];
        if rest.trim_start().is_empty() {
            let (last, c) = text.trim_end().char_indices().next_back().unwrap_or_default();
            return self.span.part(last, last + c.len_utf8());
        }
        let run = |of: fn(char) -> bool| rest.find(|c| !of(c)).unwrap_or(rest.len());
        let word = run(|c| c.is_alphanumeric() || c == '_');
        let sign = run(|c| "+-*/%=<>!&|".contains(c));
        let length = word.max(sign).max(rest.chars().next().map_or(0, char::len_utf8));
        self.span.part(start, start + length)
    }

    /// The script with a word processor's quotes and signs made plain, outside its texts.
    pub fn straightened(&self) -> String {
        let mut out = String::with_capacity(self.span.text().len());
        let (mut opened, mut escaped) = (None, false);
        for c in self.span.text().chars() {
            let curly = matches!(c, '“'..='‟');
            let closes = !escaped && opened.is_some_and(|o| o == c || (o != '`' && c == '"'));
            let closes = closes || (curly && matches!(opened, Some('“'..='‟')));
            escaped = !escaped && c == '\\';
            match (opened, c) {
                (Some(_), _) if closes || c == '\n' => {
                    opened = None;
                    out.push(if curly { '"' } else { c });
                }
                (Some(_), _) => out.push(c),
                (None, '"' | '`' | '“'..='‟') => {
                    opened = Some(c);
                    out.push(if curly { '"' } else { c });
                }
                (None, '−' | '–') => out.push('-'),
                (None, '×') => out.push('*'),
                (None, '≤') => out.push_str("<="),
                (None, '≥') => out.push_str(">="),
                (None, _) if c.is_whitespace() && !c.is_ascii() => out.push(' '),
                (None, _) => out.push(c),
            }
        }
        out
    }
}

pub(super) fn is_set_aside(word: &str) -> bool {
    SET_ASIDE.split(' ').any(|known| known == word)
}

/// A word of the script, as rhai knows it.
pub(super) fn inner_spelling(word: &str) -> String {
    if is_set_aside(word) { format!("{word}_") } else { word.into() }
}

/// A word that rhai knows, as the script has it.
pub(super) fn written_spelling(word: &str) -> &str {
    word.strip_suffix('_').filter(|word| is_set_aside(word)).unwrap_or(word)
}
