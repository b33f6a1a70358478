//! Finds and reads scenario files, follows `extends`, and applies what the command line adds.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;

use super::read::{
    Assignment, Audience, Item, Layer, Node, attempt_key, built_in_names, coerce, decode, read_text, section,
};
use super::settings::{Settings, merge_sections};
use super::sweep::{add_cells, too_many_cells};
use super::unread::Mentioned;
use super::{Cell, Files, Label, Scenario, Terms};
use crate::games::{Attempt, CUSTOM, attempts};
use crate::limits;
use crate::problem::{Place, Problem, Result};
use crate::words::{canonical, nearest};

/// The attempt of this name, in any spelling.
pub fn find_attempt(name: &str) -> Result<&'static Arc<Attempt>, Problem> {
    let (key, all) = (attempt_key(name), || attempts().chain([&*CUSTOM]));
    all().find(|attempt| attempt_key(&attempt.name) == key).ok_or_else(|| {
        let meant = nearest(&key.replace('_', "-"), all().map(|attempt| &*attempt.name));
        let hint = meant.map(|meant| format!("did you mean `{meant}`? ")).unwrap_or_default();
        Problem::new(format!("there is no attempt `{name}`"))
            .remedy(format!("{hint}`craftodds explain` lists the attempts"))
            .on_the_page(format!("there is no attempt `{name}`; {hint}the menu at the top has them all"))
    })
}

/// The attempt that these layers name, and where they do.
fn named_attempt(layers: &[Layer]) -> Result<Option<(Arc<Attempt>, Place)>> {
    let last = |key: fn(&Layer) -> &Option<Node>| layers.iter().rev().find_map(|layer| key(layer).as_ref());
    let (named, game) = (last(|layer| &layer.attempt), last(|layer| &layer.game));
    let name = named.map(|node| coerce::text(node, "attempt")).transpose()?;
    let Some(game) = game else {
        let found = |(name, node): (String, &Node)| {
            Ok((find_attempt(&name).map_err(|problem| problem.at(&node.place))?.clone(), node.place.clone()))
        };
        return name.zip(named).map(found).transpose();
    };
    let own = canonical(&coerce::text(game, "game")?);
    if own.is_empty() || own.contains(['/', '\\']) || built_in_names().any(|known| attempt_key(known) == own) {
        let problem =
            Problem::new(format!("{} can't be the name of a game of your own", game.described())).at(&game.place);
        return Err(problem
            .remedy("choose another; a built-in game is named by `attempt` or `for`, without `game`")
            .into());
    }
    if name.is_some_and(|name| ![&own, &CUSTOM.name].contains(&&attempt_key(&name))) {
        let problem =
            Problem::new(format!("this is not an attempt of the game `{own}`")).at(named.map(|node| &node.place));
        return Err(problem.remedy("write `attempt = \"custom\"`, or remove `game`").into());
    }
    let summary =
        layers.iter().find(|layer| layer.game.is_some()).and_then(|layer| layer.title.clone()).unwrap_or_default();
    Ok(Some((Arc::new(Attempt { name: own, summary, ..Attempt::default() }), game.place.clone())))
}

/// Loads scenarios, with the same changes applied to each.
#[derive(Debug, Clone, Default)]
pub struct Loader {
    /// Settings that win over the files'.
    pub overrides: Vec<Assignment>,
    /// Keys to vary, besides those under `[vary]`.
    pub vary: Vec<Assignment>,
    /// Files of characters, each of which gets a result of its own.
    pub characters: Vec<PathBuf>,
    /// Whether to take a scenario whose cells can't yet be built, as when a search is to supply an input.
    pub unfinished: bool,
    /// If given, these are the only files that are read, and paths start from their root.
    pub files: Option<Arc<dyn Files>>,
}

/// What a file turned out to be.
#[derive(Debug)]
pub enum Loaded {
    /// It has an attempt.
    Scenario(Box<Scenario>),
    /// It has only a `for`: a character, or house rules to share.
    Fragment {
        /// Its `title`, or else its file's name.
        title: String,
        /// What it is for.
        audience: Audience,
        /// The inputs that it gives.
        inputs: Vec<String>,
    },
}

/// A file's layers and those of all that it extends, in the order that they apply.
#[derive(Default, Clone)]
struct Stack {
    layers: Vec<Layer>,
    /// Each file met, with the `for` that it has or inherits.
    seen: IndexMap<PathBuf, Option<Audience>>,
    /// The files being read, with the names that messages give them.
    open: Vec<(PathBuf, String)>,
}

fn stem(name: &str) -> String {
    Path::new(name).file_stem().map_or(name.into(), |stem| stem.to_string_lossy().into_owned())
}

impl Loader {
    /// A scenario from its text. Any `extends` is relative to the current folder.
    pub fn text(&self, text: &str) -> Result<Scenario> {
        self.parse(&decode("scenario", text.as_bytes())?, Path::new(""), "-")?.scenario("this text")?.checked()
    }

