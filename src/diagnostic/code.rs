//! The code of every diagnostic. Codes are part of the JSON output, so they never change.

/// What went wrong, shown in kebab case: `unknown-name`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display, strum::EnumIter)]
#[strum(serialize_all = "kebab-case")]
pub enum Code {
    // Text
    Syntax,
    Unclosed,
    BadEscape,
    SingleQuotes,
    NameWithSpaces,
    ReservedName,
    ColonForEquals,
    SingleEquals,
    ForeignOperator,
    ChainedComparison,
    CommaInNumber,
    BookRange,
    LooseUnit,
    PercentRoll,
    KeysOutOfOrder,
    TooManyErrors,

    // Dice
    BadDice,
    AmbiguousDice,
    StrictComparison,
    ComparesTotal,
    RerollOnce,
    ExplodeAfterKeep,
    ExplodeCondition,
    ExplodesNotMultiplies,
    CountsOneDie,
    BadRig,

    // Names and declarations
    UnknownName,
    AmbiguousName,
    Duplicate,
    MissingStat,
    NotAllowedHere,
    BadExtends,
    CannotAssign,
    ChangesGame,

    // Packs and changes
    UnknownPack,
    CircularUse,
    Removed,
    MissingTarget,
    Conflict,
    NothingBefore,

    // Values
    WrongType,
    WrongUnit,
    WrongArguments,
    Arithmetic,
    NoSuchItem,

    // Running
    Cycle,
    TiedBases,
    RollNotAllowed,
    NoCharacter,
    NotHeld,
    NotApplied,
    BadChoice,
    Refused,
    AssertionFailed,
    NotExact,

    // Checks
    IdleChange,
    FewOptions,
    Contradiction,
    NeverHolds,
    MisspeltStat,
    TableGap,
    TableOverlap,
    TableKey,

    // Hooks
    Script,
    ScriptSyntax,

    // Limits
    TooLarge,
    TooDeep,
    TooMuchWork,
    Interrupted,

    // Commands
    BadCommand,
    NamedLikeCommand,

    // Files
    File,
    NotUnicode,
    NotRules,
    NoRules,
    HiddenFolder,
}
