//! Puts back the comments that a rewriting of TOML text has dropped.

use foldhash::HashMap;
use toml_parser::Source;
use toml_parser::lexer::TokenKind;

use crate::words::canonical;

/// What tells a line of settings from all others: its table, how it starts, and how many like it came before.
type Mark = (String, String, usize);

/// A line, which runs on through any string of several.
#[derive(Default)]
struct Line<'a> {
    code: &'a str,
    comment: Option<&'a str>,
    mark: Option<Mark>,
    /// The comments to be put above it.
    above: Vec<&'a str>,
}

fn lines(text: &str) -> Vec<Line<'_>> {
    let (mut lines, mut start, mut comment) = (Vec::new(), 0, None);
    let (mut table, mut counts) = (String::new(), HashMap::<_, usize>::default());
    let mut is_in_list = 0;
    for token in Source::new(text).lex() {
        let span = token.span().start()..token.span().end();
        match token.kind() {
            TokenKind::Comment => comment = Some(span),
            TokenKind::LeftSquareBracket => is_in_list += 1,
            TokenKind::RightSquareBracket => is_in_list -= 1,
            TokenKind::Newline | TokenKind::Eof => {
                let code = &text[start..comment.as_ref().unwrap_or(&span).start];
                let key = canonical(code.split('=').next().unwrap_or(code));
                if key.starts_with('[') && is_in_list == 0 {
                    table.clone_from(&key);
                }
                let mark = (!key.is_empty()).then(|| {
                    let count = counts.entry((table.clone(), key.clone())).and_modify(|count| *count += 1).or_default();
                    (table.clone(), key, *count)
                });
                lines.push(Line { code, comment: comment.take().map(|span| &text[span]), mark, above: Vec::new() });
                start = span.end;
            }
            _ => {}
        }
    }
    lines
}

/// The new text with each comment of the old that it lacks: beside the same setting, or else above the next that is
/// still there.
pub fn with_comments_of(old: &str, new: &str) -> String {
    let (old, mut new) = (lines(old), lines(new));
    let positions: HashMap<Mark, usize> =
        (0..).zip(&new).filter_map(|(at, line)| Some((line.mark.clone()?, at))).collect();
    let mut kept = HashMap::<&str, usize>::default();
    new.iter().filter_map(|line| line.comment).for_each(|comment| *kept.entry(comment.trim_end()).or_default() += 1);
    let mut waiting = Vec::new();
    for line in old {
        let mut lost = line.comment;
        if let Some(count @ 1..) = lost.and_then(|comment| kept.get_mut(comment.trim_end())) {
            (*count, lost) = (*count - 1, None);
        }
        if let Some(same) = line.mark.and_then(|mark| positions.get(&mark)).map(|&at| &mut new[at]) {
            same.comment = same.comment.or_else(|| lost.take());
            same.above.extend(waiting.drain(..).chain(lost.take()));
        }
        waiting.extend(lost);
    }
    let written = |line: &Line| {
        let gap =
            if line.comment.is_none() || line.code.is_empty() || line.code.ends_with([' ', '\t']) { "" } else { " " };
        let above: String = line.above.iter().map(|comment| format!("{comment}\n")).collect();
        format!("{above}{}{gap}{}", line.code, line.comment.unwrap_or_default())
    };
    let mut text = new.iter().map(written).collect::<Vec<_>>().join("\n");
    for comment in waiting {
        text += &format!("{}{comment}\n", if text.is_empty() || text.ends_with('\n') { "" } else { "\n" });
    }
    text
}
