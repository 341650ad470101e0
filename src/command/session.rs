//! One table's rules, characters and dice, and the lines run against them.
//!
//! ```text
//! pub struct Completions { pub start: usize /* byte offset of what they replace */, pub candidates: Vec<String> }
//! impl Session {   // Send, not Clone
//!   // For the command line and the prompt
//!   pub fn new(seed: u64, export: Exporter) -> Session;
//!   pub fn load(&mut self, packs: &[String]) -> Reply;            // `-r`; silent when all is well
//!   pub fn run(&mut self, line: &str) -> Reply;                   // may hold line breaks
//!   pub fn run_at(&mut self, line: &Span) -> Reply;               // a part of a file: errors carry its name and line
//!   pub fn set_interactive(&mut self, on: bool);                  // only then does a reply hold a question
//!   pub fn answer(&mut self, text: &str) -> Reply;                // may ask again
//!   pub fn cancel(&mut self);                                     // Ctrl-C at a question
//!   pub fn interrupt_flag(&self) -> Arc<AtomicBool>;              // cleared as each line starts
//!   pub fn set_progress(&mut self, report: Arc<dyn Fn(u64, u64) + Send + Sync>);   // samples done, of
//!   pub fn label(&self) -> String;                                // the subject, else the game, else ""; no `> `
//!   pub fn completions(&self, line: &str, position: usize) -> Completions;
//!   pub fn hint(&self, line: &str) -> Option<String>;             // to draw after the line; never to insert
//!   pub fn is_command(word: &str) -> bool;                        // for highlighting
//!   pub fn check(&self, packs: &[String]) -> Reply;               // Body::Checked
//!   pub fn test(&self, packs: &[String]) -> Reply;                // Body::Tests, or errors if they do not load
//!   // Ctrl-D is `run("quit")`, which may ask about unsaved changes, and ends with Body::Quit.
//!
//!   // For commands, each a `fn(&mut Session, &Span) -> Result<Body>` that gets the rest of the line, trimmed.
//!   // On Err the session puts `state` back, so a command need not tidy up.
//!   pub(super) state: State { library: Library, game: Game, subject: Option<CharRef>, variables: Vec<(Name, Option<Type>)>, values: Vec<Value> }
//!   pub(super) fn rules(&self) -> Arc<Ruleset>;
//!   pub(super) fn subject(&self) -> Result<CharRef>;              // or says how to make one
//!   pub(super) fn formula(&mut self, text: &Span) -> Result<ruleset::Expr>;   // `cast fire ball, orc`, or any expression
//!   pub(super) fn look<T>(&mut self, f: impl FnOnce(&mut Machine) -> Result<T>) -> Result<T>;   // its game is thrown away
//!   pub(super) fn play<T>(&mut self, f: impl FnOnce(&mut Machine) -> Result<T>) -> Result<T>;   // its game and events are kept
//!   pub(super) fn notice(&mut self, text: impl Into<String>);     // a Happening::Notice
//!   pub(super) fn report(&mut self, diagnostic: Box<Diagnostic>); // a warning or note
//!   pub(super) fn confirm(&mut self, question: &str) -> Result<bool>;   // true when not interactive; use with `?` before any side effect
//!   pub(super) fn write_file(&mut self, path: &Path, text: &str) -> Result<()>;   // atomic
//!   pub(super) fn mark_saved(&mut self, who: &CharRef);           // `quit` asks about those changed since
//! }
//! ```
