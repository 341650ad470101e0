//! Splits rolls that give records into one set of odds for each field.

use std::borrow::Cow;

use dashu_int::UBig;
use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use crate::eval::Odds;
use crate::name::Name;
use crate::value::Value;

/// The odds of one field in each of several rolls, or of the rolls themselves.
pub struct Panel<'a> {
    /// `damage`, or `wound.place` inside another record.
    pub field: Option<String>,
    pub sides: Vec<Cow<'a, Odds>>,
}

/// One panel for each field if every outcome is a record, and otherwise a single one.
pub fn panels<'a>(sides: &[&'a Odds]) -> Vec<Panel<'a>> {
    split(Panel { field: None, sides: sides.iter().map(|odds| Cow::Borrowed(*odds)).collect() })
}

fn split(panel: Panel<'_>) -> Vec<Panel<'_>> {
    let Some(names) = field_names(&panel) else { return vec![panel] };
    let part = |name: &Name| Panel {
        field: Some(panel.field.as_ref().map_or(name.to_string(), |f| format!("{f}.{name}"))),
        sides: panel.sides.iter().map(|odds| Cow::Owned(field_odds(odds, name))).collect(),
    };
    names.iter().flat_map(|name| split(part(name))).collect()
}

fn field_names(panel: &Panel) -> Option<IndexSet<Name>> {
    let mut names = IndexSet::new();
    for (value, _) in panel.sides.iter().flat_map(|odds| &odds.outcomes) {
        let Value::Record(fields) = value else { return None };
        names.extend(fields.iter().map(|(name, _)| name.clone()));
    }
    (!names.is_empty()).then_some(names)
}

/// An outcome that lacks the field counts as `none`.
fn field_odds(odds: &Odds, name: &Name) -> Odds {
    let mut weights: FxHashMap<Value, UBig> = FxHashMap::default();
    for (value, weight) in &odds.outcomes {
        let Value::Record(fields) = value else { continue };
        let field = fields.iter().find(|(field, _)| field == name).map(|(_, value)| value.clone());
        *weights.entry(field.unwrap_or_default()).or_default() += weight;
    }
    Odds {
        outcomes: Odds::listing(weights),
        denominator: odds.denominator.clone(),
        omitted: odds.omitted.clone(),
        // What was left out may share this field's value with something listed.
        exact: odds.exact && odds.omitted.is_zero(),
        samples: odds.samples,
        mean: None,
        assumptions: odds.assumptions.clone(),
    }
}

impl Panel<'_> {
    pub fn odds(&self) -> Vec<&Odds> {
        self.sides.iter().map(|odds| &**odds).collect()
    }
}
