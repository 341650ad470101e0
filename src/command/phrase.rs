//! The prompt's looser spelling: names with spaces and no quotes, and calls with no brackets.

use super::{Session, usage, words};
use crate::character::CharRef;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::limits;
use crate::name::{self, Key, Name};
use crate::ruleset::{Meaning, Member, Ruleset, Type, TypeOption};
use crate::source::Span;
use crate::syntax;
use crate::syntax::ast::{Argument, Expr, ExprKind, Ident};

/// The longest that a name typed without quotes can be, in bytes.
const NAME_BYTES: usize = 200;

/// Reads `cast fire ball, orc`, if the text has that form.
pub fn call(session: &mut Session, text: &Span) -> Result<Option<Expr>> {
    let rules = session.rules();
    let Some((word, rest)) = first_word(text) else { return Ok(None) };
    let name = Name::new(word.text());
    let Meaning::Routine(routine) = rules.meaning(&name.key, Ruleset::EVERY_PACK) else {
        return Ok(None);
    };
    let parameters = words::parameters(&rules, routine);
    let Some(first) = parameters.first() else { return Ok(None) };
    // A rule that needs no argument is a number already, so `aim -1` subtracts.
    let subtracts = first.default.is_some() && rest.text().starts_with(['-', '−']);
    if (rest.text().is_empty() && first.default.is_some())
        || subtracts
        || continues_formula(rest.text())
        || is_variable(session, &name.key)
    {
        return Ok(None);
    }
    let arguments = arguments(session, &rest, 0, &|place, name| {
        let parameter = match name {
            Some(name) => parameters.iter().find(|parameter| parameter.name == *name),
            None => parameters.get(place),
        };
        parameter?.ty.clone()
    })?;
    if arguments.len() < parameters.len()
        && let Some(error) = arguments.iter().find_map(|it| lost_comma(session, text, &it.value))
    {
        return Err(error);
    }
    if arguments.iter().all(|argument| argument.name.is_none())
        && let Some(error) = usage::too_few(&rules, routine, arguments.len())
    {
        return Err(error.at(text));
    }
    let callee = Box::new(Expr { kind: ExprKind::Name(name), span: word });
    Ok(Some(Expr { kind: ExprKind::Call(callee, arguments), span: text.clone() }))
}

/// The error for `cast fire ball at orc`, where an argument is no name but starts and ends with one.
fn lost_comma(session: &Session, line: &Span, argument: &Expr) -> Option<Box<Diagnostic>> {
    let written = argument.span.text();
    let is_name = |text: &str| is_known(session, &Key::new(text));
    if !matches!(argument.kind, ExprKind::Name(_)) || written.len() > NAME_BYTES || is_name(written)
    {
        return None;
    }
    let gaps = || written.match_indices(' ').map(|(at, _)| at);
    let end = gaps().rfind(|&at| is_name(&written[..at]))?;
    let start = gaps().find(|&at| at >= end && is_name(&written[at..]))?;
    let parted = format!("{}, {}", written[..end].trim(), written[start..].trim());
    let help =
        format!("Commas go between arguments: `{}`.", line.text().replacen(written, &parted, 1));
    let message = format!("Nothing is called `{written}`.");
    Some(Diagnostic::error(Code::UnknownName, message, help).at(&argument.span))
}

/// Reads one argument: an expression, or a name without its quotes. Where `ty` allows text, words
/// that are nobody's name are text.
pub fn read(session: &mut Session, text: &Span, ty: Option<&Type>) -> Result<Expr> {
    read_at(session, text, ty, 0)
}

/// Reads a definition's name, which may follow that of its kind: `skill track`.
pub fn definition(session: &mut Session, text: &Span) -> Result<Expr> {
    let rules = session.rules();
    if let Some((word, rest)) = first_word(text)
        && !rest.text().is_empty()
        && !rules.definitions_by_name.contains_key(&Key::new(text.text()))
        && rules.kinds_by_name.contains_key(&Key::new(word.text()))
        && rules.definitions_by_name.contains_key(&Key::new(rest.text()))
    {
        let name = Ident { name: Name::new(words::unquoted(rest.text())), span: rest };
        return Ok(Expr {
            kind: ExprKind::Member(Box::new(named(&word)), Box::new(name)),
            span: text.clone(),
        });
    }
    read(session, text, None)
}

