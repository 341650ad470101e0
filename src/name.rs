//! Names, which match whatever their letter case and punctuation.

use std::fmt;

use ecow::EcoString;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// The form in which names are compared: `"W.P. Lance"` and `WP_Lance` are both `wp_lance`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Key(EcoString);

impl Key {
    pub fn new(text: &str) -> Key {
        if text.bytes().all(|byte| byte.is_ascii_lowercase()) {
            Key(text.into())
        } else if text.is_ascii() {
            Key(joined(text.chars().map(|c| c.to_ascii_lowercase())))
        } else {
            // Going through upper case makes `ß` match `SS`, and a final sigma match the other.
            Key(joined(
                text.chars().flat_map(char::to_uppercase).flat_map(char::to_lowercase).nfc(),
            ))
        }
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// A name as its author wrote it, with its key. Two names are equal when their keys are.
#[derive(Clone, Debug, Default)]
pub struct Name {
    pub text: EcoString,
    pub key: Key,
}

impl Name {
    pub fn new(text: &str) -> Name {
        Name { text: text.into(), key: Key::new(text) }
    }

    /// The name as a formula spells it: `Fire_Ball` for `"Fire Ball"`.
    pub fn identifier(&self) -> EcoString {
        joined(self.text.chars())
    }

    /// Whether this is the given lower-case word.
    pub fn is(&self, word: &str) -> bool {
        self.key.as_str() == word
    }
}

impl PartialEq for Name {
    fn eq(&self, other: &Name) -> bool {
        self.key == other.key
    }
}

impl Eq for Name {}

impl std::hash::Hash for Name {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.key.hash(state);
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// Drops dots and apostrophes, and turns each other gap between words into one `_`.
fn joined(characters: impl Iterator<Item = char>) -> EcoString {
    let mut out = EcoString::new();
    let mut gap = false;
    for c in characters {
        if c.is_alphanumeric() || (!c.is_ascii() && is_combining_mark(c)) {
            if gap && !out.is_empty() {
                out.push('_');
            }
            gap = false;
            out.push(c);
        } else if !matches!(c, '.' | '\'' | '’' | '‘') {
            gap = true;
        }
    }
    out
}

/// The candidate that `wanted` is most likely a slip for. Ties go to the first in the alphabet.
pub fn nearest<'a>(wanted: &Key, known: impl IntoIterator<Item = &'a Name>) -> Option<&'a Name> {
    let wanted = wanted.as_str();
    let allowed = (wanted.chars().count() + 1) / 3;
    let distance = |key: &str| -> Option<usize> {
        let edits = (key.len().abs_diff(wanted.len()) <= allowed * 4)
            .then(|| strsim::osa_distance(key, wanted))
            .filter(|edits| *edits <= allowed);
        let begun = wanted.len() >= 3 && key.starts_with(wanted);
        edits.or(begun.then_some(allowed + 1))
    };
    known
        .into_iter()
        .filter_map(|name| Some((distance(name.key.as_str())?, name)))
        .min_by(|a, b| (a.0, &a.1.key).cmp(&(b.0, &b.1.key)))
        .map(|(_, name)| name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn case_punctuation_and_accent_form_do_not_matter() {
        assert_eq!(Key::new("W.P. Lance"), Key::new("wp_lance"));
        assert_eq!(Key::new("Thief’s Luck (air)").as_str(), "thiefs_luck_air");
        assert_eq!(Key::new("E\u{301}PE\u{301}E"), Key::new("épée"));
        assert_eq!(Name::new("W.P. Lance").identifier(), "WP_Lance");
    }

    #[test]
    fn only_a_close_name_is_offered() {
        let known = [Name::new("might"), Name::new("Fire Ball")];
        assert_eq!(nearest(&Key::new("mihgt"), &known), Some(&known[0]));
        assert_eq!(nearest(&Key::new("fireball"), &known), Some(&known[1]));
        assert_eq!(nearest(&Key::new("speed"), &known), None);
    }
}
