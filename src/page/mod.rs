//! The live page, apart from how its requests travel. It knows no HTTP, file system, clock or thread.
//!
//! The browser holds the scenario as a [`Draft`] and sends it with each request. The form, the odds and the charts are
//! all rendered here, by the same code as the report's. `serve` carries requests over HTTP, and the one-file page
//! hands them to a worker.

mod answers;
mod budget;
mod draft;
mod editing;
mod form;
mod help;
mod menu;
mod shelf;
mod shown;
mod text;

use std::sync::{Arc, Mutex, PoisonError};

use serde::{Deserialize, Serialize};

use crate::analysis::Progress;
use crate::problem::{Error, Problem, Result};
use crate::scenario::Files;
use answers::{Answered, Asking};
use draft::Draft;
use editing::{Edited, Opening};
use menu::{Imported, Menu};
use shelf::{Shelf, Texts};
use shown::Shown;
use text::Edit;

/// What answers the live page's script. Requests and replies are JSON, in a form that is private to the two.
pub struct Page {
    library: Arc<dyn Files>,
    /// As it was when the menu was last asked for, or the user's own files last changed.
    shelf: Mutex<Option<Arc<Shelf>>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Action {
    Menu,
    /// Files that have been picked or dropped, by name.
    Import(Vec<(String, Vec<u8>)>),
    Open(Opening),
    Edit {
        draft: Draft,
        edit: Option<Edit>,
    },
    Answer(Asking),
}

#[derive(Deserialize)]
pub(crate) struct Request {
    /// The files that the browser keeps, by name.
    #[serde(default)]
    own: Texts,
    action: Action,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Reply {
    Menu(Menu),
    Imported(Imported),
    Edited(Edited),
    Answered(Answered),
    Refused { problems: Vec<Shown> },
}

impl Request {
    pub fn read(json: &[u8]) -> Result<Self> {
        let unreadable = |error| Problem::new(format!("this link or request can't be read: {error}")).into();
        serde_json::from_slice(json).map_err(unreadable)
    }

    /// Whether its work can be out of all proportion to its size.
    pub fn is_heavy(&self) -> bool {
        matches!(self.action, Action::Answer(_))
    }
}

/// A reply, or the one that tells of an error, as JSON.
fn sent(reply: Result<Reply>) -> String {
    let refused = |error: Error| Reply::Refused { problems: Shown::all(error.problems()) };
    serde_json::to_string(&reply.unwrap_or_else(refused)).expect("a reply has only text for keys")
}

pub(crate) fn refusal(error: Error) -> String {
    sent(Err(error))
}

impl Page {
    /// A page that offers these scenarios, characters and games.
    pub fn new(library: Arc<dyn Files>) -> Self {
        Self { library, shelf: Mutex::default() }
    }

    /// The reply to a request.
    pub fn respond(&self, request: &[u8]) -> String {
        Request::read(request).map_or_else(refusal, |request| self.reply(request, None))
    }

    fn shelf(&self, own: Texts, is_renewed: bool) -> Arc<Shelf> {
        let mut kept = self.shelf.lock().unwrap_or_else(PoisonError::into_inner);
        kept.take_if(|shelf| is_renewed || shelf.own != own);
        kept.get_or_insert_with(|| Shelf::new(self.library.clone(), own)).clone()
    }

    /// `leash` says when to give up.
    pub(crate) fn reply(&self, Request { own, action }: Request, leash: Option<Arc<dyn Progress>>) -> String {
        let shelf = self.shelf(own, matches!(action, Action::Menu));
        sent(match action {
            Action::Menu => Ok(Reply::Menu(Menu::of(&shelf))),
            Action::Import(files) => Imported::of(files, &shelf).map(Reply::Imported),
            Action::Open(opening) => opening.draft(&shelf).map(|draft| Reply::Edited(Edited::of(draft, &shelf))),
            Action::Edit { draft, edit } => {
                let draft = edit.into_iter().try_fold(draft, |draft, edit| draft.edited(&edit, &shelf));
                draft.map(|draft| Reply::Edited(Edited::of(draft, &shelf)))
            }
            Action::Answer(asking) => asking.answer(&shelf, &budget::Budget(leash)).map(Reply::Answered),
        })
    }
}