/// The character with that name. Gives `None` for a formula, which may still come to one.
pub fn character(session: &Session, text: &Span) -> Result<Option<CharRef>> {
    let written = words::unquoted(text.text());
    let key = Key::new(written);
    let world = &session.state.game.world;
    if let Some(who) = world.named(&key) {
        return Ok(Some(who.clone()));
    }
    if !is_words(written) || has_value(session, &key) || key.as_str() == "self" {
        return Ok(None);
    }
    let help = match name::nearest(&key, world.everyone.iter().filter_map(CharRef::name)) {
        Some(meant) => format!("Did you mean `{meant}`?"),
        None if world.everyone.is_empty() => super::create::advice(session),
        None => "`party` lists everyone.".to_owned(),
    };
    let message = format!("Nobody at the table is called `{written}`.");
    Err(Diagnostic::error(Code::UnknownName, message, help).at(text))
}

/// Reads `fire ball.damage` or `goblin 2`, if the text starts with a name that a formula could not
/// spell so.
pub fn spaced_name(session: &mut Session, text: &Span) -> Result<Option<Expr>> {
    match known_prefix(session, text.text()) {
        Some(end) if !is_identifier(&text.text()[..end]) => with_suffixes(session, text, end, 0),
        _ => Ok(None),
    }
}

fn read_at(session: &mut Session, text: &Span, ty: Option<&Type>, depth: usize) -> Result<Expr> {
    let written = text.text();
    if ty.is_some_and(|ty| is_text(session, written, ty)) {
        return Ok(Expr { kind: ExprKind::Text(written.into()), span: text.clone() });
    }
    if depth < limits::NESTING {
        if let Some(end) = known_prefix(session, written)
            && let Some(expr) = with_suffixes(session, text, end, depth)?
        {
            return Ok(expr);
        }
        if written.starts_with('[') && closing(written) == Some(written.len() - 1) {
            let items = split(&text.part(1, written.len() - 1));
            let items = items.iter().map(|item| read_at(session, item, None, depth + 1));
            let kind = ExprKind::List(items.collect::<Result<_>>()?);
            return Ok(Expr { kind, span: text.clone() });
        }
    }
    let parsed = syntax::parse_expression(text);
    if parsed.diagnostics.iter().any(|found| found.is_error()) && is_words(written) {
        // Looking it up says that there is no such name, and offers the nearest.
        return Ok(named(text));
    }
    session.accept(parsed.diagnostics)?;
    Ok(parsed.tree)
}

fn arguments(
    session: &mut Session,
    text: &Span,
    depth: usize,
    type_of: &dyn Fn(usize, Option<&Name>) -> Option<Type>,
) -> Result<Vec<Argument>> {
    let mut arguments = Vec::new();
    for (place, part) in split(text).into_iter().enumerate() {
        let (name, value) = match assignment(&part) {
            Some((name, value)) if is_identifier(name.text()) => {
                (Some(Ident { name: Name::new(name.text()), span: name }), value)
            }
            _ => (None, part),
        };
        let ty = type_of(place, name.as_ref().map(|ident| &ident.name));
        arguments.push(Argument { name, value: read_at(session, &value, ty.as_ref(), depth + 1)? });
    }
    Ok(arguments)
}

/// The name that ends at `end`, with the `(…)` and `.member` after it, if nothing else follows.
fn with_suffixes(
    session: &mut Session,
    text: &Span,
    mut end: usize,
    depth: usize,
) -> Result<Option<Expr>> {
    let written = text.text();
    let mut suffixes = Vec::new();
    let mut expr = named(&text.part(0, end));
    while end < written.len() {
        let rest = &written[end..];
        let length = match rest.strip_prefix('.') {
            Some(member) if member.starts_with(char::is_alphabetic) => 1 + word_length(member),
            None if rest.starts_with('(') => closing(rest).map_or(0, |at| at + 1),
            _ => 0,
        };
        if length == 0 || suffixes.len() >= limits::NESTING {
            return Ok(None);
        }
        suffixes.push(end..end + length);
        end += length;
    }
    let rules = session.rules();
    for suffix in suffixes {
        let kind = if written[suffix.clone()].starts_with('.') {
            let span = text.part(suffix.start + 1, suffix.end);
            ExprKind::Member(Box::new(expr), Box::new(Ident { name: Name::new(span.text()), span }))
        } else {
            let inside = text.part(suffix.start + 1, suffix.end - 1);
            let given =
                arguments(session, &inside, depth, &|_, name| input_type(&rules, &expr, name))?;
            ExprKind::Call(Box::new(expr), given)
        };
        expr = Expr { kind, span: text.part(0, suffix.end) };
    }
    Ok(Some(expr))
}

