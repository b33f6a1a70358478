//! The scenario that the browser holds. It is all that a link needs.

use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::shelf::{Shelf, Texts, View};
use crate::problem::Result;
use crate::scenario::{Files, Scenario, decode};

/// What messages call the text in the browser.
pub const NAME: &str = "scenario";

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Draft {
    pub text: String,
    /// The folder that its `extends` start from.
    pub folder: String,
    /// The files that it extends, as they were when it first did.
    pub files: Texts,
    /// Values that a choice in the form has put out of the text, as TOML by their controls' paths, in case they are
    /// wanted again.
    pub aside: Texts,
}

impl Draft {
    pub fn view(&self, shelf: &Arc<Shelf>) -> Arc<View> {
        shelf.view(&self.folder, self.files.clone())
    }

    pub fn load_from(&self, view: &Arc<View>) -> Result<Scenario> {
        view.loader().parse(&decode(NAME, self.text.as_bytes())?, Path::new(&self.folder), "-")?.scenario("this")
    }

    /// Its cells are not yet built.
    pub fn load(&self, shelf: &Arc<Shelf>) -> Result<Scenario> {
        self.load_from(&self.view(shelf))
    }

    /// Those of these files that the shelf has another version of.
    pub fn outdated(&self, files: &Texts, shelf: &Arc<Shelf>) -> Vec<String> {
        let view = shelf.view(&self.folder, Texts::new());
        let differs = |(path, text): &(&String, &String)| matches!(view.read(Path::new(path)), Some(Ok(now)) if now.text() != *text);
        files.iter().filter(differs).map(|(path, _)| path.clone()).collect()
    }
}