    /// A file's one true path, and its text.
    pub(crate) fn read(&self, path: &Path) -> Result<(PathBuf, Place)> {
        let Some(files) = &self.files else {
            let name = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
            return Ok((path.canonicalize().unwrap_or_else(|_| path.into()), read_text(&name, File::open(path))?));
        };
        // One message for every failure, so that it tells nothing of what lies outside.
        let missing = || {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            Problem::new(format!("there is no such scenario file here as {name}"))
                .remedy("name a .toml file inside the folder")
                .on_the_page(format!("this needs the file {name}; open that too"))
        };
        let text = files.read(path).ok_or_else(missing)??;
        Ok((text.source.name.clone().into(), text))
    }

    pub(crate) fn file(&self, path: &Path) -> Result<Loaded> {
        let (real, text) = self.read(path)?;
        let stack = Stack { open: vec![(real, text.source.name.clone())], ..Stack::default() };
        self.assemble(&text, path.parent().unwrap_or(path), &text.source.name, stack)
    }

    /// The attempt that a file declares, whether or not it gives the inputs to run it.
    pub(crate) fn game(&self, path: &Path) -> Result<Attempt> {
        self.file(path)?.scenario(&path.to_string_lossy())?.cells[0].described()
    }

    /// Text whose `extends` are relative to `folder`. Its cells are not yet checked.
    pub(crate) fn parse(&self, text: &Place, folder: &Path, source: &str) -> Result<Loaded> {
        self.assemble(text, folder, source, Stack::default())
    }

    /// Puts a layer on the stack, above what it extends. Gives the `for` that it has or inherits.
    fn push(&self, mut layer: Layer, folder: &Path, stack: &mut Stack) -> Result<Option<Audience>> {
        let (below, mut inherited) = (stack.layers.len(), None);
        for node in &layer.extends {
            let path = folder.join(coerce::text(node, "extends")?.replace('\\', "/"));
            let extended = self.extend(&path, stack).map_err(|error| error.map(|problem| problem.at(&node.place)))?;
            inherited = extended.or(inherited);
        }
        let has_attempt =
            stack.layers[below..].iter().chain([&layer]).any(|layer| layer.attempt.is_some() || layer.game.is_some());
        let passed_on = layer.audience.clone().or(inherited).filter(|_| !has_attempt);
        for (_, variant) in &mut layer.variants {
            let mut own = Stack { layers: Vec::new(), seen: IndexMap::new(), open: stack.open.clone() };
            self.push(Layer { extends: std::mem::take(&mut variant.extends), ..Layer::default() }, folder, &mut own)?;
            variant.beneath = own.layers;
        }
        stack.layers.push(Layer { audience: passed_on.clone(), ..layer });
        Ok(passed_on)
    }

    fn extend(&self, path: &Path, stack: &mut Stack) -> Result<Option<Audience>> {
        let (real, text) = self.read(path)?;
        if let Some(start) = stack.open.iter().position(|(open, _)| *open == real) {
            let names: Vec<&str> =
                stack.open[start..].iter().chain(&stack.open[start..=start]).map(|(_, name)| name.as_str()).collect();
            return Err(Problem::new(format!("`extends` goes round in a cycle: {}", names.join(" → ")))
                .remedy("remove one of the links")
                .into());
        }
        if let Some(audience) = stack.seen.get(&real) {
            return Ok(audience.clone());
        }
        if stack.open.len() > limits::EXTENDS_DEPTH {
            let message = format!("`extends` is past its depth limit of {} files", limits::EXTENDS_DEPTH);
            return Err(Problem::new(message).remedy("extend several files at once with a list").into());
        }
        stack.open.push((real.clone(), text.source.name.clone()));
        let audience = self.push(Layer::parse(&text)?, path.parent().unwrap_or(path), stack)?;
        stack.open.pop();
        stack.seen.insert(real, audience.clone());
        Ok(audience)
    }

