//! One table's rules, characters and dice, and the lines run against them.

use std::io::Write;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use rustc_hash::{FxHashMap, FxHashSet};

use super::dialogue::Dialogue;
use super::history::History;
use super::saves::Files;
use super::why::Replay;
use super::{Body, Exporter, Happening, Reply, create, line, packs, table};
use crate::character::{CharId, CharRef, Character};
use crate::diagnostic::{Code, Diagnostic, Result, Severity};
use crate::eval::{Caches, Game, Options};
use crate::load::Library;
use crate::ruleset::{LineVariable, Ruleset};
use crate::source::Span;
use crate::value::Value;

/// The name of the source of whatever is typed.
pub(super) const PROMPT: &str = "prompt";

pub struct Session {
    pub(super) state: State,
    pub(super) caches: Caches,
    pub(super) options: Options,
    pub(super) export: Exporter,
    pub(super) history: History,
    /// What a bare `why` explains.
    pub(super) last: Option<Replay>,
    /// The line being run.
    pub(super) turn: Turn,
    /// The line that waits for an answer.
    pub(super) waiting: Option<(Span, Dialogue)>,
    pub(super) files: Files,
    /// Whether lines are kept from reading and writing files.
    files_forbidden: bool,
    /// The notes already shown: file, line, column and message.
    noted: FxHashSet<(String, usize, usize, String)>,
    /// Each character as it was last saved or loaded.
    saved: FxHashMap<CharId, Character>,
}

/// All that a line can change. A failed line and `undo` put back an earlier copy.
#[derive(Clone)]
pub(super) struct State {
    pub library: Library,
    pub game: Game,
    pub seed: u64,
    pub subject: Option<CharRef>,
    /// The prompt's `let` names, and their values.
    pub variables: Vec<LineVariable>,
    pub values: Vec<Value>,
}

/// What a line has gathered so far.
#[derive(Default)]
pub(super) struct Turn {
    pub reply: Reply,
    pub dialogue: Dialogue,
    /// The lines that stand for this one in a transcript, if it does not stand for itself.
    pub script: Option<Vec<String>>,
    /// Overrules the comparison of states on whether `undo` takes this line back.
    pub undoable: Option<bool>,
    /// Time spent drawing a file, which is no part of evaluating the line.
    pub drawing: Duration,
}

impl Session {
    pub fn new(seed: u64, export: Exporter) -> Session {
        Session {
            state: State {
                library: Library::new(),
                game: Game::new(seed),
                seed,
                subject: None,
                variables: Vec::new(),
                values: Vec::new(),
            },
            caches: Caches::default(),
            options: Options::default(),
            export,
            history: History::new(seed),
            last: None,
            turn: Turn::default(),
            waiting: None,
            files: Files::default(),
            files_forbidden: false,
            noted: FxHashSet::default(),
            saved: FxHashMap::default(),
        }
    }

    /// Loads packs, as `-r` does. The reply is empty when all is well.
    pub fn load(&mut self, packs: &[String]) -> Reply {
        self.report_on(|session| {
            session.turn.undoable = Some(false);
            packs::load(session, packs).map(|()| Body::Nothing)
        })
    }

    /// Runs a line, which may hold line breaks.
    pub fn run(&mut self, line: &str) -> Reply {
        self.run_at(&Span::whole(PROMPT, line.trim_start_matches('\u{feff}')))
    }

    /// Runs a part of a file, so that errors carry its name and line.
    pub fn run_at(&mut self, line: &Span) -> Reply {
        self.resume(line, Dialogue::default())
    }

    /// Only an interactive session asks questions.
    pub fn set_interactive(&mut self, on: bool) {
        self.options.interactive = on;
    }

    pub fn forbid_files(&mut self) {
        self.files_forbidden = true;
    }

    /// Every command calls this before it so much as looks for a file.
    pub(super) fn may_use_files(&self) -> Result<()> {
        if !self.files_forbidden {
            return Ok(());
        }
        Err(Diagnostic::error(
            Code::BadFile,
            "Files cannot be read or written here.",
            "Run `lorewright` on your own computer for that.",
        ))
    }

    /// Setting it stops the line that is running.
    pub fn interrupt_flag(&self) -> Arc<AtomicBool> {
        self.options.interrupted.clone()
    }

    /// `report` is told how many samples are done, and of how many.
    pub fn set_progress(&mut self, report: Arc<dyn Fn(u64, u64) + Send + Sync>) {
        self.options.progress = Some(report);
    }

    /// What the prompt is called: the subject, or else the game, or else nothing.
    pub fn label(&self) -> String {
        match (&self.state.subject, &self.state.library.rules.packs[..]) {
            (Some(subject), _) => subject.to_string(),
            (None, [_prelude, packs @ ..]) => {
                let game = packs.iter().rfind(|pack| pack.name != PROMPT);
                game.map(|pack| pack.name.to_string()).unwrap_or_default()
            }
            (None, []) => String::new(),
        }
    }

    pub fn is_command(word: &str) -> bool {
        table::find(word).is_some()
    }

    /// Does work that is no line of the prompt.
    pub(super) fn report_on(&mut self, work: impl FnOnce(&mut Session) -> Result<Body>) -> Reply {
        self.attempt(&Span::whole(PROMPT, ""), Dialogue::default(), work)
    }

    pub(super) fn resume(&mut self, line: &Span, dialogue: Dialogue) -> Reply {
        self.attempt(line, dialogue, |session| line::run(session, line))
    }

