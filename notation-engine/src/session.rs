//! The conversation with one running engine, in which every wait has an end.

use std::collections::HashMap;
use std::process::Command;
use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

use notation_core::{Code, Diagnostic, Position, Variant};

use crate::engine::{EngineOptions, StopTest};
use crate::error::{EngineError, ErrorKind, Result};
use crate::process::Process;
use crate::search::{Reply, Search};
use crate::uci::{Declared, Info, OptionKind, position_command, split_message, variant_names};

/// How often a wait looks whether the caller wants to stop.
const TICK: Duration = Duration::from_millis(50);

/// Each depth of a search takes a few times as long as all before it, and an engine may say nothing meanwhile. So it
/// may be silent until the search has lasted this many times as long as at its last report.
const SILENCE_FACTOR: u32 = 10;

pub struct Session {
    process: Process,
    pub id: Vec<(String, String)>,
    pub declared: Vec<Declared>,
    /// The values that were set, by the names that the engine declared.
    values: HashMap<String, String>,
    /// Whether the engine may still be busy with an option or a new game.
    is_busy: bool,
    timeout: Duration,
    stop_if: Option<StopTest>,
}

/// The time spent on one answer. A pause of this whole process, as by Ctrl-Z or a closed laptop, hardly counts.
struct Stopwatch {
    elapsed: Duration,
    last_read: Instant,
    next_stop_test: Duration,
}

impl Stopwatch {
    fn start() -> Stopwatch {
        Stopwatch { elapsed: Duration::ZERO, last_read: Instant::now(), next_stop_test: Duration::ZERO }
    }

    fn read(&mut self) -> Duration {
        let now = Instant::now();
        self.elapsed += (now - std::mem::replace(&mut self.last_read, now)).min(4 * TICK);
        self.elapsed
    }
}

impl Session {
    /// Starts the engine, and learns its options.
    pub fn start(options: &EngineOptions) -> Result<Session> {
        let process = Process::spawn(Command::new(&options.program).args(&options.arguments)).map_err(|cause| {
            let message = format!("cannot start the engine `{}`: {cause}", options.program.display());
            EngineError::new(ErrorKind::Start(cause.kind()), message)
        })?;
        let (id, declared, values) = Default::default();
        let (timeout, stop_if) = (options.timeout, options.stop_if.clone());
        let mut session = Session { process, id, declared, values, is_busy: true, timeout, stop_if };
        session.process.send("uci");
        let mut watch = Stopwatch::start();
        loop {
            match split_message(&session.next_line(&mut watch, timeout, "uci")?) {
                Some(("uciok", _)) => return Ok(session),
                Some(("option", words)) => session.declared.extend(Declared::parse(&words)),
                Some(("id", words)) if !words.is_empty() => session.id.push((words[0].into(), words[1..].join(" "))),
                _ => {}
            }
        }
    }

    pub fn quit(self) {
        self.process.quit();
    }

    fn find(&self, name: &str) -> Option<&Declared> {
        self.declared.iter().find(|option| option.name.eq_ignore_ascii_case(name))
    }

    /// Sets an option, unless it has that value already.
    pub fn set(&mut self, name: &str, value: &str) -> Result<()> {
        let option = self.find(name).cloned().ok_or_else(|| {
            let names: Vec<_> = self.declared.iter().map(|option| option.name.as_str()).collect();
            let names = if names.is_empty() { "none".into() } else { names.join(", ") };
            EngineError::refusal(format_args!("the engine has no option `{name}`")).with_hint(format!("it has {names}"))
        })?;
        let value = option.accept(value)?;
        if option.kind == OptionKind::Button
            || self.values.get(&option.name).or(option.default.as_ref()) != Some(&value)
        {
            self.process.send(&option.command(&value));
            self.values.insert(option.name, value);
            self.is_busy = true;
        }
        Ok(())
    }

    /// Sets an option if the engine has it.
    pub fn suggest(&mut self, name: &str, value: &str) -> Result<()> {
        if self.find(name).is_some() { self.set(name, value) } else { Ok(()) }
    }

    /// Gives an option the value that it had at the start.
    pub fn reset(&mut self, name: &str) -> Result<()> {
        self.find(name).and_then(|option| option.default.clone()).map_or(Ok(()), |value| self.set(name, &value))
    }

