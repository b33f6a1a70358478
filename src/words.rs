//! Names as people type them, and the small pieces of English that messages share.

use std::borrow::Cow;
use std::fmt::Display;

/// Other spellings of words that appear in names.
const SPELLINGS: [(&str, &str); 4] =
    [("armor", "armour"), ("gray", "grey"), ("unraveled", "unravelled"), ("house_rules", "house_rule")];

/// The one spelling of a name: lower case, with `_` for each run of spaces, hyphens or underscores.
pub fn canonical(name: &str) -> String {
    // A row may be named by a number below 0.
    if let Ok(number @ ..0) = name.trim().parse::<i32>() {
        return number.to_string();
    }
    let lower = name.to_lowercase();
    let words = lower.split(|c: char| c.is_whitespace() || c == '-' || c == '_');
    let joined = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_");
    match SPELLINGS.iter().find(|(other, _)| *other == joined) {
        Some((_, ours)) => (*ours).to_owned(),
        None => joined,
    }
}

/// A name as it reads in a sentence.
pub fn spoken(name: &str) -> String {
    name.replace('_', " ")
}

/// The text with its first letter in upper case.
pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().map_or_else(String::new, |first| first.to_uppercase().chain(letters).collect())
}

/// The known name that `typed` is most likely a slip for.
pub fn nearest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let length = typed.chars().count();
    if length > 100 {
        return None;
    }
    let distance = |name: &str| {
        let slips = strsim::damerau_levenshtein(typed, name);
        let is_part = length >= 3 && name.split(['_', '/']).any(|word| word.starts_with(typed));
        (slips <= length.div_ceil(3) && slips < length || is_part).then_some(slips)
    };
    let near = known.into_iter().filter_map(|name| Some((distance(name)?, name)));
    near.min_by_key(|(slips, _)| *slips).map(|(_, name)| name)
}

/// The known name that a new one is suspiciously like. Names that are short or numbered are let be.
pub fn lookalike<'a>(new: &str, mut known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let slips = if new.len() > 7 { 2 } else { 1 };
    let could_be_slip = (4..100).contains(&new.len()) && !new.contains(|c: char| c.is_ascii_digit());
    // The two quick tests rule out nearly every name.
    let is_near = |old: &&str| {
        new.len().abs_diff(old.len()) <= slips
            && new.chars().filter(|letter| !old.contains(*letter)).count() <= slips
            && strsim::damerau_levenshtein(new, old) <= slips
    };
    known.find(|old| could_be_slip && is_near(old))
}

/// The remedy for an unknown name: the near miss if there is one, or else the choices.
pub fn suggestion<S: AsRef<str>>(typed: &str, known: impl IntoIterator<Item = S>) -> String {
    const SHOWN: usize = 40;
    let known: Vec<S> = known.into_iter().collect();
    let names = || known.iter().map(AsRef::as_ref);
    match nearest(typed, names()) {
        Some(name) => format!("did you mean `{name}`?"),
        None if known.is_empty() => "there are none to choose from here; remove it".into(),
        None if known.len() > SHOWN => format!("use a name such as {}", either(names().take(SHOWN))),
        None => format!("use {}", either(names())),
    }
}

/// "`a`, `b` or `c`".
pub fn either(names: impl IntoIterator<Item = impl Display>) -> String {
    listed(names.into_iter().map(|name| format!("`{name}`")), "or")
}

/// "a, b and c", with the given conjunction.
pub fn listed(items: impl IntoIterator<Item = impl Display>, conjunction: &str) -> String {
    let mut items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} {conjunction} {last}", items.join(", ")) }
}

/// "a, b and c"; or of more than `most`, "a, b and 5 more".
pub fn some_of(items: &[impl Display], most: usize) -> String {
    if items.len() <= most {
        return listed(items, "and");
    }
    let named = items[..most - 1].iter().map(ToString::to_string);
    listed(named.chain([format!("{} more", grouped(items.len() - (most - 1)))]), "and")
}