/// The type of a definition's input or, with no name, of its key.
fn input_type(rules: &Ruleset, callee: &Expr, name: Option<&Name>) -> Option<Type> {
    let ExprKind::Name(callee) = &callee.kind else { return None };
    let Meaning::Definition(def) = rules.meaning(&callee.key, Ruleset::EVERY_PACK) else {
        return None;
    };
    let stat = match name.map(|name| rules.member(def, &name.key, Ruleset::EVERY_PACK)) {
        None => rules.key_of(def)?,
        Some(Some(Member::Stat(stat))) => stat,
        Some(_) => return None,
    };
    rules[stat].ty.clone()
}

/// Where the longest name of a definition or a character ends, of those that begin the text and
/// are followed by nothing, `(` or `.`.
fn known_prefix(session: &Session, text: &str) -> Option<usize> {
    let stops = text.match_indices(['(', '.']).map(|(at, _)| at).chain([text.len()]);
    let ends: Vec<usize> = stops.take_while(|&end| end <= NAME_BYTES).collect();
    ends.into_iter().rev().find(|&end| {
        let written = &text[..end];
        could_be_name(written) && {
            let key = Key::new(written);
            session.state.game.world.named(&key).is_some()
                || session.state.library.rules.definitions_by_name.get(&key).is_some_and(|found| {
                    // `Language(Elvish)` gives a key, unless the name itself has brackets.
                    let rules = &session.state.library.rules;
                    !written.contains('(')
                        || found.iter().any(|&def| rules[def].head.name.text.contains('('))
                })
        }
    })
}

/// Keys ignore punctuation, so this keeps `-might` and `orc - 1` from being taken for names.
fn could_be_name(text: &str) -> bool {
    text.starts_with(char::is_alphanumeric)
        && !text.contains(['+', '*', '×', '^', '=', '<', '>', '[', '{', '"', '“', ';', '\n'])
        && !text.contains(" - ")
        && !text.contains(" / ")
        && text.matches('(').count() == text.matches(')').count()
}

fn is_text(session: &Session, written: &str, ty: &Type) -> bool {
    if !is_words(written) {
        return false;
    }
    let key = Key::new(written);
    let is_literal = |option: &TypeOption| matches!(option, TypeOption::Literal(literal) if Key::new(literal) == key);
    let only_text =
        ty.0.iter().all(|option| matches!(option, TypeOption::Text | TypeOption::Literal(_)));
    let is_keyword = ["true", "false", "none", "self"].contains(&key.as_str());
    let is_free = ty.0.contains(&TypeOption::Text) && !is_keyword && !is_known(session, &key);
    ty.0.iter().any(is_literal) || (only_text && !has_value(session, &key)) || is_free
}

/// Whether the text is plain words, and so no formula.
pub fn is_words(text: &str) -> bool {
    let has_dice = || {
        let tokens = syntax::tokens(text);
        tokens.iter().any(|(_, kind)| matches!(kind, syntax::TokenKind::Dice))
    };
    text.starts_with(char::is_alphabetic)
        && text.chars().all(|c| c.is_alphanumeric() || " _'’-".contains(c))
        && !text.contains(" -")
        && !text.split(' ').any(|word| word == "where")
        && !has_dice()
}

fn is_identifier(text: &str) -> bool {
    !text.is_empty() && word_length(text) == text.len()
}

fn word_length(text: &str) -> usize {
    let in_word = |c: char| {
        c.is_alphanumeric() || c == '_' || unicode_normalization::char::is_combining_mark(c)
    };
    text.find(|c| !in_word(c)).unwrap_or(text.len())
}

pub fn is_variable(session: &Session, key: &Key) -> bool {
    session.state.variables.iter().any(|(name, _)| name.key == *key)
}

/// Whether a bare name is a variable, a stat, a rule or a table.
fn has_value(session: &Session, key: &Key) -> bool {
    let meaning = session.state.library.rules.meaning(key, Ruleset::EVERY_PACK);
    is_variable(session, key)
        || matches!(meaning, Meaning::Stat(_) | Meaning::Routine(_) | Meaning::Table(_))
}

/// Whether a bare name means anything at the prompt.
pub fn is_known(session: &Session, key: &Key) -> bool {
    is_variable(session, key)
        || session.state.library.rules.meaning(key, Ruleset::EVERY_PACK) != Meaning::Nothing
        || session.state.game.world.named(key).is_some()
}

fn named(text: &Span) -> Expr {
    Expr { kind: ExprKind::Name(Name::new(text.text())), span: text.clone() }
}