    fn assemble(&self, text: &Place, folder: &Path, source: &str, mut stack: Stack) -> Result<Loaded> {
        let fragment_for = self.push(Layer::parse(text)?, folder, &mut stack)?;
        let own_title = stack.layers.last().and_then(|layer| layer.title.clone());
        let Some((attempt, place)) = named_attempt(&stack.layers)? else {
            let Some(audience) = fragment_for else {
                let remedy = "add `attempt = \"shadowrun/preparation\"` at the top, or `for = \"shadowrun\"` if \
                              it is only to be extended";
                return Err(Problem::new("this file has no `attempt`, and no `for`")
                    .at(&text.at(0..0))
                    .remedy(remedy)
                    .into());
            };

            let inputs =
                stack.layers.iter().flat_map(|layer| section(&layer.sections, "inputs").keys().cloned()).collect();
            return Ok(Loaded::Fragment { title: own_title.unwrap_or_else(|| stem(source)), audience, inputs });
        };
        let (mut base, mut variants) = (Settings::new(attempt, place), IndexMap::new());
        for layer in &stack.layers {
            base.add(layer)?;
            if base.takes(layer)? {
                variants.extend(layer.variants.iter().map(|(name, variant)| (Some(name), Some(variant))));
            }
        }
        if variants.is_empty() {
            variants.insert(None, None);
        }
        let (mut cells, mut mentioned) = (Vec::<Cell>::new(), Mentioned::default());
        for (character, settings) in self.cast(&base, &stack)? {
            if variants.len() > limits::CELLS {
                return Err(too_many_cells(&base.place).into());
            }
            for (name, variant) in &variants {
                let mut settings = settings.clone();
                name.zip(*variant).into_iter().try_for_each(|(name, variant)| settings.add_variant(name, variant))?;
                let label = Label { character: character.clone(), variant: name.cloned(), varied: Vec::new() };
                add_cells(self.overridden(settings)?, &label, &mut cells)?;
            }
        }
        let all = || cells.chunk_by(|a, b| Arc::ptr_eq(&a.settings, &b.settings)).map(|cells| &*cells[0].settings);
        let is_open = |settings: &&Settings| settings.infers_inputs() || !settings.book.is_empty();
        if all().any(|settings| is_open(&settings)) {
            all().for_each(|settings| mentioned.add(settings));
            all().filter(is_open).try_for_each(|settings| mentioned.require_all(settings))?;
        }
        let attempt = cells[0].settings.attempt.clone();
        let balance = base.balance.as_ref().map(|(keys, place)| Terms::read(keys, place, &attempt));
        let is_game = stack.layers.last().is_some_and(|layer| layer.game.is_some());
        // A character's title names the character, not the scenario.
        let title =
            stack.layers.iter().rev().filter(|layer| layer.audience.is_none()).find_map(|layer| layer.title.clone());
        // A description goes with its title, so one that is retitled doesn't inherit it.
        let described =
            stack.layers.iter().rev().find(|layer| {
                layer.audience.is_none() && layer.title.as_ref().or(layer.description.as_ref()).is_some()
            });
        let description = described
            .and_then(|layer| layer.description.as_ref())
            .map(|text| text.split_whitespace().collect::<Vec<_>>().join(" "));
        let is_file = source != "-" && source != attempt.name;
        let path = if is_file { source.rsplit('/').next().unwrap_or(source) } else { &attempt.name }.to_owned();
        let title = title
            .filter(|title| !title.is_empty())
            .unwrap_or_else(|| if is_file { stem(source) } else { path.clone() });
        let (source, balance) = (source.to_owned(), balance.transpose()?.unwrap_or_default());
        Ok(Loaded::Scenario(Box::new(Scenario { title, description, source, path, attempt, is_game, balance, cells })))
    }

    /// The settings with each character laid over them.
    fn cast(&self, base: &Settings, scenario: &Stack) -> Result<Vec<(Option<String>, Settings)>> {
        let mut cast: Vec<(Option<String>, Settings)> = Vec::new();
        for path in &self.characters {
            let (mut stack, mut settings) = (Stack::default(), base.clone());
            self.extend(path, &mut stack)?;
            let Some(own) = stack.layers.last().filter(|own| base.takes(own) != Ok(false)) else { continue };
            let mut name = own.title.clone().unwrap_or_else(|| stem(&path.to_string_lossy()));
            if cast.iter().any(|(other, _)| other.as_ref() == Some(&name)) {
                name = format!("{name} ({})", cast.len() + 1);
            }
            // What the scenario has loaded already is not loaded again, but the character's own file always wins.
            for (file, layer) in stack.seen.keys().zip(&stack.layers) {
                if !scenario.seen.contains_key(file) {
                    settings.add(layer)?;
                } else if std::ptr::eq(layer, own) {
                    settings.add(&Layer { rules: Vec::new(), ..layer.clone() })?;
                }
            }
            cast.push((Some(name), settings));
        }
        Ok(if cast.is_empty() { vec![(None, base.clone())] } else { cast })
    }

    fn overridden(&self, mut settings: Settings) -> Result<Settings> {
        for assignment in &self.overrides {
            settings.vary.shift_remove(&assignment.key);
            merge_sections(&mut settings.sections, &assignment.key.holding(assignment.value()?));
        }
        for Assignment { key, text, place } in &self.vary {
            settings.vary.insert(key.clone(), Node { item: Item::Text(text.clone()), place: place.clone() });
        }
        settings.settle().map(|()| settings)
    }
}

impl Loaded {
    /// The scenario, or an error for a fragment.
    pub(crate) fn scenario(self, name: &str) -> Result<Scenario> {
        match self {
            Self::Scenario(scenario) => Ok(*scenario),
            Self::Fragment { .. } => {
                Err(Problem::new(format!("{name} is a fragment: it has a `for` and no `attempt`"))
                    .remedy("name it in a scenario's `extends`, or give it to `--with`")
                    .on_the_page("this is a character or shared rules, with no `attempt`; choose something to make")
                    .into())
            }
        }
    }
}