    pub fn new_game(&mut self) {
        self.process.send("ucinewgame");
        self.is_busy = true;
    }

    pub fn wait_until_ready(&mut self) -> Result<()> {
        self.process.send("isready");
        let mut watch = Stopwatch::start();
        loop {
            match split_message(&self.next_line(&mut watch, self.timeout, "isready")?) {
                Some(("readyok", _)) => break,
                Some(("registration", words)) if words == ["error"] => self.process.send("register later"),
                Some(("copyprotection", words)) if words == ["error"] => {
                    return Err(EngineError::new(
                        ErrorKind::BadAnswer,
                        "the engine's copy protection refuses to run it",
                    ));
                }
                _ => {}
            }
        }
        self.is_busy = false;
        Ok(())
    }

    pub fn set_rules(&mut self, position: &Position) -> Result<()> {
        let (variant, names) = (position.variant(), variant_names(position.variant()));
        let lacks = |name: &str| Diagnostic::new(Code::UnsupportedVariant, format!("the engine does not play {name}"));
        let offered = match self.find("UCI_Variant").map(|option| &option.kind) {
            Some(OptionKind::Combo(words)) => {
                names.iter().find(|name| words.iter().any(|word| word.eq_ignore_ascii_case(name)))
            }
            _ => None,
        };
        match offered {
            _ if position.is_chess960() && self.find("UCI_Chess960").is_none() => return Err(lacks("Chess960").into()),
            Some(name) => self.set("UCI_Variant", name)?,
            None if matches!(variant, Variant::Standard | Variant::Chess960) => self.reset("UCI_Variant")?,
            None => return Err(lacks(variant.name()).into()),
        }
        self.suggest("UCI_Chess960", &position.is_chess960().to_string())
    }

    /// The rules must have been set.
    pub fn search(&mut self, search: &Search<'_>) -> Result<Reply> {
        let (command, position) = position_command(search.start, search.moves)?;
        let (limit, longest) = (search.limit, search.limit.longest(position.turn()));
        let mut go = limit.words(position.turn()).ok_or_else(|| EngineError::refusal("a search needs a limit"))?;
        if !search.candidates.is_empty() {
            go += " searchmoves";
            go.extend(search.candidates.iter().map(|&candidate| format!(" {}", position.uci(candidate))));
        }
        if search.lines > 1 { self.set("MultiPV", &search.lines.to_string()) } else { self.suggest("MultiPV", "1") }?;
        if self.is_busy {
            self.wait_until_ready()?;
        }
        self.process.send(&format!("{command}\ngo{go}"));

        let (mut reply, mut watch, mut is_stopping) = (Reply::new(position), Stopwatch::start(), false);
        let mut due = longest.unwrap_or_default();
        loop {
            match split_message(&self.next_line(&mut watch, due.saturating_add(self.timeout), "go")?) {
                Some(("bestmove", words)) => return reply.finish(&words),
                Some(("info", words)) => {
                    let info = Info::parse(&words);
                    if !is_stopping && limit.is_overrun_by(&info) {
                        self.process.send("stop");
                        (is_stopping, due) = (true, watch.elapsed);
                    } else if !is_stopping && longest.is_none() && info.string.is_none() {
                        due = watch.elapsed.saturating_mul(SILENCE_FACTOR);
                    }
                    reply.add(info, search.lines);
                }
                _ => {}
            }
        }
    }

    /// The next line of the answer to `command`, if it comes before `watch` shows `deadline`.
    fn next_line(&self, watch: &mut Stopwatch, deadline: Duration, command: &str) -> Result<String> {
        loop {
            let elapsed = watch.read();
            if elapsed >= watch.next_stop_test {
                watch.next_stop_test = elapsed + TICK;
                if self.stop_if.as_ref().is_some_and(|is_stopped| is_stopped()) {
                    return Err(EngineError::new(ErrorKind::Stopped, "the engine was stopped"));
                }
            }
            if elapsed > deadline {
                let message = format!("the engine did not answer `{command}` in {:.1} s", deadline.as_secs_f64());
                return Err(EngineError::new(ErrorKind::Hung, message));
            }
            match self.process.receive(TICK) {
                Ok(line) => return Ok(line),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    let message = format!("the engine ended after `{command}`{}", self.process.cause_of_death());
                    return Err(EngineError::new(ErrorKind::Died, message));
                }
            }
        }
    }
}