/// The first word and what follows it, if a space or the end comes between.
pub fn first_word(text: &Span) -> Option<(Span, Span)> {
    let written = text.text();
    let end = word_length(written);
    let stands_alone = written[end..].chars().next().is_none_or(char::is_whitespace);
    (end > 0 && stands_alone).then(|| (text.part(0, end), text.part(end, written.len()).trim()))
}

/// What follows `word`, if the text starts with it.
pub fn after_word(text: &Span, word: &str) -> Option<Span> {
    first_word(text)
        .filter(|(first, _)| first.text().eq_ignore_ascii_case(word))
        .map(|found| found.1)
}

/// The text before and after the first lone `word`, as in `Rurik to rurik.md`.
pub fn around_word(text: &Span, word: &str) -> Option<(Span, Span)> {
    let padded = format!(" {} ", text.text().to_ascii_lowercase());
    let at = padded.find(&format!(" {word} "))?;
    Some((text.part(0, at).trim(), text.part(at + word.len(), padded.len()).trim()))
}

/// Whether text that follows a name makes a formula of it: `- 1`, `>= 3`, `and x`.
pub fn continues_formula(rest: &str) -> bool {
    let mut words = rest.split_whitespace().map(str::to_lowercase);
    let first = words.next().unwrap_or_default();
    rest.starts_with(['+', '*', '×', '^', '=', '<', '>', '≤', '≥', '≠', ';'])
        || ["!=", "-=", "/ ", "/="].iter().any(|operator| rest.starts_with(operator))
        || ["-", "−", "..", "and", "or", "in", "of", "where"].contains(&first.as_str())
        || (first == "not" && words.next().is_some_and(|next| next == "in"))
}

/// The two sides of `level = 3`.
pub fn assignment(text: &Span) -> Option<(Span, Span)> {
    let written = text.text();
    let mut depth = 0_usize;
    let (at, _) = written.char_indices().find(|&(_, c)| {
        depth = match c {
            '(' | '[' | '{' => depth + 1,
            ')' | ']' | '}' => depth.saturating_sub(1),
            _ => depth,
        };
        c == '=' && depth == 0
    })?;
    let compares = written[..at].ends_with(['<', '>', '!']) || written[at..].starts_with("==");
    (!compares).then(|| (text.part(0, at).trim(), text.part(at + 1, written.len()).trim()))
}

/// The parts between commas, without the empty ones.
pub fn split(text: &Span) -> Vec<Span> {
    let parts = syntax::split_arguments(text);
    parts.iter().map(Span::trim).filter(|part| !part.text().is_empty()).collect()
}

/// Where the bracket that opens the text is closed.
fn closing(text: &str) -> Option<usize> {
    let mut depth = 0_usize;
    let mut in_quotes = false;
    for (at, c) in text.char_indices() {
        match c {
            '"' | '“' | '”' => in_quotes = !in_quotes,
            '(' | '[' if !in_quotes => depth += 1,
            ')' | ']' if !in_quotes => depth = depth.checked_sub(1)?,
            _ => {}
        }
        if depth == 0 {
            return Some(at).filter(|_| c == if text.starts_with('[') { ']' } else { ')' });
        }
    }
    None
}

/// The parts between commas, unless a comma is part of the one name: `Sword, Long`.
pub fn names(session: &Session, text: &Span) -> Vec<Span> {
    let rules = &session.state.library.rules;
    let mut found = rules.definitions_by_name.get(&Key::new(text.text())).into_iter().flatten();
    match found.any(|&def| rules[def].head.name.text.contains(',')) {
        true => vec![text.clone()],
        false => split(text),
    }
}

/// The two sides of `Rurik: troll, knight`.
pub fn labelled(text: &Span) -> Option<(Span, Span)> {
    let written = text.text();
    let at = written.find([':', '=', '[', '{']).filter(|&at| written[at..].starts_with(':'))?;
    Some((text.part(0, at).trim(), text.part(at + 1, written.len()).trim()))
}

/// The number that opens `3 goblin`, and the rest. With no number, it is 1.
pub fn counted(text: &Span) -> Result<(usize, Span)> {
    match first_word(text) {
        Some((word, rest)) if word.text().bytes().all(|byte| byte.is_ascii_digit()) => {
            let allowed = 1..=limits::COPIES;
            let count = word.text().parse().ok().filter(|count| allowed.contains(count));
            count.map(|count| (count, rest)).ok_or_else(|| {
                let message = format!("From 1 to {} can be made at once.", limits::COPIES);
                Diagnostic::error(Code::TooLarge, message, "Give a number in that range.").at(&word)
            })
        }
        _ => Ok((1, text.clone())),
    }
}
