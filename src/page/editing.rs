//! Opening a scenario, and what the browser is sent after each change to it.

use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::draft::Draft;
use super::form::Form;
use super::shelf::{OWN, Shelf, Texts, folder_of};
use super::shown::Shown;
use crate::problem::{Error, Result};
use crate::report::starter;
use crate::scenario::find_attempt;

#[derive(Deserialize)]
pub struct Opening {
    /// An attempt, or a file's path.
    name: String,
    /// The work that was left under that name.
    resumed: Option<Draft>,
    /// The scenario that is being left.
    from: Option<Draft>,
}

fn opened(path: &str, shelf: &Arc<Shelf>) -> Result<Draft> {
    let folder = folder_of(path);
    let loader = shelf.view(folder, Texts::new()).loader();
    let text = match loader.file(Path::new(path)).and_then(|loaded| loaded.scenario(path)) {
        Ok(game) if game.is_only_a_game() => starter::bare(&game.attempt, path.rsplit('/').next()),
        // The library may be a folder with other programs' files in it, whose text is nobody's business.
        Err(error) if folder != OWN => return Err(error),
        _ => loader.read(Path::new(path))?.1.text().to_owned(),
    };
    Ok(Draft { text, folder: folder.into(), ..Draft::default() })
}

impl Opening {
    pub fn draft(self, shelf: &Arc<Shelf>) -> Result<Draft> {
        let Ok(attempt) = find_attempt(&self.name) else {
            return self.resumed.map_or_else(|| opened(&self.name, shelf), Ok);
        };
        let draft = self.resumed.unwrap_or_else(|| Draft { text: starter::bare(attempt, None), ..Draft::default() });
        Ok(self.from.and_then(|from| draft.with_crafter_of(&from, shelf)).unwrap_or(draft))
    }
}

#[derive(Serialize)]
pub struct Edited {
    draft: Draft,
    attempt: Option<String>,
    title: Option<String>,
    /// None if the text is too broken to make one from.
    form: Option<String>,
    problems: Vec<Shown>,
}

impl Edited {
    pub fn of(mut draft: Draft, shelf: &Arc<Shelf>) -> Self {
        let view = draft.view(shelf);
        let scenario = match draft.load_from(&view) {
            Ok(scenario) => scenario,
            Err(error) => {
                return Self { draft, attempt: None, title: None, form: None, problems: Shown::all(error.problems()) };
            }
        };
        let taken = view.taken();
        let outdated = draft.outdated(&taken, shelf);
        draft.files.extend(taken);
        // In a sweep, that the rules refuse the first cell is no slip.
        let built = scenario.cells[0].build();
        let error = built.as_ref().err().filter(|error| scenario.cells.len() == 1 || !error.is_refusal());
        let sheet = built.as_ref().ok().map(|(_, procedure)| &procedure.sheet);
        let problems = error.map_or(&[][..], Error::problems);
        let form = Form::new(&scenario, sheet, problems, draft.characters(&scenario, shelf), outdated);
        let problems = problems.iter().map(|problem| form.shown(problem)).collect();
        let (form, attempt) = (Some(form.to_string()), Some(scenario.attempt.name.clone()));
        Self { draft, attempt, title: Some(scenario.title), form, problems }
    }
}
