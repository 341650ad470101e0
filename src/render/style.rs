//! Colours, widths, and keeping users' text as text wherever it is written.

use std::borrow::Cow;

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

pub const PLAIN: Style = Style::new();
/// A result, a title.
pub const STRONG: Style = Style::new().bold();
/// What matters less: places, dropped dice, labels.
pub const FAINT: Style = Style::new().dimmed();
pub const HEADING: Style = AnsiColor::Cyan.on_default().bold();
pub const ACCENT: Style = AnsiColor::Cyan.on_default();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();
pub const NOTICE: Style = AnsiColor::Yellow.on_default();

/// How text is to be drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Look {
    /// Columns to wrap to.
    pub width: usize,
    pub colour: bool,
}

impl Look {
    /// For a pipe or a file.
    pub const PLAIN: Look = Look { width: 100, colour: false };

    /// One line of anyone's text, made safe and styled.
    pub fn paint(&self, style: Style, text: &str) -> String {
        let text = clean(text);
        if self.colour && !text.is_empty() {
            format!("{style}{text}{style:#}")
        } else {
            text.into_owned()
        }
    }

    /// Wraps text that is already safe, and may be painted. Each line ends with a line break.
    pub fn wrap(&self, text: &str, first_indent: &str, indent: &str) -> String {
        let options = wrapping(self.width.max(columns(indent) + 20));
        let options = options.initial_indent(first_indent).subsequent_indent(indent);
        textwrap::wrap(text, options).iter().flat_map(|line| [line.trim_end(), "\n"]).collect()
    }
}

/// Safe text in lines of at most `width` columns, but for words that are longer.
pub fn lines(text: &str, width: usize) -> Vec<Cow<'_, str>> {
    if columns(text) <= width { vec![text.into()] } else { textwrap::wrap(text, wrapping(width)) }
}

/// Breaks only at spaces, so that names, paths and formulas can still be copied.
fn wrapping<'a>(width: usize) -> textwrap::Options<'a> {
    textwrap::Options::new(width)
        .word_separator(textwrap::WordSeparator::AsciiSpace)
        .word_splitter(textwrap::WordSplitter::NoHyphenation)
        .wrap_algorithm(textwrap::WrapAlgorithm::FirstFit)
        .break_words(false)
}

/// Text for one line of a terminal: it cannot move the cursor, change colours or reverse the line.
pub fn clean(text: &str) -> Cow<'_, str> {
    if text.chars().all(|c| visible(c) == c) {
        Cow::Borrowed(text)
    } else {
        Cow::Owned(text.chars().map(visible).collect())
    }
}

/// As [`clean`], but line breaks stay.
pub fn clean_lines(text: &str) -> String {
    text.lines().map(clean).collect::<Vec<_>>().join("\n")
}

/// What to draw for a character.
pub fn visible(c: char) -> char {
    match c {
        '\t' | '\n' | '\r' | '\u{2028}' | '\u{2029}' => ' ',
        _ if acts(c) => char::REPLACEMENT_CHARACTER,
        _ => c,
    }
}

/// Whether a terminal would obey this character rather than draw it.
pub fn acts(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// How many columns a line takes up, not counting its colours.
pub fn columns(text: &str) -> usize {
    if text.contains('\u{1b}') { textwrap::core::display_width(text) } else { text.width() }
}

/// `text`, then spaces up to `width` columns.
pub fn pad_right(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width.saturating_sub(columns(text))))
}

/// Spaces, then `text`, ending at `width` columns.
pub fn pad_left(text: &str, width: usize) -> String {
    format!("{}{text}", " ".repeat(width.saturating_sub(columns(text))))
}

/// Text for an HTML or SVG element or quoted attribute.
pub fn html(text: &str) -> String {
    html_escape::encode_quoted_attribute(&clean_lines(text)).into_owned()
}

/// Text for one line or table cell of Markdown.
pub fn markdown(text: &str) -> String {
    let text = clean(text.trim());
    // Only at the start of a line do `-`, `+`, `=` and `1.` mean anything.
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    let mut escaped = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        let rest = &text[at + c.len_utf8()..];
        let stands_alone = rest.is_empty() || rest.starts_with([' ', c]);
        let opens_block = match c {
            '-' | '+' | '=' => at == 0 && stands_alone,
            '.' | ')' => at == digits && digits > 0 && stands_alone,
            _ => false,
        };
        if opens_block || "\\`*_[]<>|#&~$".contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

/// `1 error`, `2 errors`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_and_direction_characters_are_not_passed_on() {
        assert_eq!(clean("a\u{1b}[2J\u{9b}b\u{202e}c\r\nd"), "a�[2J�b�c  d");
        assert_eq!(clean_lines("a\u{7}\r\nb"), "a�\nb");
        assert_eq!(clean("Åse 火 שלום"), "Åse 火 שלום");
    }

    #[test]
    fn markup_is_escaped() {
        assert_eq!(html("<b a=\"1\">&"), "&lt;b a=&quot;1&quot;&gt;&amp;");
        assert_eq!(markdown("[a](b) | <i>\n# *x*"), r"\[a\](b) \| \<i\> \# \*x\*");
        assert_eq!(markdown("1. one"), r"1\. one");
        assert_eq!(markdown("- one"), r"\- one");
        assert_eq!(markdown("-1.5"), "-1.5");
    }

    #[test]
    fn colours_take_no_room() {
        let look = Look { width: 24, colour: true };
        let word = look.paint(STRONG, "火火火");
        assert_eq!(columns(&pad_left(&word, 8)), 8);
        assert_eq!(look.wrap(&[word.as_str(); 4].join(" "), "", "").lines().count(), 2);
    }
}
