//! What is known of a value without working it out.

use std::rc::Rc;

use super::shapes::Shapes;
use crate::ids::{DefId, KindId};
use crate::name::Name;
use crate::ruleset::Type;

/// The value is of one of these shapes. A mistake is certain only if it is one for them all.
#[derive(Clone, Debug, PartialEq)]
pub struct Ty {
    pub shapes: Shapes,
    pub detail: Detail,
}

/// More about one of the shapes.
#[derive(Clone, Debug, PartialEq)]
pub enum Detail {
    Unknown,
    /// Its text is one of the literals of this declared type.
    Texts(Type),
    Items(Rc<Ty>),
    Fields(Rc<[(Name, Ty)]>),
    Kind(KindId),
    Definition(DefId, KindId),
}

impl Ty {
    pub const ANY: Ty = Ty::of(Shapes::ANY);
    pub const NEVER: Ty = Ty::of(Shapes::NEVER);

    pub const fn of(shapes: Shapes) -> Ty {
        Ty { shapes, detail: Detail::Unknown }
    }

    pub fn of_kind(kind: KindId) -> Ty {
        Ty { shapes: Shapes::DEFINITION, detail: Detail::Kind(kind) }
    }

    pub fn list(items: Ty) -> Ty {
        Ty { shapes: Shapes::LIST, detail: Detail::Items(Rc::new(items.flat())) }
    }

    pub fn record(fields: impl IntoIterator<Item = (Name, Ty)>) -> Ty {
        let fields = fields.into_iter().map(|(name, ty)| (name, ty.flat())).collect();
        Ty { shapes: Shapes::RECORD, detail: Detail::Fields(fields) }
    }

    /// What each item of a list is.
    pub fn items(&self) -> Ty {
        match &self.detail {
            Detail::Items(items) if items.shapes != Shapes::NEVER => (**items).clone(),
            _ => Ty::ANY,
        }
    }

    pub fn kind(&self) -> Option<KindId> {
        match self.detail {
            Detail::Kind(kind) | Detail::Definition(_, kind) => Some(kind),
            _ => None,
        }
    }

    pub fn rolled(self) -> Ty {
        if self.shapes.may_be(Shapes::TABLE) {
            Ty::of(self.shapes.rolled())
        } else {
            Ty { shapes: self.shapes.rolled(), ..self }
        }
    }

    /// Either this or the other.
    pub fn or(self, other: Ty) -> Ty {
        let shapes = self.shapes | other.shapes;
        let detail = match (&self.detail, &other.detail) {
            (a, b) if a == b => self.detail,
            (a, _) if *a != Detail::Unknown && !other.shapes.may_be(a.shape()) => self.detail,
            (_, b) if *b != Detail::Unknown && !self.shapes.may_be(b.shape()) => other.detail,
            (Detail::Items(a), Detail::Items(b)) => {
                Detail::Items(Rc::new((**a).clone().or((**b).clone())))
            }
            (Detail::Fields(a), Detail::Fields(b))
                if a.iter().map(|(name, _)| name).eq(b.iter().map(|(name, _)| name)) =>
            {
                let both = a.iter().zip(b.iter());
                Detail::Fields(
                    both.map(|(a, b)| (a.0.clone(), a.1.clone().or(b.1.clone()))).collect(),
                )
            }
            _ => match self.kind() {
                Some(kind) if other.kind() == Some(kind) => Detail::Kind(kind),
                _ => Detail::Unknown,
            },
        };
        Ty { shapes, detail }
    }

    /// Forgets what is inside a list or record, so that types never nest without end.
    pub fn flat(self) -> Ty {
        match self.detail {
            Detail::Items(_) | Detail::Fields(_) => Ty::of(self.shapes),
            _ => self,
        }
    }
}

impl Detail {
    fn shape(&self) -> Shapes {
        match self {
            Detail::Unknown => Shapes::NEVER,
            Detail::Texts(_) => Shapes::TEXT,
            Detail::Items(_) => Shapes::LIST,
            Detail::Fields(_) => Shapes::RECORD,
            Detail::Kind(_) | Detail::Definition(..) => Shapes::DEFINITION,
        }
    }
}
