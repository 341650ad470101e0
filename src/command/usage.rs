//! How a game's rule or action is typed at the prompt.

use super::{Block, Line, Page, Tone, words};
use crate::diagnostic::{Code, Diagnostic};
use crate::ids::RoutineId;
use crate::ruleset::{Parameter, Ruleset};
use crate::source::Span;

/// For `help`: what to type, the author's comment, and each parameter.
pub fn page(rules: &Ruleset, id: RoutineId) -> Page {
    let routine = &rules[id];
    let (sort, comment) =
        (if routine.is_action { "action" } else { "rule" }, comment_above(&routine.origin.span));
    let parameters = words::parameters(rules, id);
    let mut page = Page::titled(synopsis(rules, id));
    page.subtitle = Some(sort.to_owned());
    page.paragraph(comment.as_str());
    let field = |parameter: &Parameter| {
        let ty = parameter.ty.as_ref().map_or("anything".to_owned(), ToString::to_string);
        let default = (parameter.default.as_ref())
            .map(|value| format!("  (if left out, {})", words::one_line(&value.span)));
        (parameter.name.to_string(), Line::from(ty).and(Tone::Faint, default.unwrap_or_default()))
    };
    page.push(Block::Fields(parameters.iter().map(field).collect()));
    page.paragraph(format!("`show {}` has how it works.", routine.name.identifier()));
    page.set("kind", sort);
    page.set("name", routine.name.to_string());
    page.set("summary", comment);
    page.set("parameters", parameters.iter().map(words::parameter).collect::<Vec<_>>());
    page
}

/// The error for a line that stops after so many arguments, if more are needed.
pub fn too_few(rules: &Ruleset, id: RoutineId, given: usize) -> Option<Box<Diagnostic>> {
    let missing =
        words::parameters(rules, id).iter().skip(given).find(|it| it.default.is_none())?;
    let name = rules[id].name.identifier();
    Some(Diagnostic::error(
        Code::WrongArguments,
        format!("`{name}` needs `{}`.", missing.name),
        format!("Type it as `{}`. `help {name}` says more.", synopsis(rules, id)),
    ))
}

/// `attack FOE [, with = …]`. Square brackets mark what may be left out.
fn synopsis(rules: &Ruleset, id: RoutineId) -> String {
    let mut text = rules[id].name.identifier().to_string();
    for (place, parameter) in words::parameters(rules, id).iter().enumerate() {
        let name = parameter.name.identifier();
        text += &match (place, &parameter.default) {
            (0, None) => format!(" {}", name.to_uppercase()),
            (_, None) => format!(", {}", name.to_uppercase()),
            (0, Some(_)) => format!(" [{name} = …]"),
            (_, Some(_)) => format!(" [, {name} = …]"),
        };
    }
    text
}

/// The comment lines that touch the top of a declaration, if it starts its line.
fn comment_above(span: &Span) -> String {
    let before = span.source.text.get(..span.start as usize).unwrap_or_default();
    let Some(above) = before.trim_end_matches([' ', '\t']).strip_suffix('\n') else {
        return String::new();
    };
    let mut lines: Vec<&str> = (above.rsplit('\n').map(str::trim))
        .map_while(|line| line.strip_prefix("//").or(line.strip_prefix('#')))
        .map(str::trim)
        .collect();
    lines.reverse();
    lines.join(" ")
}
