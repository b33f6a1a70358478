//! What was probably meant, for text that belongs to another tool's notation or to a rule book's.

/// The remedy for a stray token, given all the text before it and the rest of its line.
pub fn for_stray(before: &str, line: &str) -> Option<String> {
    let (is_tight, before) = (!before.ends_with(char::is_whitespace), before.trim_end());
    let last = before.rsplit(|letter: char| !letter.is_alphanumeric()).next().unwrap_or_default();
    let is_number = |text: &str| text.starts_with(|letter: char| letter.is_ascii_digit());
    let digits = |text: &str| text.chars().take_while(char::is_ascii_digit).collect::<String>();
    let (first, after) = line.split_at(line.chars().next()?.len_utf8());
    let hint = match first {
        "=" if after.starts_with('>') => "write `>=`; `=>` follows the pattern of a `match`",
        "=" if after.starts_with('<') => "write `<=`",
        "=" => "compare with `==`; a single `=` sets a variable",
        "&" => "write `and`",
        "|" => "write `or`",
        "!" => "write `not`, or `!=` for \"is not\"; dice explode with no space before the mark: `d6!`",
        "“" | "”" | "‘" | "’" => "use straight quotes; a word processor has curled these",
        "–" | "—" => "use the plain `-` to subtract, and `1..10` for a range",
        "^" => "there are no powers; write `x * x`",
        "*" if before.ends_with('*') => "there are no powers; write `x * x`",
        "?" => "write `if condition { a } else { b }`",
        "@" if is_number(last) => {
            "the best die is `highest(4d6)` and the worst `lowest(4d6)`; the second best is `4d6kh2kl1`"
        }
        "@" => "write the name alone, and give it under [inputs]",
        "[" if after.starts_with('[') => "leave out the `[[ ]]`",
        "[" => "the best three are `4d6kh3`, an exploding die is `d6!`, and a count is `count(4d6 >= 5)`",
        "/" if after.starts_with('r') => "leave out the chat command, and name the result: `x = 2d6`",
        "½" | "¼" | "¾" | "⅓" => "write a decimal as a factor, `0.5 * x`, or divide: `x / 2`",
        "," if is_tight && is_number(last) && digits(after).len() == 3 => {
            "write a number without commas: `1500` or `1_500`"
        }
        "," if before.contains('(') => "dice to keep among go in braces: `{d8, d6}kh1`",
        "k" | "K" if is_tight && is_number(last) && is_number(after) => {
            return Some(format!("to roll and keep ten-sided dice, write `{last}d10!!kh{}`", digits(after)));
        }
        "f" | "F" if is_tight && is_number(last) => TAKING_AWAY,
        "x" | "X" if is_tight && is_number(last) => "multiply with `*`",
        _ => return None,
    };
    Some(hint.to_owned())
}

const TAKING_AWAY: &str = "keep the roll, `roll = pool(8d10)`, and write `count(roll >= 7) - count(roll == 1)`";

/// The remedy for a word that stands where a statement should start.
pub fn for_word(word: &str) -> Option<&'static str> {
    let is_after =
        |letter: char| word.strip_prefix(letter).is_some_and(|rest| rest.chars().all(|each| each.is_ascii_digit()));
    Some(match word {
        _ if is_after('x') => "multiply with `*`",
        _ if is_after('d') => "a number of dice that is worked out goes in brackets, with no space after: `(skill)d6`",
        "output" | "roll" | "r" => "name the result: `x = 3d6`",
        "adv" | "advantage" => "write `2d20kh1`",
        "dis" | "disadvantage" => "write `2d20kl1`",
        "vs" | "versus" | "dc" => "compare with `>=`",
        "of" => "multiply: `10% * price`",
        "function" | "fn" => "write `def name(x) { … }`",
        "for" | "loop" => "write `repeat 4 { … }`",
        "let" | "var" => "set a variable with its name alone: `x = 1`",
        "keep" | "drop" | "kh" | "kl" => "write it with no space: `4d6kh3` or `4d6dl1`",
        "return" => "`return` belongs in a `def`; end the attempt with `end success`",
        _ => return None,
    })
}

/// The remedy for letters after dice that are no modifier of ours.
pub fn for_modifier(letters: &str) -> Option<&'static str> {
    Some(match letters {
        "cf" => "count failures with their own comparison: `count(8d10 <= 2)`",
        "f" | "df" | "sf" => TAKING_AWAY,
        "ms" => "a margin of success is a subtraction: `3d6 - 10`",
        "ra" => {
            "one more throw for each such die is `2d6!o`; for one die only, keep the roll with `pool` and add a die under an `if`"
        }
        "m" | "mt" => "keep the roll, `roll = pool(5d6)`, and count each face: `count(roll == 6) >= 2`",
        "u" | "uo" => "dice that must differ are rolled one at a time: `a = d6; repeat { b = d6 } until b != a`",
        "even" | "odd" => "count them on a die of one's own: `4d{0, 1}`",
        "t" => "count successes with `count(8d10 >= 7)`",
        "b" | "h" | "adv" => "keep the best with `kh`: `2d20kh1`",
        "w" | "l" | "dis" => "keep the worst with `kl`: `2d20kl1`",
        _ => return None,
    })
}