    /// Does the work of a line, and then keeps all of it or none.
    fn attempt(
        &mut self,
        line: &Span,
        dialogue: Dialogue,
        work: impl FnOnce(&mut Session) -> Result<Body>,
    ) -> Reply {
        let started = Instant::now();
        self.options.interrupted.store(false, Ordering::Relaxed);
        self.waiting = None;
        let before = self.state.clone();
        self.state.game.answers.extend(dialogue.values.iter().cloned());
        self.turn = Turn { dialogue, ..Turn::default() };

        let outcome = work(self);

        let Turn { mut reply, mut dialogue, script, undoable, drawing } =
            std::mem::take(&mut self.turn);
        let told = reply.events.len();
        reply.events.drain(..dialogue.told.min(told));
        match outcome {
            Ok(body) => {
                reply.body = body;
                self.tidy(&before);
                let script = script.unwrap_or_else(|| dialogue.script(line));
                self.history.record(before, &self.state, line, script, undoable);
            }
            Err(_) if reply.question.is_some() => {
                self.restore(before);
                dialogue.told = told;
                self.waiting = Some((line.clone(), dialogue));
            }
            Err(mut error) => {
                self.restore(before);
                if error.code == Code::NoCharacter && self.state.subject.is_none() {
                    error.help = create::advice(self);
                }
                reply.events.clear();
                reply.diagnostics.push(if line.text().is_empty() { error } else { error.at(line) });
            }
        }
        reply.seconds = started.elapsed().saturating_sub(drawing).as_secs_f64();
        reply
    }

    pub(super) fn restore(&mut self, state: State) {
        if !Arc::ptr_eq(&state.library.rules, &self.state.library.rules) {
            self.caches = Caches::default();
        }
        self.state = state;
    }

    /// Lets go of a subject who has left, and of characters that nothing refers to.
    fn tidy(&mut self, before: &State) {
        let world = &self.state.game.world;
        let has_left = |who: &CharRef| {
            before.game.world.everyone.contains(who) && !world.everyone.contains(who)
        };
        if self.state.subject.as_ref().is_some_and(has_left) {
            self.state.subject = world.turn().cloned();
        }
        if world.stamp != before.game.world.stamp {
            self.sweep();
        }
    }

    pub(super) fn rules(&self) -> Arc<Ruleset> {
        self.state.library.rules.clone()
    }

    /// The character that the line is about. The error comes to say how to make one.
    pub(super) fn subject(&self) -> Result<CharRef> {
        self.state.subject.clone().ok_or_else(|| {
            Diagnostic::error(Code::NoCharacter, "This needs a character.", create::advice(self))
        })
    }

    pub(super) fn notice(&mut self, text: impl Into<String>) {
        self.turn.reply.events.push(Happening::Notice(text.into()));
    }

    pub(super) fn changed(&mut self, text: impl Into<String>) {
        self.turn.reply.events.push(Happening::Changed(text.into()));
    }

    /// Adds a diagnostic to the reply. A note is shown once for each place.
    pub(super) fn report(&mut self, diagnostic: Box<Diagnostic>) {
        if let (Severity::Note, Some(span)) = (diagnostic.severity, &diagnostic.span) {
            let place =
                (span.file().into(), span.line(), span.column(), diagnostic.message.clone());
            if !self.noted.insert(place) {
                return;
            }
        }
        self.turn.reply.diagnostics.push(diagnostic);
    }

    /// Reports them all, and fails if any is an error.
    pub(super) fn accept(&mut self, mut diagnostics: Vec<Box<Diagnostic>>) -> Result<()> {
        let last_error = diagnostics.iter().rposition(|diagnostic| diagnostic.is_error());
        let failure = last_error.map(|index| diagnostics.remove(index));
        diagnostics.into_iter().for_each(|diagnostic| self.report(diagnostic));
        failure.map_or(Ok(()), Err)
    }

    /// Keeps this line out of the transcript, so that a replay writes no files.
    pub(super) fn leave_unrecorded(&mut self) {
        self.turn.script = Some(Vec::new());
    }

    /// Writes a whole file or, if that fails, leaves the old one as it was.
    pub(super) fn write_file(&mut self, path: &Path, text: &str) -> Result<()> {
        self.leave_unrecorded();
        let write = || -> std::io::Result<()> {
            let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
            let mut file = tempfile::Builder::new()
                .make_in(folder.unwrap_or(Path::new(".")), |path| {
                    std::fs::File::create_new(path)
                })?;
            file.write_all(text.as_bytes())?;
            file.as_file().sync_all()?;
            file.persist(path)?;
            Ok(())
        };
        write().map_err(|error| {
            let why = match error.kind() {
                std::io::ErrorKind::NotFound => "there is no such folder".to_owned(),
                other => other.to_string(),
            };
            Diagnostic::error(
                Code::BadFile,
                format!("`{}` could not be written: {why}.", path.display()),
                "Check that its folder exists and has room, or give another name.",
            )
        })?;
        self.turn.reply.files.push(path.into());
        Ok(())
    }

    pub(super) fn mark_saved(&mut self, who: &CharRef) {
        self.saved.insert(who.id(), self.state.game.world.get(who).clone());
    }

    /// The named characters who differ from their last save.
    pub(super) fn unsaved(&self) -> Vec<CharRef> {
        let world = &self.state.game.world;
        let is_saved = |who: &CharRef| {
            let now = world.get(who);
            self.saved
                .get(&who.id())
                .is_some_and(|then| (&then.build, &then.spent) == (&now.build, &now.spent))
        };
        world.everyone.iter().filter(|who| !is_saved(who)).cloned().collect()
    }
}