/// The text, or if it has more than so many letters, the words that fit and an ellipsis.
pub fn shortened(text: &str, most: usize) -> String {
    let Some((end, next)) = text.char_indices().nth(most) else { return text.to_owned() };
    let kept =
        if next == ' ' { &text[..end] } else { text[..end].rsplit_once(' ').map_or(&text[..end], |(words, _)| words) };
    format!("{}…", kept.trim_end())
}

/// "1 file", "2 files".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// "7 hours", "1 hour", "1 die to resist": a number with a unit that starts with its plural.
pub fn measured(number: &str, unit: &str) -> String {
    let (noun, rest) = unit.split_at(unit.find(' ').unwrap_or(unit.len()));
    let singular = match noun.strip_suffix("es") {
        _ if noun == "dice" => "die".into(),
        Some(stem) if stem.ends_with('x') || stem.ends_with("ss") => stem.into(),
        Some(stem) if let Some(stem) = stem.strip_suffix('i').filter(|stem| stem.len() > 1) => format!("{stem}y"),
        _ => noun.strip_suffix('s').unwrap_or(noun).into(),
    };
    format!("{number} {}{rest}", if number == "1" { &singular } else { noun }).trim_end().to_owned()
}

/// A whole number with commas between its thousands.
pub fn grouped(number: impl Display) -> String {
    let mut text = number.to_string();
    let first_digit = usize::from(text.starts_with('-'));
    let mut at = text.find('.').unwrap_or(text.len());
    while at > first_digit + 3 {
        at -= 3;
        text.insert(at, ',');
    }
    text
}

/// `0.5%` or `0.005`. A bare number of 1 or more could be meant either way, and is not one.
pub fn share(typed: &str) -> Option<f64> {
    let (digits, scale) = typed.trim().strip_suffix('%').map_or((typed, 1.0), |digits| (digits, 100.0));
    let share = digits.trim().parse::<f64>().ok()? / scale;
    (share >= 0.0 && share.is_finite() && (share < 1.0 || scale > 1.0)).then_some(share)
}

/// Whether a character could steer a terminal, or reorder what it shows.
pub fn steers(letter: char) -> bool {
    letter.is_control() || matches!(letter, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{FFFE}' | '\u{FFFF}')
}

/// The text on one line, without any character that steers.
pub fn printable(text: &str) -> Cow<'_, str> {
    if text.contains(steers) { text.replace(steers, " ").into() } else { text.into() }
}

/// A line that a CI runner won't take for a command: a word joiner, which shows as nothing, breaks the marks.
pub fn inert(line: &str) -> Cow<'_, str> {
    let starts_command = line.trim_start().starts_with("::");
    if !starts_command && !line.contains("##") {
        return line.into();
    }
    line.replacen("::", ":\u{2060}:", usize::from(starts_command))
        .replace("##[", "#\u{2060}#[")
        .replace("##vso[", "#\u{2060}#vso[")
        .into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn case_spaces_and_hyphens_make_no_difference_to_a_name() {
        assert_eq!(canonical(" Delayed  Verbal "), "delayed_verbal");
        assert_eq!(canonical("SPELL-drain"), "spell_drain");
        assert_eq!(canonical("Armor"), "armour");
    }

    #[test]
    fn only_a_near_miss_is_suggested() {
        assert_eq!(nearest("magik", ["body", "magic"]), Some("magic"));
        assert_eq!(nearest("drain", ["body", "spell_drain"]), Some("spell_drain"));
        assert_eq!(nearest("charisma", ["body", "magic"]), None);
    }

    #[test]
    fn text_is_shortened_between_words() {
        assert_eq!(shortened("a blade of low power", 13), "a blade of…");
        assert_eq!(shortened("a blade of low power", 14), "a blade of low…");
        assert_eq!(shortened("a blade", 7), "a blade");
    }

    #[test]
    fn thousands_are_grouped() {
        assert_eq!(grouped(-1_234_567), "-1,234,567");
        assert_eq!(grouped(-123), "-123");
        assert_eq!(grouped("1234.5678"), "1,234.5678");
    }
}
